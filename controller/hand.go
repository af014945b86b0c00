package controller

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/procedure"
	"github.com/robothand/robothand/firmware/gpio"
)

// buttonPress is long enough for an actuator, and too short for a phone's long press.
const buttonPress = 150 * time.Millisecond

// hand makes and judges the touches of one command of several steps. It has the arm throughout.
type hand struct {
	*Controller
	cmd task
	// felt says that something has reached the phone, and unproven that the latest touch has no evidence yet.
	felt, unproven bool
	// evidence is that of the latest touch, or will be once the screen vouches for it.
	evidence action.Evidence
}

// performSteps applies the outcome rule to all the touches of a procedure.
func (c *Controller) performSteps(ctx context.Context, t task) action.Outcome {
	t.oneOfMany, t.Next = true, nil
	c.abandonEarly()
	h := &hand{Controller: c, cmd: t, evidence: action.Evidence{Touch: action.NoTouch}}
	err := h.checkNamedFrame(ctx)
	seen := ""
	if err == nil {
		seen, err = c.phone.Perform(ctx, h, t.Action)
	}
	if err == nil && !h.unproven {
		h.evidence.Seen = seen
		return action.Outcome{Status: action.Committed, Evidence: &h.evidence}
	}
	if err == nil {
		err = unknown("The stylus went down, but the screen does not show enough to prove it, and this rig has no contact sensor.").Error
	}
	outcome := action.Outcome{Status: action.Failed, Error: new(*refusal(cmp.Or(c.stopError(), err)))}
	if h.unproven {
		outcome = unknown("%s", outcome.Error.Message)
	}
	if h.felt {
		advice := outcome.Error.Next
		if half, ok := errors.AsType[procedure.Halfway](err); ok {
			advice = half.Next
		}
		if outcome.Error = outcome.Error.Partial(); !strings.HasPrefix(advice, action.NothingDone) {
			outcome.Error.Next = advice
		}
	}
	return outcome
}

func (h *hand) checkNamedFrame(ctx context.Context) error {
	if h.cmd.ObservedFrame == "" {
		return nil
	}
	since, err := h.clearView(ctx)
	if err == nil {
		err = h.checkFrame(ctx, h.cmd, since)
	}
	h.cmd.ObservedFrame = ""
	return err
}

// noteSent lifts the deadline, which is for the first touch alone.
func (h *hand) noteSent() {
	h.unproven, h.cmd.begun, h.cmd.startBy = true, true, time.Time{}
}

func (h *hand) Look(ctx context.Context) (procedure.Sight, error) {
	got, err := h.look(ctx, true)
	return got.Sight, err
}

// justRead reports whether this command has read the screen, and not moved the arm since.
func (h *hand) justRead() bool {
	last := h.lastRead
	return last.view != nil && last.view.Exposed.After(h.asked) && last.rested.Equal(h.arm.rested)
}

func (h *hand) Screen(ctx context.Context) (action.Screen, error) {
	if h.justRead() {
		return h.model.Screen, nil
	}
	got, err := h.look(ctx, false)
	return got.Screen, err
}

func (h *hand) Glimpse(ctx context.Context) (procedure.Sight, error) { return h.glimpse(ctx) }

func (h *hand) Reread(ctx context.Context) (procedure.Sight, error) {
	h.Reader.Forget()
	return h.Look(ctx)
}

func (h *hand) Sensed() bool { return h.Sensor }

func (h *hand) Vouch() {
	if h.unproven {
		h.felt, h.unproven = true, false
	}
}

func (h *hand) Touch(ctx context.Context, a action.Action) error { return h.touch(ctx, a, false) }

func (h *hand) Rouse(ctx context.Context, a action.Action) error {
	if err := h.touch(ctx, a, true); !errors.Is(err, procedure.ErrUnseen) {
		return err
	}
	h.evidence.Touch = action.TouchByCamera
	return nil
}

func (h *hand) touch(ctx context.Context, a action.Action, dark bool) error {
	t := h.cmd
	t.Action, t.dark = a, dark
	return h.judgeStep(ctx, t, h.attempt(ctx, t))
}

func (h *hand) judgeStep(ctx context.Context, t task, made attempt) error {
	if !made.report.Sent {
		return made.err
	}
	h.noteSent()
	outcome := h.judge(ctx, t, made)
	switch {
	case outcome.Status == action.Committed:
		h.evidence = *outcome.Evidence
		h.Vouch()
		return nil
	case !h.Sensor && made.report.Finished && !h.astray:
		h.evidence = action.Evidence{Touch: action.TouchByReading, Place: h.placeEvidence()}
		return errors.Join(outcome.Error, procedure.ErrUnseen)
	}
	h.felt = h.felt || outcome.Error.IsPartial()
	return outcome.Error
}

func (c *Controller) placeEvidence() string {
	if c.model.Marker == nil {
		return action.PlaceByBoard
	}
	return action.PlaceByCamera
}

// Press has only the screen for evidence, since nothing senses a button.
func (h *hand) Press(ctx context.Context, button string) error {
	before, err := h.look(ctx, false)
	if err == nil {
		err = h.beginInTime(h.cmd)
	}
	if err != nil {
		return err
	}
	sent, err := h.Pins.Press(ctx, gpio.Button(button), buttonPress)
	if sent {
		h.noteSent()
		h.evidence = action.Evidence{Touch: action.TouchByCamera, Place: action.PlaceByWire}
	}
	for until := time.Now().Add(h.Reaction); err == nil; {
		last := time.Now().After(until)
		var now reading
		if now, err = h.look(ctx, false); err == nil && now.frameID != before.frameID {
			h.Vouch()
			break
		} else if err == nil && last {
			return errors.Join(unknown("The button was pressed, but the screen was not seen to react.").Error, procedure.ErrUnseen)
		}
	}
	return err
}
