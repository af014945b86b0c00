package controller

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
)

const (
	checkEvery = 100 * time.Millisecond
	watchEvery = 700 * time.Millisecond
	// retryAtMost spaces out attempts at a board that stays broken.
	retryAtMost = 2 * time.Second
)

// fault says why the rig can't take a command, or nil.
func (c *Controller) fault() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The eye is replaced only under this lock.
	return cmp.Or(c.journalFault, c.Board.Check(), c.eye.Check())
}

// vitals needs c.mu.
func (c *Controller) vitals() action.Vitals {
	vitals, now := c.counted, time.Now()
	if shot, ok := c.Camera.Last(now); ok {
		vitals.FrameAgeMs = (now.Sub(shot.Arrived) + c.model.Camera.Delay()).Milliseconds()
	}
	vitals.CalibrationErrorMM = c.model.Accuracy.WorstMM
	return vitals
}

func (c *Controller) count(counter *uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*counter++
}

// keepReady mends the journal, and reconnects and homes the board, until ctx ends.
func (c *Controller) keepReady(ctx context.Context) {
	defer close(c.closed)
	reported, blind := "", false
	for pause := checkEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		c.mu.Lock()
		c.journalFault = c.Journal.Mend()
		wasBlind := blind
		if blind = c.eye.Check() != nil; wasBlind && !blind {
			c.counted.CameraReconnects++
		}
		c.mu.Unlock()
		if err := c.mendBoard(ctx); err != nil {
			pause = min(2*pause, retryAtMost)
		} else {
			pause = checkEvery
		}
		c.watchWhileIdle(ctx)
		c.Pins.Show(c.signal())
		switch fault := c.fault(); {
		case ctx.Err() != nil:
		case fault != nil && fault.Error() != reported:
			reported = fault.Error()
			c.Log.Warn("the rig is not ready", "reason", reported)
		case fault == nil && reported != "":
			reported = ""
			c.Log.Info("the rig is ready again")
		}
	}
}

func (c *Controller) watchWhileIdle(ctx context.Context) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	default:
		return
	}
	// By then a picture of the resting head is at hand, so no command waits for this.
	if c.early == nil && !c.astray && c.fault() == nil && c.Board.Placed() && time.Since(latest(c.sketched, c.arm.rested)) > watchEvery {
		_ = c.watch(ctx) // a camera's fault shows in the status
	}
}

// signal is the rig's state, for its status light.
func (c *Controller) signal() gpio.Signal {
	switch {
	case c.stopError() != nil:
		return gpio.Stopped
	case c.fault() != nil:
		return gpio.Fault
	case len(c.turn) > 0:
		return gpio.Busy
	}
	return gpio.Ready
}

func (c *Controller) mendBoard(ctx context.Context) error {
	c.mu.Lock()
	fault, stopped, cleared := c.Board.Check(), c.stop.ID != "", c.cleared
	c.cleared = false
	c.mu.Unlock()
	switch pressed := errors.Is(fault, firmware.ErrStopped); {
	case stopped:
	case pressed && !cleared:
		c.Stop("The board's stop input was pressed.")
	case pressed || errors.Is(fault, firmware.ErrNotReady):
		err := c.withArm(ctx, c.prepare)
		if err == nil && !pressed {
			c.count(&c.counted.BoardReconnects)
		}
		return err
	}
	return nil
}

// prepare asks the board about lost outcomes, and only then lets it home, which moves the head away.
func (c *Controller) prepare(ctx context.Context) error {
	c.abandonEarly()
	if err := c.resolveDoubts(ctx); err != nil {
		return err
	}
	defer c.arm.noteRest()
	return c.Board.Prepare(ctx)
}
