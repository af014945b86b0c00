package controller

import (
	"context"
	"time"
)

// LongestTurn is well over the longest that any action keeps the arm, which is for typing.
const LongestTurn = 5 * time.Minute

// AwaitArm returns once those who have the arm, or wait for it now, are done with it.
func (c *Controller) AwaitArm(ctx context.Context) error {
	select {
	case c.turn <- struct{}{}:
		<-c.turn
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
