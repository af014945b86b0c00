package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
)

func TestBoardResolvesOutcomesThatWereCutOff(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	resolved := func(key string) action.Status {
		eventually(t, "the board to resolve "+key, func() bool {
			r := l.receipt(key)
			return r.Resolution != nil || r.Status == action.Committed
		})
		if r := l.receipt(key); r.Resolution != nil {
			return r.Resolution.Outcome
		}
		return action.Committed // the harm came too late to cut anything off
	}
	kill := func() { _ = l.server.end(syscall.SIGKILL) }

	l.interrupt("killed", tapAt(300, 600), l.stylusDown, kill)
	l.demo()
	l.interrupt("unplugged", tapAt(800, 1900), l.stylusDown, func() { l.fault("unplug_serial") })
	l.mend()
	for _, key := range []string{"killed", "unplugged"} {
		if outcome := resolved(key); outcome != action.Committed {
			t.Errorf("a tap that the board finished when its host was %s is resolved as %s", key, outcome)
		}
	}

	// The head is on its way from one end of the screen to the other.
	l.commit(tapAt(540, 2300))
	stood := l.where()
	l.interrupt("travelling", tapAt(540, 100), func() bool { return l.where() != stood }, kill)
	l.demo()
	resolved("travelling")
	l.checkInvariants()
}

func TestStylusLiftsWhenItsHostDies(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	press := action.Action{Type: action.LongPress, Target: action.At(540, 600), DurationMs: new(5000)}
	var killed time.Time
	l.interrupt("held", press, l.stylusDown, func() {
		_ = l.server.end(syscall.SIGKILL)
		killed = time.Now()
	})
	eventually(t, "the stylus to lift", func() bool { return !l.stylusDown() })
	touch := l.felt().Touches[0]
	// On the board's own clock, which a busy host can't stretch.
	after := time.Duration(touch.DurationMs*float64(time.Millisecond)) - killed.Sub(touch.At)
	if t.Logf("up %v after the kill", after); after > 250*time.Millisecond {
		t.Errorf("the stylus stayed down for %v after its host was killed", after)
	}
}
