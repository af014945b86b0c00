package torture

import (
	"math"
	"math/rand/v2"

	"github.com/robothand/robothand/action"
)

// The workload keeps 12 mm from the screen's edges, so that a bump can't put a target off the glass.
var least, most = action.Point{X: 200, Y: 400}, action.Point{X: 880, Y: 2000}

// workload draws actions along a random walk. Moves are mostly short, which
// is quick, and each action has its own place, by which its touch is known.
type workload struct {
	random *rand.Rand
	at     action.Point
}

func (w *workload) between(from, to int) int { return from + w.random.IntN(to-from+1) }

func (w *workload) walk(px int) action.Point {
	for {
		sin, cos := math.Sincos(2 * math.Pi * w.random.Float64())
		to := action.Point{X: math.Round(w.at.X + float64(px)*cos), Y: math.Round(w.at.Y + float64(px)*sin)}
		if to.X >= least.X && to.X <= most.X && to.Y >= least.Y && to.Y <= most.Y {
			w.at = to
			return to
		}
	}
}

func (w *workload) action() action.Action {
	reach := 110
	if w.random.IntN(25) == 0 {
		reach = 750
	}
	from := w.walk(w.between(30, reach))
	a := action.Action{Type: action.Tap, Target: action.At(from.X, from.Y)}
	swipe := func(px, ms int) action.Action {
		return action.Action{Type: action.Swipe, From: &from, To: new(w.walk(px)), DurationMs: &ms}
	}
	switch draw := w.random.IntN(100); {
	case draw < 5:
		a.Type = action.DoubleTap
	case draw < 9:
		a.Type, a.DurationMs = action.LongPress, new(450)
	case draw < 14:
		a = swipe(w.between(100, 250), 200)
	case draw < 16:
		a = swipe(w.between(300, 400), 150) // a fling
	}
	return a
}

func (w *workload) batch() action.Batch {
	batch, size := action.Batch{Observe: action.ObserveNone}, 1
	if w.random.IntN(4) == 0 {
		size = w.between(2, 6)
	}
	for range size {
		batch.Actions = append(batch.Actions, action.Step{Action: w.action()})
	}
	return batch
}
