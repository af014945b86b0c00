package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

func TestStopLiftsAndHoldsUntilAPersonClearsIt(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	press := action.Action{Type: action.LongPress, Target: action.At(540, 600), DurationMs: new(5000)}
	got := l.interrupt("stopped", press, l.stylusDown, func() { succeed(t, "stop", "--data", l.data) })
	if held := l.felt().Stylus.LongestDownMs; got.outcome != invariants.Unknown || l.stylusDown() || held > 4000 {
		t.Errorf("the press was %q, and was held for %.0f ms", got.outcome, held)
	}
	stood := l.where()
	l.expect(action.RigStopped, tapAt(540, 1500), "")

	// Neither a calibration nor a restart makes it home.
	_ = l.server.end(syscall.SIGKILL)
	if _, said, err := run(t, "calibrate", "--config", l.config(), "--sim", l.bench.URL); err == nil || !strings.Contains(said, "emergency stop") {
		t.Errorf("calibrating a stopped rig gave %v: %s", err, said)
	}
	l.demo()
	l.expect(action.RigStopped, tapAt(540, 1500), "")
	if l.where() != stood {
		t.Error("the head moved while the rig was stopped")
	}
	succeed(t, "clear", "--data", l.data)
	l.awaitReady()
	l.commit(tapAt(540, 1500))

	// The board's own button latches the same stop, and releasing it is not enough.
	l.fault("press_stop")
	eventually(t, "the rig to stop", func() bool { return l.send(l.newKey(), tapAt(-1, 0), "").code == action.RigStopped })
	must(t, l.bench.Mend(t.Context()))
	time.Sleep(500 * time.Millisecond)
	l.expect(action.RigStopped, tapAt(540, 1500), "")
	succeed(t, "clear", "--data", l.data)
	l.awaitReady()
	l.commit(tapAt(540, 900))
	l.checkInvariants()
}
