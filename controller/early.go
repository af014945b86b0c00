package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// hintLasts is how long a hinted tap waits for its command, and how long that command then has to start.
const hintLasts = 1500 * time.Millisecond

var errNeverCommanded = errors.New("the hinted tap was not commanded")

// earlyStroke is a tap that has been hinted at and not yet commanded. Its head
// travels while the tap before it waits for the camera and the ledger. Its
// stylus descends only with the permit of a command that has adopted it. One
// with no stroke only parks.
type earlyStroke struct {
	point  action.Point
	stroke firmware.Stroke
	// from is where the head stood, since when, and until setOff.
	from          space.ArmMM
	since, setOff time.Time

	permit chan func() error
	cancel context.CancelFunc
	done   chan struct{}
	report firmware.Report
	err    error
}

func tapOn(p action.Point) action.Action {
	return action.Action{Type: action.Tap, Target: action.At(p.X, p.Y)}
}

// setOffEarly starts towards the next tap of a batch.
func (c *Controller) setOffEarly(point action.Point, last firmware.Report) {
	hinted := tapOn(point)
	if c.model.Screen.Check(hinted) != nil {
		return
	}
	e := &earlyStroke{
		point: point, stroke: c.plan(hinted, time.Now().Add(hintLasts)),
		from: c.Board.Position(), since: last.Arrived.Add(-delayMargin), setOff: time.Now(),
		permit: make(chan func() error, 1), done: make(chan struct{}),
	}
	e.stroke.Permit = func() error {
		select {
		case permit := <-e.permit:
			return permit()
		case <-time.After(hintLasts / 3):
			return errNeverCommanded
		}
	}
	ctx, cancel := c.stoppable(context.Background())
	e.cancel, c.early = cancel, e
	go func() {
		defer close(e.done)
		defer cancel()
		e.report, e.err = c.arm.stroke(ctx, e.stroke)
	}()
}

// parkEarly leaves the picture while the commit is still on its way, for the look that will follow.
func (c *Controller) parkEarly() {
	ctx, cancel := c.stoppable(context.Background())
	e := &earlyStroke{permit: make(chan func() error, 1), cancel: cancel, done: make(chan struct{})}
	c.early = e
	go func() {
		defer close(e.done)
		defer cancel()
		_, e.err = c.arm.park(ctx)
	}()
}

// suits reports whether the early stroke is just what the command asks for.
func (e *earlyStroke) suits(cmd action.Command, deadline time.Time) bool {
	return e != nil && e.stroke.Permit != nil && cmd.Action.Type == action.Tap && cmd.ObservedFrame == "" &&
		slices.Equal(cmd.Action.Points(), []action.Point{e.point}) && !deadline.Before(e.stroke.Deadline)
}

// finishEarly hands the early stroke its permit, and waits for it to end.
func (c *Controller) finishEarly(ctx context.Context, permit func() error) (firmware.Report, error) {
	e := c.early
	c.early = nil
	defer context.AfterFunc(ctx, e.cancel)()
	e.permit <- permit
	<-e.done
	return e.report, e.err
}

// abandonEarly lets any early stroke's head come to rest, with nothing touched.
func (c *Controller) abandonEarly() {
	if c.early != nil {
		_, _ = c.finishEarly(context.Background(), func() error { return errNeverCommanded })
	}
}
