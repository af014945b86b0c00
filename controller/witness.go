package controller

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// placedMM is how far from its aim the camera may see the head. Map and stylus add about 0.1 mm more.
	placedMM = 0.35
	// restGlances is how many pictures of a resting head must all disagree before the camera is believed.
	restGlances = 3
	// backlog is how late a busy host may hand over frames, which then show a resting head still on its way.
	backlog = 400 * time.Millisecond
	// delayMargin is about how much later than reckoned a frame is exposed, since the camera's delay is an upper bound.
	delayMargin = 10 * time.Millisecond
	// lastCreep is the end of a move, in which a braking head covers under 0.1 mm.
	lastCreep = 6 * time.Millisecond
)

var (
	errHeadUnseen = errors.New("the camera could not see the head's marker")
	errHeadAstray = errors.New("the camera saw the head in another place, so steps were lost")
	errPhoneMoved = errors.New("the phone or the camera had moved")
	errWentDark   = errors.New("the screen had gone dark")
)

// provePlace adds the camera's evidence of its place to a commit, or withdraws
// the commit. Steppers lose steps silently, so the board's position is not enough.
func (c *Controller) provePlace(ctx context.Context, outcome action.Outcome, stroke firmware.Stroke, report firmware.Report) action.Outcome {
	if outcome.Status != action.Committed || c.model.Marker == nil {
		return outcome
	}
	switch err := c.witness(ctx, stroke, report); {
	case errors.Is(err, errWentDark):
		return unknown("The stylus touched the glass, but %v.", err)
	case err != nil:
		c.astray = true
		return unknown("The stylus touched the glass, but perhaps not in the intended place: %v.", err)
	}
	outcome.Evidence.Place = action.PlaceByCamera
	return outcome
}

// brief is true of a plain tap. Much can happen in any other stroke after its first frame.
func brief(stroke firmware.Stroke) bool {
	return stroke.To == nil && stroke.Presses <= 1 && stroke.Hold <= unsampled
}

// witness looks for a frame from a brief stroke that shows the head and the phone where
// they should be. Failing that, and for any other stroke, it looks at the head where it
// next rests, since lost steps stay lost. No frame that it looks at may have gone dark.
func (c *Controller) witness(ctx context.Context, stroke firmware.Stroke, report firmware.Report) error {
	// The head may have stood there for long before its permit, so the frame must also follow the order to descend.
	for at := latest(report.Arrived.Add(-delayMargin-lastCreep), report.Down); at.Before(report.Up); {
		hidden := c.arm.swept(stroke.At, *cmp.Or(stroke.To, &stroke.At))
		glance, err := c.eye.NextGlance(ctx, at)
		if err != nil {
			return err
		}
		if c.eye.WentDark(c.sketch, glance, hidden) {
			return errWentDark
		}
		if !brief(stroke) {
			break
		}
		if c.sees(glance, stroke.At) == nil {
			return nil
		}
		at = glance.Exposed
	}
	c.abandonEarly()
	err := c.witnessAtRest(ctx, c.Board.Position(), 0)
	// Near the picture's edge, where the head parks, its marker is hard to see and to place.
	if errors.Is(err, errHeadUnseen) || errors.Is(err, errHeadAstray) {
		if err = c.arm.moveTo(ctx, c.model.ScreenToArm(c.model.Centre())); err == nil {
			err = c.witnessAtRest(ctx, c.Board.Position(), backlog)
		}
	}
	return err
}

// witnessAtRest goes on looking at a head that seems astray until its patience ends.
func (c *Controller) witnessAtRest(ctx context.Context, tip space.ArmMM, patience time.Duration) (err error) {
	at := latest(c.arm.rested, time.Now().Add(-c.model.Camera.Delay()))
	for glances, began := 0, time.Now(); glances < restGlances || errors.Is(err, errHeadAstray) && time.Since(began) < patience; glances++ {
		var glance vision.Glance
		if glance, err = c.eye.Glance(ctx, at); err != nil {
			return err
		}
		if c.eye.WentDark(c.sketch, glance, c.arm.swept(tip, tip)) {
			return errWentDark
		}
		if at, err = glance.Exposed, c.sees(glance, tip); err == nil {
			break
		}
	}
	return err
}

func (c *Controller) sees(glance vision.Glance, tip space.ArmMM) error {
	seen, ok := c.eye.MarkerNear(glance, tip)
	switch {
	case !ok:
		return errHeadUnseen
	case !c.eye.InPlace(glance):
		return errPhoneMoved
	case space.Distance(c.model.TipUnder(seen), tip) > placedMM:
		return errHeadAstray
	}
	return nil
}
