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

// Issue names what a settled view shows. The name is the last one issued for as long as the content is the same.
func (e *Eye) Issue(ctx context.Context, still Still) (id string, err error) {
	if len(e.frames) > 0 {
		last := e.frames[len(e.frames)-1]
		// Once an animation has ended, what it left behind is new content.
		same, err := e.shows(ctx, last, still.View, last.restless.within(still.restless.grown(4)))
		if same || err != nil {
			return last.ID, err
		}
	}
	frame := &Frame{ID: "frm_" + strings.ToLower(rand.Text()), view: still.View, shot: still.Shot, model: e.model, restless: still.restless}
	e.frames = append(slices.Delete(e.frames, 0, max(len(e.frames)+1-heldFrames, 0)), frame)
	for _, old := range e.frames[:max(len(e.frames)-readyFrames, 0)] {
		old.view = nil
	}
	return frame.ID, nil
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
	if e.Hides(ignore, targets) {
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
	change := e.sample(named, view, ignore)
	if change.Empty() || change.mayBeCaret() && change.without(frame.blinking).Empty() {
		return true, nil
	}
	caret := change.grown(1)
	for until := view.Exposed.Add(blinkWithin); change.mayBeCaret() && view.Exposed.Before(until); {
		if view, err = e.Look(ctx, view.Exposed.Add(StillFor/2)); err != nil {
			return false, err
		}
		if change = e.sample(named, view, ignore); change.Empty() {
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
