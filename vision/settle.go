package vision

import (
	"context"
	"time"
)

const (
	// StillFor is how long the screen must stand unchanged to count as settled.
	StillFor = 100 * time.Millisecond
	// frameJitter keeps a frame that is a little early from costing a whole period.
	frameJitter = 15 * time.Millisecond
	// settleWithin outlasts any transition; what moves after that is an animation.
	settleWithin = 1200 * time.Millisecond
)

// Still is a settled view, with the cells that would not settle.
type Still struct {
	*View
	restless Mask
}

// Settle gives a view exposed no earlier than fresh, in which the screen has
// stood still. It uses no view from before since, by when the arm must be clear.
// taken is told of each shot that may turn out to show that screen, and last of the view's own.
func (e *Eye) Settle(ctx context.Context, since, fresh time.Time, taken func(Shot)) (Still, error) {
	started := latest(fresh.Add(-time.Millisecond), since)
	view := func(shot Shot, err error) (*View, error) {
		if err != nil {
			return nil, err
		}
		taken(shot)
		return e.ViewOf(shot)
	}
	var restless Mask
	// Looking back lets a screen that has long been still answer with its next frame.
	earlier, err := view(e.after(ctx, latest(started.Add(-StillFor), since)))
	for err == nil {
		var later *View
		if later, err = view(e.Newest(ctx, latest(earlier.Exposed.Add(StillFor-frameJitter), started))); err != nil {
			break
		}
		change := e.Compare(earlier, later, e.chrome)
		if change.Empty() || change.mayBeCaret() {
			return Still{View: later}, nil
		}
		waited := later.Exposed.Sub(started)
		if waited > settleWithin/3 {
			restless = restless.with(change.Mask)
		}
		if waited > settleWithin {
			return Still{View: later, restless: restless.grown(2)}, nil
		}
		earlier = later
	}
	return Still{}, err
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
