package vision

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	// stillFor is how long the screen must stand unchanged to count as settled.
	stillFor = 100 * time.Millisecond
	// frameJitter keeps a frame that is a little early from costing a whole period.
	frameJitter = 15 * time.Millisecond
	// settleWithin outlasts any transition; what moves after that is an animation.
	settleWithin = 1200 * time.Millisecond
	// blinkWithin outlasts half of a caret's period on Android and iOS.
	blinkWithin = 750 * time.Millisecond
	// heldFrames bounds the issued frames that can be named. The newest, readyFrames, keep
	// their views, at 2 MB each; the rest keep only their JPEGs.
	heldFrames, readyFrames = 16, 2
	// fingerMM is how near to a target something must be to lie under it.
	fingerMM = 2
)

// Frame is the content of the screen, under a name that actions can refer to.
type Frame struct {
	ID string
	// view is shot through model, or nil.
	view  *View
	shot  Shot
	model *model.Model
	// restless cells were animating when the frame was issued; a caret blinks in the blinking ones.
	restless, blinking Mask
}

// Still is a settled view, with the cells that would not settle.
type Still struct {
	*View
	restless Mask
}

// Settle gives a view exposed no earlier than fresh, in which the screen has
// stood still. It uses no view from before since, by when the arm must be clear.
func (e *Eye) Settle(ctx context.Context, since, fresh time.Time) (Still, error) {
	started := latest(fresh.Add(-time.Millisecond), since)
	var restless Mask
	// Looking back lets a screen that has long been still answer with its next frame.
	earlier, err := e.next(ctx, latest(started.Add(-stillFor), since))
	for err == nil {
		var later *View
		if later, err = e.Look(ctx, latest(earlier.Exposed.Add(stillFor-frameJitter), started)); err != nil {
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

// Issue names what the screen shows once it has settled. The name is the last
// one issued for as long as the content is the same.
func (e *Eye) Issue(ctx context.Context, since, fresh time.Time) (id string, view *View, err error) {
	still, err := e.Settle(ctx, since, fresh)
	if err != nil {
		return "", nil, err
	}
	if len(e.frames) > 0 {
		last := e.frames[len(e.frames)-1]
		// Once an animation has ended, what it left behind is new content.
		same, err := e.shows(ctx, last, still.View, last.restless.within(still.restless.grown(4)))
		if same || err != nil {
			return last.ID, still.View, err
		}
	}
	frame := &Frame{ID: "frm_" + strings.ToLower(rand.Text()), view: still.View, shot: still.Shot, model: e.model, restless: still.restless}
	e.frames = append(slices.Delete(e.frames, 0, max(len(e.frames)+1-heldFrames, 0)), frame)
	for _, old := range e.frames[:max(len(e.frames)-readyFrames, 0)] {
		old.view = nil
	}
	return frame.ID, still.View, nil
}

// namedView rectifies a frame again if it must, by the map under which it was issued.
func (e *Eye) namedView(frame *Frame) (_ *View, err error) {
	if frame.view == nil {
		if frame.model != e.model {
			e = NewEye(e.shots, frame.model, 0)
			defer e.Close()
		}
		frame.view, err = e.ViewOf(frame.shot)
	}
	return frame.view, err
}

// Frame finds an issued frame, or gives nil when it is not held.
func (e *Eye) Frame(id string) *Frame {
	if i := slices.IndexFunc(e.frames, func(f *Frame) bool { return f.ID == id }); i >= 0 {
		return e.frames[i]
	}
	return nil
}

// Shows reports whether a view exposed after since still has the frame's
// content. An animation in the frame is ignored, unless a target lies in it.
func (e *Eye) Shows(ctx context.Context, frame *Frame, since time.Time, targets []space.ScreenPx) (bool, error) {
	view, err := e.Look(ctx, since)
	if err != nil {
		return false, err
	}
	ignore := frame.restless
	if !e.near(targets, fingerMM).within(ignore).Empty() {
		ignore = Mask{}
	}
	return e.shows(ctx, frame, view, ignore)
}

// shows compares a view with a frame. When the only difference looks like a
// caret, it watches to see whether that blinks.
func (e *Eye) shows(ctx context.Context, frame *Frame, view *View, ignore Mask) (bool, error) {
	named, err := e.namedView(frame)
	if err != nil {
		return false, err
	}
	ignore = ignore.with(e.chrome)
	change := e.Compare(named, view, ignore)
	if change.Empty() || change.mayBeCaret() && change.without(frame.blinking).Empty() {
		return true, nil
	}
	caret := change.grown(1)
	for until := view.Exposed.Add(blinkWithin); change.mayBeCaret() && view.Exposed.Before(until); {
		if view, err = e.Look(ctx, view.Exposed.Add(stillFor/2)); err != nil {
			return false, err
		}
		if change = e.Compare(named, view, ignore); change.Empty() {
			frame.blinking = caret
			return true, nil
		}
	}
	return false, nil
}

// near is the mask of the cells within mm of any of the points.
func (e *Eye) near(points []space.ScreenPx, mm float64) Mask {
	reach := mm * e.model.PxPerMM()
	return e.Where(func(p space.ScreenPx) bool {
		return slices.ContainsFunc(points, func(q space.ScreenPx) bool { return space.Distance(p, q) <= reach })
	})
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
