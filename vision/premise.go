package vision

import (
	"context"
	"time"

	"github.com/robothand/robothand/space"
)

// Premise is what a stroke takes the screen to show, when its arm sets off without a look.
type Premise struct {
	Frame *Frame
	// Part of the screen must be as in the frame, wherever the arm does not hide it. A third of it must show.
	Part Mask
	// Targets must be neither hidden nor animated.
	Targets []space.ScreenPx
}

// Holds checks a premise against the first view exposed after t. It never waits for a caret to blink.
func (e *Eye) Holds(ctx context.Context, p Premise, t time.Time, hidden func(exposed time.Time) Mask) (bool, error) {
	named, err := e.namedView(p.Frame)
	if err != nil {
		return false, err
	}
	view, err := e.next(ctx, t)
	if err != nil {
		return false, err
	}
	ignore := p.Frame.restless.with(hidden(view.Exposed))
	shown := p.Part.without(ignore)
	if 3*len(shown.Cells()) < len(p.Part.Cells()) || e.Hides(ignore, p.Targets) {
		return false, nil
	}
	change := e.sample(named, view, e.Content().without(shown).with(e.chrome))
	return change.Empty() || change.mayBeCaret(), nil
}

// Hides reports whether a mask reaches under a finger on any of the targets.
func (e *Eye) Hides(mask Mask, targets []space.ScreenPx) bool {
	return !e.near(targets, fingerMM).within(mask).Empty()
}

// Lately is a frame with no name, from long enough before t that a screen which still shows it has settled.
func (e *Eye) Lately(ctx context.Context, t time.Time) (*Frame, Shot, error) {
	shot, err := e.after(ctx, t.Add(-StillFor))
	return &Frame{shot: shot, model: e.model}, shot, err
}
