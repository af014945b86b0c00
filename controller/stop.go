package controller

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/action"
)

// latch is the emergency stop.
type latch struct {
	// stop is zero when none is in force.
	stop struct{ ID, Why string }
	// moving is cancelled by a stop, and replaced when that is cleared.
	moving context.Context
	halt   context.CancelFunc
	// cleared lets the board's own stop be reset, once.
	cleared bool
}

func (c *Controller) loadStop() error {
	c.moving, c.halt = context.WithCancel(context.Background())
	why, err := os.ReadFile(c.StopFile)
	switch {
	case err == nil:
		c.Stop(string(why))
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("reading the emergency stop's file: %w", err)
	}
	c.forgetSwitch = c.Pins.OnStop(func() { c.Stop("The stop switch was opened.") })
	return nil
}

// Stop lifts the stylus and halts. The rig then stays still until Clear, even over a restart.
func (c *Controller) Stop(why string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.halt()
	c.stop.ID, c.stop.Why, c.cleared = "stop_"+strings.ToLower(rand.Text()), why, false
	if err := renameio.WriteFile(c.StopFile, []byte(why), 0o600); err != nil {
		c.Log.Error("the emergency stop will not outlast a restart", "error", err)
	}
	c.Log.Warn("emergency stop; run `robothand clear` when the desk is safe", "why", why)
}

// Clear ends the stop, or the refusal after a rejected PIN, that has this id.
func (c *Controller) Clear(stopID string) *action.Error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.stop.ID == "":
		if err := c.phone.Latch.Clear(stopID); err != nil {
			return action.Errorf(action.PINRejected, "The rejected PIN could not be cleared: %v.", err)
		}
		return nil
	case c.stop.ID != stopID:
		return action.Errorf(action.RigStopped, "A later stop is in force: %s", c.stop.Why)
	case c.Pins.Stopped():
		return action.Errorf(action.RigStopped, "The stop switch is still open, or its wire is cut.")
	}
	if err := os.Remove(c.StopFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return action.Errorf(action.RigStopped, "The stop could not be cleared: %v.", err)
	}
	c.latch = latch{cleared: true}
	c.moving, c.halt = context.WithCancel(context.Background())
	return nil
}

func (c *Controller) stopError() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop.ID == "" {
		return nil
	}
	return action.Errorf(action.RigStopped, "The rig is stopped: %s", c.stop.Why)
}

// stoppable gives a context that a stop cancels, or has cancelled already.
func (c *Controller) stoppable(ctx context.Context) (context.Context, context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work, cancel := context.WithCancel(c.moving)
	release := context.AfterFunc(ctx, cancel)
	return work, func() { release(); cancel() }
}
