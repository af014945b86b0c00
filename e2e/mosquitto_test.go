package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/invariants"
)

// onMosquitto runs a lab's rig alone, on an outside broker.
func onMosquitto(t *testing.T) (l *lab, broker *mosquittotest.Server, config string, rig *process) {
	l, broker = newLab(t), mosquittotest.Start(t)
	l.calibrate()
	config = l.config(fmt.Sprintf("broker: {url: %q}", broker.Broker.URL))
	rig = start(t, "rig", "--json", "--config", config)
	rig.ready()
	return l, broker, config, rig
}

func TestWholePathThroughMosquitto(t *testing.T) {
	t.Parallel()
	l, broker, config, rig := onMosquitto(t)
	l.serve("ledger", "--json", "--config", config)
	l.awaitReady()
	for _, step := range sim.ShopFlow() {
		tap, frame := tapOn(step), l.observe().FrameID
		if again := l.send(l.expect("", tap, frame).IdempotencyKey, tap, frame); !again.Deduplicated {
			t.Errorf("a repeat gave %+v", again)
		}
	}
	if paid := l.state().Payments; paid != 1 {
		t.Errorf("the phone took %d payments", paid)
	}
	l.showBlank()

	if got := l.interrupt("broker", longPressAt(300, 600), l.stylusDown, broker.Restart); got.outcome != invariants.Committed {
		t.Errorf("over a broker's restart, a press was %q: %v", got.outcome, got.err)
	}

	// The rig outlives its ledger, so it can prove what became of the press.
	l.interrupt("ledger", longPressAt(540, 600), l.stylusDown, func() { _ = l.server.end(syscall.SIGKILL) })
	l.serve("ledger", "--json", "--config", config)
	eventually(t, "the rig to resolve the receipt", func() bool { return l.receipt("ledger").Resolution != nil })
	if r := l.receipt("ledger"); r.Reason != action.ReasonInterrupted || r.Resolution.Outcome != action.Committed || r.RequiresManualReview {
		t.Errorf("after the ledger's restart the receipt is %+v, resolved as %+v", r, r.Resolution)
	}

	press := longPressAt(800, 600)
	got := l.interrupt("rig", press, l.stylusDown, func() {
		_ = rig.end(syscall.SIGKILL)
		start(t, "rig", "--json", "--config", config).ready()
	})
	if r := l.receipt("rig"); got.outcome != invariants.Unknown || r.Reason != action.ReasonUnknown {
		t.Errorf("after the rig's restart the press was %q, with the receipt %+v", got.outcome, r)
	}
	l.awaitReady()
	l.send("rig", press, "")
	l.commit(tapAt(540, 1800))
	l.checkInvariants()
}

func TestShellSessionInTheDocsDrivesARealRig(t *testing.T) {
	t.Parallel()
	l, broker, _, _ := onMosquitto(t)
	sent := time.Now()
	out, dir := broker.RunManual("../docs/mqtt.md", action.Device{Org: "org_local", ID: "demo"})
	if strings.Count(out, `"status":"committed"`) != 2 {
		t.Fatalf("the session should see the commit, and then be told of it again:\n%s", out)
	}
	if picture, err := os.ReadFile(filepath.Join(dir, "screen.jpg")); err != nil || !strings.HasPrefix(string(picture), "\xff\xd8") {
		t.Errorf("the session saved no JPEG: %v", err)
	}
	l.note(invariants.Attempt{Action: tapAt(540, 950), Sent: sent, Answered: time.Now(), Told: invariants.Receipt{Outcome: invariants.Committed}})
	l.checkInvariants()
}
