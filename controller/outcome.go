package controller

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// feltAfter is the contact that a digitiser needs.
	feltAfter = 25 * time.Millisecond
	// unsampled is how much of a long contact may go unproven, since a board
	// reads its sensor only now and then.
	unsampled = 150 * time.Millisecond
	// untimed is the same for a board that times each contact itself.
	untimed = 10 * time.Millisecond
)

// refusal words an error from before the stylus was sent down.
func refusal(err error) *action.Error {
	if worded, ok := errors.AsType[*action.Error](err); ok {
		return worded
	}
	code := action.PhoneUnavailable
	switch {
	case errors.Is(err, firmware.ErrUnreachable):
		code = action.OutOfReach
	case errors.Is(err, firmware.ErrUnsupported):
		code = action.CapabilityUnsupported
	case errors.Is(err, firmware.ErrExpired):
		code = action.CommandExpired
	}
	return action.Errorf(code, "The rig reports: %v.", err)
}

// judge applies the outcome rule to a stroke whose stylus was sent down.
func (c *Controller) judge(ctx context.Context, cmd task, made attempt) action.Outcome {
	switch {
	case !made.report.Finished:
		return markPartial(unknown("The stylus was sent down, and then: %v.", cmp.Or(c.stopError(), made.err)), made.stroke, made.report)
	case !c.Sensor:
		return c.provePlace(ctx, c.judgeByCamera(ctx, cmd.Action, made), made.stroke, made.report)
	}
	outcome := judgeBySensor(made.stroke, made.report)
	switch {
	case outcome.Status != action.Committed:
	case cmd.Next != nil:
		c.setOffEarly(*cmd.Next, made.report)
	case cmd.resolved != nil && brief(made.stroke): // who acts on elements goes on to look
		c.parkEarly()
	}
	return c.provePlace(ctx, outcome, made.stroke, made.report)
}

func unknown(format string, args ...any) action.Outcome {
	return action.Outcome{Status: action.Unknown, Error: action.Errorf(action.OutcomeUnknown, format, args...)}
}

func committed(stroke firmware.Stroke, report firmware.Report, evidence action.Evidence) action.Outcome {
	evidence.Place = action.PlaceByBoard
	outcome := action.Outcome{Status: action.Committed, Evidence: &evidence}
	if stroke.To != nil || stroke.Hold > unsampled {
		outcome.DurationMs = int(report.Duration.Milliseconds())
	}
	return outcome
}

// markPartial says so when the phone felt the first of several presses.
func markPartial(outcome action.Outcome, stroke firmware.Stroke, report firmware.Report) action.Outcome {
	if stroke.Presses > 1 && len(report.Contacts) > 0 && report.Contacts[0] >= feltAfter {
		outcome.Error = outcome.Error.Partial()
	}
	return outcome
}

// judgeBySensor commits when each press made one unbroken contact, of about its whole length.
func judgeBySensor(stroke firmware.Stroke, report firmware.Report) action.Outcome {
	if len(report.Contacts) == 0 {
		return unknown("The stylus went down, but its sensor never closed; check the tip's ground lead, and that it reaches the glass.")
	}
	least := report.Contacts[0]
	for _, contact := range report.Contacts {
		least = min(least, contact)
	}
	whole := stroke.Hold - unsampled
	if driven := report.Duration - report.Lingers; report.Timed && !brief(stroke) {
		whole = max(whole, driven-driven/100-untimed)
	}
	if len(report.Contacts) != stroke.Presses || least < max(feltAfter, whole) {
		return markPartial(unknown("The sensor did not prove the whole touch: it closed %d times for %d presses, and for as little as %d ms; check the tip's ground lead.",
			len(report.Contacts), stroke.Presses, least.Milliseconds()), stroke, report)
	}
	return committed(stroke, report, action.Evidence{Touch: action.TouchBySensor, ContactMs: int(least.Milliseconds())})
}

// judgeByCamera commits when the screen is seen to react.
func (c *Controller) judgeByCamera(ctx context.Context, a action.Action, made attempt) action.Outcome {
	stroke, report := made.stroke, made.report
	touch := vision.Touch{Before: made.before, Approach: c.arm.swept(made.from, stroke.At)}
	points := targets(a)
	for step := range 11 {
		touch.Path = append(touch.Path, space.Between(points[0], points[len(points)-1], float64(step)/10))
	}
	lifted := c.Board.Position()
	_, err := c.arm.park(ctx)
	reacted := false
	if err == nil {
		touch.Down, touch.Until = report.Down, report.Up.Add(c.Reaction)
		touch.Retreat, touch.Clear = c.arm.swept(lifted, c.Board.Position()), c.arm.rested
		reacted, err = c.eye.Reacted(ctx, touch)
	}
	if err != nil {
		return unknown("The stylus went down, but the screen could not be watched: %v.", err)
	}
	if !reacted {
		// Lost steps would look the same, and must not send the next tap astray too.
		c.astray = c.model.Marker != nil && c.witness(ctx, stroke, report) != nil
		return unknown("The stylus went down, but the screen was not seen to react, and this rig has no contact sensor.")
	}
	return committed(stroke, report, action.Evidence{Touch: action.TouchByCamera})
}
