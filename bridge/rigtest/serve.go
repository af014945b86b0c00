package rigtest

import (
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
)

// Device is the scripted rig's name.
var Device = action.Device{Org: "org_local", ID: "demo"}

// Quiet is a logger that says nothing.
var Quiet = slog.New(slog.DiscardHandler)

// Patience is long enough for anything that is bound to happen, on a machine that is very busy.
const Patience = 30 * time.Second

// Serve connects the rig to a broker as Device, until stop is called or the test ends.
func (r *Rig) Serve(t testing.TB, broker bridge.Broker) (stop func()) {
	t.Helper()
	return r.ServeAs(t, broker, Device)
}

// ServeAs is Serve under another name.
func (r *Rig) ServeAs(t testing.TB, broker bridge.Broker, device action.Device) (stop func()) {
	t.Helper()
	end, err := bridge.ServeRig(broker, device, r, Quiet)
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(end.Close)
	t.Cleanup(stop)
	return stop
}

// Eventually waits for something that is bound to happen.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > Patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
