package controller

import (
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	doubleTapGap = 80 * time.Millisecond
	// edgeMM keeps the tip this far inside the screen, so that its scatter stays on the digitiser.
	edgeMM = 0.25
	// longestWait caps a deadline, which a caller could set beyond what a Duration holds.
	longestWait = time.Hour
)

// errLooksDark stops a stroke for a second look, since the arm may hide all that is lit.
var errLooksDark = errors.New("the screen looks dark")

// run checks, strokes and judges one admitted command.
func (c *Controller) run(ctx context.Context, cmd action.Command) action.Outcome {
	stroke := c.plan(cmd)
	waiting, cancel := context.WithDeadline(ctx, stroke.Deadline)
	defer cancel()
	release, err := c.takeTurn(waiting)
	if err != nil {
		return failed(err)
	}
	defer release()
	before, err := c.check(waiting, cmd, stroke)
	if err != nil {
		return failed(err)
	}
	from := c.Board.Position()
	report, err := c.strokeIfLit(ctx, cmd, stroke)
	switch {
	case !report.Sent:
		return failed(err)
	case !report.Finished:
		return unfinished(stroke, report, err)
	case c.Sensor:
		return judgeBySensor(stroke, report)
	default:
		return c.judgeByCamera(ctx, cmd.Action, stroke, report, vision.Touch{Before: before, Approach: c.arm.swept(from, stroke.At)})
	}
}

func (c *Controller) plan(cmd action.Command) firmware.Stroke {
	c.mu.Lock()
	left := min(cmd.Deadline.Ms-c.Journal.Now().Ms-1, longestWait.Milliseconds())
	c.mu.Unlock()
	stroke := firmware.Stroke{
		Hold: max(cmd.Action.Duration(), c.Hold), Presses: 1,
		Deadline: time.Now().Add(time.Duration(left) * time.Millisecond),
	}
	if cmd.Action.Type == action.DoubleTap {
		stroke.Presses, stroke.Gap = 2, doubleTapGap
	}
	return c.aimed(stroke, cmd.Action)
}

// aimed places a stroke for a head that sets off from where it stands now, since backlash depends on that.
func (c *Controller) aimed(stroke firmware.Stroke, a action.Action) firmware.Stroke {
	points := targets(a)
	stroke.At = c.Model.Aim(c.Board.Position(), c.Model.Inset(points[0], edgeMM))
	if a.Type == action.Swipe {
		to := c.Model.Aim(stroke.At, c.Model.Inset(points[1], edgeMM))
		stroke.To = &to
	}
	return stroke
}

func targets(a action.Action) (points []space.ScreenPx) {
	for _, p := range a.Points() {
		points = append(points, space.ScreenPx(p))
	}
	return points
}

// check does all that must come before the arm sets off. With no sensor, that
// includes seeing the screen at rest, to compare its reaction with.
func (c *Controller) check(ctx context.Context, cmd action.Command, stroke firmware.Stroke) (before vision.Still, err error) {
	if err := c.fault(); err != nil {
		return before, err
	}
	if !c.Machine.Reaches(stroke.At) || stroke.To != nil && !c.Machine.Reaches(*stroke.To) {
		return before, firmware.ErrUnreachable
	}
	frame := c.eye.Frame(cmd.ObservedFrame)
	if frame == nil && cmd.ObservedFrame != "" {
		return before, action.Errorf(action.StaleFrame, "The rig no longer holds the named frame: it has restarted, or issued many newer ones.")
	}
	if frame == nil && c.Sensor {
		return before, nil
	}
	since, err := c.arm.clearView(ctx)
	if err == nil && !c.Sensor {
		before, err = c.eye.Settle(ctx, since)
	}
	if err != nil || frame == nil {
		return before, err
	}
	same, err := c.eye.Shows(ctx, frame, since, targets(cmd.Action))
	if err == nil && !same {
		err = action.Errorf(action.StaleFrame, "The screen has changed since the named frame.")
	}
	return before, err
}

// strokeIfLit makes the stroke unless the screen is dark. The camera runs late,
// so the look that proves it lit now is taken while the head travels.
func (c *Controller) strokeIfLit(ctx context.Context, cmd action.Command, stroke firmware.Stroke) (firmware.Report, error) {
	from, setOff := c.Board.Position(), time.Now()
	stroke.Permit = func() error {
		lit, err := c.eye.Lit(ctx, setOff, func(exposed time.Time) vision.Mask { return c.arm.sweptWithin(from, stroke.At, exposed.Sub(setOff)) })
		if err != nil {
			return err
		}
		if !lit {
			return errLooksDark
		}
		return c.begin(cmd)
	}
	report, err := c.arm.stroke(ctx, c.aimed(stroke, cmd.Action))
	if report.Sent || !errors.Is(err, errLooksDark) {
		return report, err
	}
	since, err := c.arm.clearView(ctx)
	if err != nil {
		return report, err
	}
	if lit, err := c.eye.Lit(ctx, since, func(time.Time) vision.Mask { return vision.Mask{} }); err != nil {
		return report, err
	} else if !lit {
		return report, action.Errorf(action.ScreenOff, "The camera sees nothing lit on the screen.")
	}
	stroke.Permit = func() error { return c.begin(cmd) }
	return c.arm.stroke(ctx, c.aimed(stroke, cmd.Action))
}
