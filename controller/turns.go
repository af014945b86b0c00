package controller

import (
	"context"
	"time"
)

// LongestTurn is well over the longest that any action keeps the arm, which is for typing.
const LongestTurn = 5 * time.Minute

// AwaitArm returns once those who have the arm, or wait for it now, are done with it.
// It does not wait for a calibration, which takes as long as its person does.
func (c *Controller) AwaitArm(ctx context.Context) error {
	for c.calibratingError() == nil {
		select {
		case c.turn <- struct{}{}:
			<-c.turn
			return nil
		case <-time.After(LongestTurn / 10):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
