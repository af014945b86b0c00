package e2e

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/invariants"
)

// interrupt sends an action, does something to it once the moment has come, and gives its answer.
func (l *lab) interrupt(key string, a action.Action, moment func() bool, harm func()) answer {
	answered := make(chan answer, 1)
	go func() { answered <- l.send(key, a, "") }()
	eventually(l.t, "the moment to interrupt", func() bool { return len(answered) > 0 || moment() })
	harm()
	return <-answered
}

func (l *lab) stylusDown() bool { return l.state().StylusDown }

func longPressAt(x, y float64) action.Action {
	return action.Action{Type: action.LongPress, Target: action.At(x, y), DurationMs: new(1500)}
}

func TestKillInMidTapNeverTouchesTwice(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.calibrate()
	l.up()
	l.showBlank()
	after := func(d time.Duration) func() bool {
		at := time.Now().Add(d)
		return func() bool { return time.Now().After(at) }
	}
	kill := func() { _ = l.server.end(syscall.SIGKILL) }
	moments := []func() func() bool{
		func() func() bool { return after(40 * time.Millisecond) },
		func() func() bool { return after(250 * time.Millisecond) },
		func() func() bool { return l.stylusDown },
	}
	for i, moment := range moments {
		key, tap := fmt.Sprint("killed-", i), tapAt(300+200*float64(i), 1200)
		l.interrupt(key, tap, moment(), kill)
		l.up()
		l.send(key, tap, "")
		l.send(key, tap, "")
	}

	// A long press leaves no doubt that the kill came with the stylus down.
	press := longPressAt(540, 600)
	l.interrupt("pay", press, l.stylusDown, kill)
	l.up()
	retry := l.send("pay", press, "")
	receipt := l.receipt("pay")
	if !retry.Deduplicated || retry.outcome != invariants.Unknown || receipt.Reason != action.ReasonInterrupted {
		t.Errorf("the retry was %q, with the receipt %+v", retry.outcome, receipt)
	}
	l.commit(tapAt(540, 1800))
	l.checkInvariants()
}

func TestDemoKeepsItsCalibrationAndReceiptsOverAKill(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.demo()
	l.startHistory()
	calibration, err := os.ReadFile(l.rigFile("calibration.json"))
	must(t, err)
	first := l.commit(tapAt(540, 700))
	_ = l.server.end(syscall.SIGKILL)
	l.demo()
	if again := l.send(first.IdempotencyKey, tapAt(540, 700), ""); !again.Deduplicated || again.outcome != invariants.Committed {
		t.Errorf("the retry gave %+v", again)
	}
	if kept, _ := os.ReadFile(l.rigFile("calibration.json")); string(kept) != string(calibration) {
		t.Error("the demo calibrated again")
	}
	l.checkInvariants()
}

func TestLostGroundNeverCommits(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"with a sensor": nil, "without a sensor": {"--board", "grbl", "--no-sensor"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := runningLab(t, flags...)
			l.fault("lose_ground")
			shop := tapOn(sim.ShopFlow()[0])
			if got := l.expect(action.OutcomeUnknown, shop, ""); !l.receipt(got.IdempotencyKey).RequiresManualReview {
				t.Error("an unknown outcome is not marked for review")
			}
			// The banner comes at the very moment of the press; the second tap is right under it.
			for _, tap := range []action.Action{shop, tapAt(540, 220)} {
				got := l.interrupt(l.newKey(), tap, l.stylusDown, func() { l.fault("notification") })
				if got.outcome != invariants.Unknown {
					t.Errorf("with no ground and a notification, a tap was %q: %v", got.outcome, got.err)
				}
				eventually(t, "the banner to go", func() bool { return !l.state().Notification })
			}
			l.mend()
			for _, step := range sim.ShopFlow() {
				l.commit(tapOn(step))
			}
			if paid := l.state().Payments; paid != 1 {
				t.Errorf("the phone took %d payments", paid)
			}
			l.checkInvariants()
		})
	}
}

func TestRigRecoversFromEachFaultAndTellsTheTruth(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	for i, kind := range []string{"reset_board", "unplug_serial"} {
		got := l.interrupt(l.newKey(), longPressAt(300+400*float64(i), 600), l.stylusDown, func() { l.fault(kind) })
		if got.outcome != invariants.Unknown {
			t.Errorf("a press that %s cut short was %q: %v", kind, got.outcome, got.err)
		}
		l.mend()
		l.commit(tapAt(540, 1500))
	}
	for _, kind := range []string{"stuck_sensor", "freeze_camera", "unplug_camera"} {
		l.fault(kind)
		time.Sleep(300 * time.Millisecond) // frames already on their way may still arrive
		l.expect(action.PhoneUnavailable, tapAt(540, 900), "")
		l.mend()
		l.commit(tapAt(540, 1500))
	}
	l.checkInvariants()
}

func TestTerminatedRigFinishesItsStroke(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	got := l.interrupt("last", longPressAt(540, 600), l.stylusDown, func() { must(t, l.server.end(syscall.SIGTERM)) })
	if got.outcome != invariants.Committed || l.stylusDown() {
		t.Errorf("the press was %q (%v), and the stylus down: %v", got.outcome, got.err, l.stylusDown())
	}
}
