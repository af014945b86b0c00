package e2e

import (
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
)

// trial names a frame, lets something happen, and taps where nothing reacts.
type trial struct {
	name, app string
	// before is set going ahead of the frame, and after once it has been issued.
	before, after string
	want          action.Code
}

var trials = []trial{
	{name: "noise and flicker", app: "shop"},
	{name: "price", app: "shop", after: "change_price", want: action.StaleFrame},
	{name: "caret", app: "signin"},
	{name: "dialog", app: "launcher", after: "dialog", want: action.StaleFrame},
	{name: "clock", app: "launcher", after: "tick_clock"},
	{name: "switch", app: "settings", after: "flip_switch", want: action.StaleFrame},
	{name: "animation", app: "settings", before: "animation"},
	{name: "10 px scroll", app: "settings", after: "nudge_list", want: action.StaleFrame},
}

// stage sets the nth trial up, in the other theme for each round of them, and gives the frame.
func (l *lab) stage(n int) (t trial, frame string) {
	t = trials[n%len(trials)]
	must(l.t, l.bench.Mend(l.t.Context()))
	must(l.t, l.bench.Open(l.t.Context(), sim.Open{App: t.app, Dark: n/len(trials)%2 == 1}))
	if t.app == "signin" {
		l.commit(tapAt(540, 700))
	}
	if t.before != "" {
		l.fault(t.before)
	}
	return t, l.observe().FrameID
}

func (l *lab) try(t trial, frame string) {
	if t.after != "" {
		l.fault(t.after)
	}
	if got := l.send(l.newKey(), tapAt(620, 200), frame); got.code != t.want {
		l.t.Errorf("%s: got %q, want %q: %v", t.name, got.code, t.want, got.err)
	}
}

func TestOnlyAChangeOfContentMakesAFrameStale(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	for n := range 2 * len(trials) {
		l.try(l.stage(n))
	}
	l.checkInvariants()
}

// BenchmarkStaleFrame makes one trial an iteration, five of a kind at a time, and fails for each wrong answer.
func BenchmarkStaleFrame(b *testing.B) {
	var (
		l     = runningLab(b)
		t     trial
		frame string
	)
	for n := 0; b.Loop(); n++ {
		if n%5 == 0 || t.after == "dialog" {
			t, frame = l.stage(n / 5)
		} else if t.want != "" {
			frame = l.observe().FrameID
		}
		l.try(t, frame)
	}
}
