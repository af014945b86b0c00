package controller

import (
	"context"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/vision"
)

const calibratingReason = "It is being calibrated, and takes no actions until that has ended."

// InForce is the calibration as it now stands, in the screen's natural orientation.
func (c *Controller) InForce() *model.Model {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.model.Turned(4 - c.turns)
}

// Recalibrate lends the board and the camera to fit, in the background, and goes on
// with the model that it gives. With an error, the old one stays. A stop cancels fit's
// context. The rig takes no other work until just before the channel tells how it ended.
func (c *Controller) Recalibrate(ctx context.Context, fit func(context.Context, *model.Model) (*model.Model, error)) (<-chan error, *action.Error) {
	if err := c.reserve(); err != nil {
		return nil, refusal(err)
	}
	ended := make(chan error, 1)
	go func() {
		err := c.takeArm(ctx, func(ctx context.Context) error {
			if err := c.prepare(ctx); err != nil {
				return err
			}
			defer c.arm.noteRest()
			fitted, err := fit(ctx, c.InForce())
			if err == nil {
				c.install(fitted)
			}
			return err
		})
		c.mu.Lock()
		c.calibrating = false
		c.mu.Unlock()
		ended <- err
	}()
	return ended, nil
}

// reserve asks nothing of the map, since a lost one is a reason to calibrate.
func (c *Controller) reserve() error {
	if err := c.stopError(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calibrating || c.running != "" {
		return action.Errorf(action.DeviceBusy, "The rig is running an action, or is being calibrated already.")
	}
	err := c.Board.Check()
	c.calibrating = err == nil
	return err
}

// calibratingError refuses work at once, which would otherwise wait minutes for the arm.
func (c *Controller) calibratingError() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calibrating {
		return action.Errorf(action.PhoneUnavailable, "The rig is not ready: %s", calibratingReason)
	}
	return nil
}

// install forgets all that was seen through the old map.
func (c *Controller) install(m *model.Model) {
	c.Board.Tune(m.Stylus.Tuning())
	c.adopt(m, 0)
	c.astray, c.upended, c.upright, c.sketch = false, false, "", vision.Sketch{}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Calibration = m
	sized := newPhone(c.Options, c.phone.Latch)
	c.phone.KeyTime, c.phone.PxPerMM = sized.KeyTime, sized.PxPerMM
}
