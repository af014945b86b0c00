package controller

import (
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/vision"
)

// errOtherScreen stops a stroke that was aimed by an earlier reading.
var errOtherScreen = errors.New("the screen has changed since it was read")

// aim makes the one stroke of a command, first finding its element if it names one.
func (c *Controller) aim(ctx context.Context, t task) (task, attempt) {
	if len(t.Action.Points()) > 0 {
		return t, c.attempt(ctx, t)
	}
	c.abandonEarly()
	// A caller usually acts on what it has just observed. The arm then sets off by
	// that reading, and the stylus waits for a picture that shows it to hold still.
	if last := c.lastRead; c.Sensor && t.ObservedFrame == "" && last.rested.Equal(c.arm.rested) && !c.astray && !c.upended {
		if early, err := c.aimBy(last, t); err == nil && c.ready(ctx) == nil {
			if early.readFrom = c.eye.Frame(last.frameID); early.readFrom != nil {
				made := c.setOff(ctx, early, c.fresh())
				if made.report.Sent || !errors.Is(made.err, errOtherScreen) && !errors.Is(made.err, errSecondLook) {
					return early, made
				}
			}
		}
	}
	got, err := c.look(ctx, true)
	if err != nil {
		return t, attempt{err: err}
	}
	aimed, err := c.aimBy(got, t)
	if err == nil {
		return aimed, c.attempt(ctx, aimed)
	}
	// That the screen has changed is the better reason.
	if stale := c.checkFrame(ctx, t, c.arm.rested); stale != nil {
		err = stale
	}
	return t, attempt{err: err}
}

func (c *Controller) aimBy(got reading, t task) (_ task, err error) {
	t.Action, t.resolved, err = c.phone.Aim(t.Action, got.Sight)
	return t, err
}

// checkUnchanged compares the first picture after the arm set off with the frame by which it was aimed.
func (c *Controller) checkUnchanged(ctx context.Context, t task, setOff time.Time, hidden func(exposed time.Time) vision.Mask) error {
	same, err := c.eye.StillShows(ctx, t.readFrom, setOff, hidden, targets(t.Action))
	if err == nil && !same {
		return errOtherScreen
	}
	return err
}
