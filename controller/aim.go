package controller

import (
	"context"

	"github.com/robothand/robothand/action"
)

// aim makes the one stroke of a command, first finding its element if it names one.
func (c *Controller) aim(ctx context.Context, t task) (task, attempt) {
	if len(t.Action.Points()) > 0 {
		return t, c.attempt(ctx, t)
	}
	c.abandonEarly()
	// A caller usually acts on what it has just observed.
	if last := c.lastRead; last.rested.Equal(c.arm.rested) {
		if aimed, err := c.aimBy(last, t); err == nil {
			if made, decided := c.ventureOnTarget(ctx, aimed); decided {
				return aimed, made
			}
		}
	} else if t.Action.Type == action.Scroll && t.Action.Target == nil {
		if aimed, made, decided := c.ventureScroll(ctx, t); decided {
			return aimed, made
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
