package controller

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// searchStepMM brings a head from beyond the picture's edge into it.
	searchStepMM = 30
	// maxDoubtMM is the error that finding the head by sight may add.
	maxDoubtMM = 0.25
)

var errNoMarker = action.Errorf(action.CalibrationLost, "The camera can't see the head's marker; check that it is still on the head, and that nothing covers it.")

// locate makes the map and the head's place agree with the camera again, or says why it can't.
func (c *Controller) locate(ctx context.Context) error {
	c.astray = true
	if c.model.Marker == nil {
		return c.locateBlind(ctx)
	}
	bySight := !c.Board.Placed()
	if bySight {
		if err := c.findHead(ctx); err != nil {
			return err
		}
	}
	err := c.reconcile(ctx, bySight)
	if errors.Is(err, model.ErrUnexplained) || errors.Is(err, errNoMarker) {
		c.Log.Warn("the head is not where the board has it; finding it again", "cause", err)
		if err = c.Board.Rehome(ctx); err == nil && !c.Switches {
			err = c.findHead(ctx)
		}
		if c.arm.noteRest(); err == nil {
			err = c.reconcile(ctx, !c.Switches)
		}
	}
	if errors.Is(err, model.ErrUnexplained) || errors.Is(err, vision.ErrPhoneLost) {
		return action.Errorf(action.CalibrationLost, "The rig can't be sure of its map: %v.", err)
	}
	c.astray = err != nil
	return err
}

// locateBlind can only wait for the phone to be put back, since with no marker a nudged camera looks the same.
func (c *Controller) locateBlind(ctx context.Context) error {
	if !c.Board.Placed() {
		return action.Errorf(action.CalibrationLost, "This rig has neither homing switches nor a marker, so it can't find its head after a reset.")
	}
	since, err := c.arm.park(ctx)
	if err != nil {
		return err
	}
	glance, err := c.eye.Glance(ctx, latest(since, time.Now()))
	if err != nil {
		return err
	}
	if c.astray = !c.eye.InPlace(glance); c.astray {
		return action.Errorf(action.CalibrationLost, "The phone or the camera has moved, and with no marker on the head the rig can't tell which.")
	}
	return nil
}

// reconcile looks at the phone and the head from two places, and adopts the map that explains both.
func (c *Controller) reconcile(ctx context.Context, bySight bool) error {
	glances, heads, err := c.survey(ctx)
	if err != nil {
		return err
	}
	found := c.model
	if slices.ContainsFunc(glances, func(g vision.Glance) bool { return !c.eye.InPlace(g) }) {
		if found, err = c.eye.Refind(glances...); err != nil {
			return err
		}
		if !found.InView() {
			return action.Errorf(action.CalibrationLost, "A part of the screen has left the camera's picture.")
		}
	}
	if len(heads) < len(glances) {
		return errNoMarker
	}
	if bySight {
		if c.model.Doubt(found) > maxDoubtMM {
			return action.Errorf(action.CalibrationLost, "The phone or the camera has moved while the head's place was unknown, and the rig can't tell which.")
		}
		// Over the screen, the marker places the head more exactly than wherever it was first seen.
		if err := c.correctHead(ctx, heads); err != nil {
			return err
		}
	}
	mended, cause, err := c.model.Explain(found, heads)
	if err != nil || found == c.model && cause == model.PhoneMoved {
		return err
	}
	c.Log.Info("the calibration is mended", "moved", cause)
	c.adopt(mended, c.turns)
	c.count(&c.counted.Remaps)
	if err := c.Save(mended.Turned(4 - c.turns)); err != nil {
		c.Log.Warn("the mended calibration is not saved, and will be mended again after a restart", "error", err)
	}
	return nil
}

// survey stands the head at two places along the screen, and glances at each.
func (c *Controller) survey(ctx context.Context) (glances []vision.Glance, heads []model.MarkerSighting, err error) {
	centre, reach := c.model.Centre(), space.ScreenPx{Y: 0.2 * float64(c.model.Screen.Height)}
	if screen := c.model.Screen; screen.Width > screen.Height {
		reach = space.ScreenPx{X: 0.2 * float64(screen.Width)}
	}
	places := []space.ArmMM{
		c.model.ScreenToArm(space.ScreenPx{X: centre.X - reach.X, Y: centre.Y - reach.Y}),
		c.model.ScreenToArm(space.ScreenPx{X: centre.X + reach.X, Y: centre.Y + reach.Y}),
	}
	if here := c.Board.Position(); space.Distance(here, places[1]) < space.Distance(here, places[0]) {
		slices.Reverse(places)
	}
	for _, place := range places {
		if err := c.arm.moveTo(ctx, place); err != nil {
			return nil, nil, err
		}
		glance, err := c.eye.Glance(ctx, c.arm.rested)
		if err != nil {
			return nil, nil, err
		}
		glances = append(glances, glance)
		if seen, ok := c.eye.MarkerNear(glance, place); ok {
			heads = append(heads, model.MarkerSighting{Tip: place, Seen: seen})
		}
	}
	return glances, heads, nil
}

// correctHead shifts the board's idea of its place, and the sightings with it, by their mean miss.
func (c *Controller) correctHead(ctx context.Context, heads []model.MarkerSighting) error {
	miss, _ := c.model.Misses(heads)
	for i := range heads {
		heads[i].Tip.X, heads[i].Tip.Y = heads[i].Tip.X+miss.X, heads[i].Tip.Y+miss.Y
	}
	return c.Board.Declare(ctx, heads[len(heads)-1].Tip)
}

// findHead tells a machine with no switches roughly where its head is. A head
// that is out of the picture is walked round a square, first away from where it
// is usually parked, which brings it in from whichever edge it is at.
func (c *Controller) findHead(ctx context.Context) error {
	least, most := c.Machine.Bounds()
	middle, last := space.Between(least, most, 0.5), c.Board.Position()
	if space.Distance(last, middle) < 1 {
		last = c.model.Arm.Clear
	}
	x, y := math.Copysign(searchStepMM, middle.X-last.X), math.Copysign(searchStepMM, middle.Y-last.Y)
	for _, step := range []space.XY{{}, {X: x, Y: y}, {Y: -y}, {X: -x}, {Y: y}} {
		err := c.Board.Declare(ctx, middle)
		if err == nil {
			err = c.arm.moveTo(ctx, space.ArmMM{X: middle.X + step.X, Y: middle.Y + step.Y})
		}
		if err != nil {
			return err
		}
		glance, err := c.eye.Glance(ctx, c.arm.rested)
		if err != nil {
			return errors.Join(err, c.Board.Rehome(ctx))
		}
		if seen, ok := glance.Marker(); ok && c.Machine.Reaches(c.model.TipUnder(seen)) {
			return c.Board.Declare(ctx, c.model.TipUnder(seen))
		}
	}
	if err := c.Board.Rehome(ctx); err != nil { // the last Declare was a guess
		return err
	}
	return errNoMarker
}
