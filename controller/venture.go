package controller

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/procedure"
	"github.com/robothand/robothand/vision"
)

const (
	// labelMM is how far a key's label reaches from its middle.
	labelMM = 3
	// settleTries outlast a slow transition. An animation is left to a proper look.
	settleTries = 4
	// keysFrom is how far down an upright screen a keyboard's letters may begin.
	keysFrom = 0.6
)

// errOtherScreen stops a ventured stroke.
var errOtherScreen = errors.New("the screen is not as the stroke took it to be")

// venture sets off with no look first. The stylus waits for a picture, exposed after since, that bears
// the task's premise out. When it is not decided, nothing has been touched, and the caller must look.
func (c *Controller) venture(ctx context.Context, t task, since time.Time) (made attempt, decided bool) {
	made = c.setOff(ctx, t, since)
	return made, made.report.Sent || !errors.Is(made.err, errOtherScreen) && !errors.Is(made.err, errSecondLook)
}

func (c *Controller) mayVenture(ctx context.Context, t task) bool {
	return c.Sensor && t.ObservedFrame == "" && !c.astray && !c.upended && c.Board.Placed() && c.ready(ctx) == nil
}

// assuming gives a task the premise that a part of the screen is as it was last read.
func (c *Controller) assuming(ctx context.Context, t *task, p vision.Premise) (held bool) {
	t.premise = func(since time.Time, hidden func(time.Time) vision.Mask) (bool, error) {
		return c.eye.Holds(ctx, p, since, hidden)
	}
	p.Frame = c.eye.Frame(c.lastRead.frameID)
	return p.Frame != nil && c.mayVenture(ctx, *t)
}

// ventureOnTarget makes a stroke that was aimed by the last reading.
func (c *Controller) ventureOnTarget(ctx context.Context, t task) (made attempt, decided bool) {
	points := targets(t.Action)
	if !c.assuming(ctx, &t, vision.Premise{Part: c.eye.Content(), Targets: points}) {
		return made, false
	}
	// A head that is parked close by would hide the target from the picture, so it waits a moment.
	since, from, to := c.fresh(), c.Board.Position(), c.model.ScreenToArm(points[0])
	moving := time.Until(since) + framePeriod
	for moving > -exposureDoubt && c.eye.Hides(c.arm.sweptWithin(from, to, moving), points) {
		moving -= framePeriod / 2
	}
	time.Sleep(time.Until(since.Add(framePeriod - moving)))
	return c.venture(ctx, t, since)
}

// ventureScroll scrolls a whole screen that has no keyboard, if the arm already leaves the place of one in view.
func (c *Controller) ventureScroll(ctx context.Context, t task) (aimed task, made attempt, decided bool) {
	screen, here := c.model.Screen, c.Board.Position()
	hidesKeys := slices.ContainsFunc(c.arm.swept(here, here).Cells(), func(cell int) bool { return c.eye.Place(cell).Y > keysFrom*float64(screen.Height) })
	aimed, err := c.aimBy(reading{Sight: procedure.Sight{Screen: screen, Lit: true}}, t)
	if err != nil || hidesKeys || screen.Width > screen.Height || !c.mayVenture(ctx, t) {
		return aimed, made, false
	}
	since := latest(c.fresh(), latest(c.arm.rested, c.arm.lifted.Add(usualTransition)).Add(vision.StillFor))
	aimed.premise = func(since time.Time, hidden func(time.Time) vision.Mask) (bool, error) {
		frame, shot, err := c.eye.Lately(ctx, since)
		if err != nil {
			return false, err
		}
		if seen, err := c.study(shot); err != nil || seen.Keyboard.Visible || seen.wayUp != (wayUp{sure: true}) {
			return false, err
		}
		return c.eye.Holds(ctx, vision.Premise{Frame: frame, Part: c.eye.Content()}, since, hidden)
	}
	// The head stays where it is until the picture that is read has been exposed.
	time.Sleep(time.Until(since.Add(framePeriod + exposureDoubt - vision.StillFor)))
	made, decided = c.venture(ctx, aimed, since)
	return aimed, made, decided
}

// PressKnown needs only the keyboard to be unchanged, and so can press a key that the head is still over.
func (h *hand) PressKnown(ctx context.Context, label string) (tried bool, err error) {
	keys := h.lastRead.Keyboard.Keys
	at, known := keys[label]
	if !known {
		return false, nil
	}
	var places []action.Point
	for key := range maps.Values(keys) {
		places = append(places, action.Point{X: float64(key[0]), Y: float64(key[1])})
	}
	t := h.cmd
	t.Action = tapOn(action.Point{X: float64(at[0]), Y: float64(at[1])})
	if !h.assuming(ctx, &t, vision.Premise{Part: h.around(places, labelMM)}) {
		return false, nil
	}
	// The last touch may have sent the keyboard away.
	return h.ventureStep(ctx, t, latest(h.fresh(), h.arm.lifted.Add(usualTransition)))
}

// TouchUnlooked takes the screen to be the same way up as it was last seen. The stylus waits for it to settle.
func (h *hand) TouchUnlooked(ctx context.Context, gesture func(action.Screen) action.Action) (tried bool, err error) {
	t := h.cmd
	if h.justRead() || !h.mayVenture(ctx, t) {
		return false, nil
	}
	fresh := h.fresh()
	since := latest(fresh, h.arm.lifted.Add(usualTransition+vision.StillFor))
	// The arm may hide all the text that shows the screen to have turned.
	unhidden := h.arm.clearAt(h.Board.Position()) && since.Equal(fresh)
	t.Action = gesture(h.model.Screen)
	t.premise = func(since time.Time, hidden func(time.Time) vision.Mask) (bool, error) {
		for try := range settleTries {
			at := since.Add(time.Duration(try) * vision.StillFor)
			frame, shot, err := h.eye.Lately(ctx, at)
			if err != nil {
				return false, err
			}
			way, err := h.wayUp(shot)
			if err != nil {
				return false, err
			}
			if still, err := h.eye.Holds(ctx, vision.Premise{Frame: frame, Part: h.eye.Content()}, at, hidden); still || err != nil {
				return still && way.quarters == 0 && (way.sure || unhidden && try == 0), err
			}
		}
		return false, nil
	}
	return h.ventureStep(ctx, t, since)
}

func (h *hand) ventureStep(ctx context.Context, t task, since time.Time) (tried bool, err error) {
	made, decided := h.venture(ctx, t, since)
	if !decided {
		return false, nil
	}
	return true, h.judgeStep(ctx, t, made)
}
