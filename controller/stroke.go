package controller

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/procedure"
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

// errSecondLook stops a stroke when the glance on its way, with the arm in the picture, shows something amiss.
var errSecondLook = errors.New("the phone moved or went dark as the arm set off")

// task is a command's next stroke. Its action is by coordinates by the time that it is attempted.
type task struct {
	action.Command
	stopwatch *stopwatch
	// startBy is the command's deadline on this clock, and zero once a procedure has begun.
	startBy time.Time
	// oneOfMany is a stroke of a procedure, begun a stroke after its first, and dark one that wakes the screen.
	oneOfMany, begun, dark bool
	resolved               *action.Resolved
	// premise, when set, must hold in a picture exposed after since, before the stylus descends.
	premise func(since time.Time, hidden func(exposed time.Time) vision.Mask) (bool, error)
}

// attempt is a stroke as far as it went.
type attempt struct {
	stroke firmware.Stroke
	report firmware.Report
	err    error
	// from is where the head set off, and before the screen then, on a rig with no sensor.
	from   space.ArmMM
	before vision.Still
}

// attempt makes the stroke at most once. With a sensor and no named frame the
// arm sets off at once, and the screen is checked on the way. Only if that shows
// something amiss, or for any other command, is the arm parked for a proper look first.
func (c *Controller) attempt(ctx context.Context, cmd task) (made attempt) {
	if e := c.early; e.suits(cmd.Command, cmd.startBy) && !cmd.oneOfMany && !c.astray && c.fault() == nil {
		made.stroke = e.stroke
		made.report, made.err = c.finishEarly(ctx, c.permit(ctx, cmd, e.stroke, e.from, e.since, e.setOff))
		cmd.stopwatch.strokes(made.report)
	} else if made.err = errSecondLook; c.Sensor && cmd.ObservedFrame == "" && !c.upended && !cmd.dark {
		if made.err = c.ready(ctx); made.err == nil {
			made = c.setOff(ctx, cmd, c.fresh())
		}
	}
	if made.report.Sent || !errors.Is(made.err, errSecondLook) && !errors.Is(made.err, errNeverCommanded) {
		return made
	}
	before, err := c.inspect(ctx, cmd)
	if err != nil {
		return attempt{err: err}
	}
	made = c.setOff(ctx, cmd, time.Time{})
	made.before = before
	return made
}

func (c *Controller) deadline(cmd action.Command) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := min(cmd.Deadline.Ms-c.Journal.Now().Ms-1, longestWait.Milliseconds())
	return time.Now().Add(time.Duration(left) * time.Millisecond)
}

// inspect checks the unobstructed screen before the arm sets off. With no
// sensor, it also sees the screen at rest, to compare its reaction with.
func (c *Controller) inspect(ctx context.Context, cmd task) (before vision.Still, err error) {
	since, err := c.clearView(ctx)
	if err == nil && c.upended {
		_, err = c.look(ctx, false)
	}
	if err != nil {
		return before, err
	}
	switch lit := c.eye.Lit(c.sketch); {
	case !lit && !cmd.dark:
		return before, procedure.ErrScreenOff()
	case lit && cmd.dark:
		return before, action.Errorf(action.PhoneUnavailable, "The screen lit up by itself, so it was not tapped to wake it.")
	}
	if !c.Sensor {
		if before, err = c.eye.Settle(ctx, since, c.sketched, func(vision.Shot) {}); err != nil {
			return before, err
		}
	}
	return before, c.checkFrame(ctx, cmd, since)
}

// checkFrame refuses a command whose named frame the screen does not show, in a clear view from after since.
func (c *Controller) checkFrame(ctx context.Context, cmd task, since time.Time) error {
	if cmd.ObservedFrame == "" {
		return nil
	}
	frame := c.eye.Frame(cmd.ObservedFrame)
	if frame == nil {
		return action.Errorf(action.StaleFrame, "The rig no longer holds the named frame: it has restarted, turned, or issued many newer ones.")
	}
	same, err := c.eye.Shows(ctx, frame, latest(since, c.sketched.Add(-time.Millisecond)), targets(cmd.Action))
	if err == nil && !same { // a picture that came late may still have had the arm in it
		same, err = c.eye.Shows(ctx, frame, time.Now(), targets(cmd.Action))
	}
	if err == nil && !same {
		err = action.Errorf(action.StaleFrame, "The screen has changed since the named frame.")
	}
	return err
}

// setOff makes the stroke. Unless checkFrom is zero, the stylus waits for a good glance exposed after it.
func (c *Controller) setOff(ctx context.Context, cmd task, checkFrom time.Time) (made attempt) {
	// The screen may have turned since the command was admitted.
	if err := c.model.Screen.Check(cmd.Action); err != nil {
		return attempt{err: err}
	}
	made.stroke, made.from = c.plan(cmd.Action, cmd.startBy), c.Board.Position()
	if !c.Machine.Reaches(made.stroke.At) || made.stroke.To != nil && !c.Machine.Reaches(*made.stroke.To) {
		return attempt{err: firmware.ErrUnreachable}
	}
	made.stroke.Permit = c.permit(ctx, cmd, made.stroke, made.from, checkFrom, time.Now())
	cmd.stopwatch.lap(action.StageLook)
	made.report, made.err = c.arm.stroke(ctx, made.stroke)
	cmd.stopwatch.strokes(made.report)
	return made
}

// permit is the last gate before the stylus descends. The camera runs late, so
// the glance that proves the screen lit and in place is taken while the head travels.
func (c *Controller) permit(ctx context.Context, cmd task, stroke firmware.Stroke, from space.ArmMM, since, setOff time.Time) func() error {
	return func() error {
		hidden := func(exposed time.Time) vision.Mask { return c.arm.sweptWithin(from, stroke.At, exposed.Sub(setOff)) }
		if cmd.premise != nil {
			if holds, err := cmd.premise(since, hidden); !holds {
				return cmp.Or(err, errOtherScreen)
			}
		}
		if !since.IsZero() {
			glance, err := c.eye.Glance(ctx, since)
			if err != nil {
				return err
			}
			c.notice(glance, hidden(glance.Exposed))
			if c.astray || c.upended || !c.eye.Lit(c.sketch) {
				return errSecondLook
			}
		}
		return c.begin(cmd, stroke)
	}
}

// plan aims for a head that sets off from where it stands now, since backlash depends on that.
func (c *Controller) plan(a action.Action, deadline time.Time) firmware.Stroke {
	return c.planFrom(c.Board.Position(), a, deadline)
}

func (c *Controller) planFrom(from space.ArmMM, a action.Action, deadline time.Time) firmware.Stroke {
	points := targets(a)
	stroke := firmware.Stroke{
		ID: rand.Uint64() | 1, At: c.model.Aim(from, c.model.Inset(points[0], edgeMM)),
		Hold: max(a.Duration(), c.Hold), Presses: 1, Deadline: deadline,
	}
	switch a.Type {
	case action.DoubleTap:
		stroke.Presses, stroke.Gap = 2, doubleTapGap
	case action.Swipe:
		stroke.To = new(c.model.Aim(stroke.At, c.model.Inset(points[1], edgeMM)))
	default:
	}
	return stroke
}

func targets(a action.Action) (points []space.ScreenPx) {
	for _, p := range a.Points() {
		points = append(points, space.ScreenPx(p))
	}
	return points
}
