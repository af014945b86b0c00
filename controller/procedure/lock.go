package procedure

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
)

const (
	wakeSteps   = "wake"
	pinPadSteps = "show_pin_pad"
	// screenWithin is how long a phone may take to light up, to show its PIN pad, or to take it away.
	screenWithin = 2 * time.Second
)

func (p *Phone) wake(ctx context.Context, h Hand) error {
	sight, err := h.Look(ctx)
	if err != nil || sight.Lit {
		return err
	}
	if slices.Contains(p.Buttons, powerButton) {
		err = unlessUnseen(h.Press(ctx, powerButton))
	} else {
		err = errand{Phone: p, hand: h, dark: true}.follow(ctx, p.Profile.Steps[wakeSteps])
	}
	if err != nil {
		return err
	}
	if _, lit, err := await(ctx, h.Glimpse, screenWithin, func(s Sight) bool { return s.Lit }); err != nil {
		return err
	} else if !lit {
		return action.Errorf(action.ProviderError, "The screen stayed dark. Turn on the phone's tap to wake, or wire gpio.power.")
	}
	h.Vouch()
	return nil
}

func (p *Phone) unlock(ctx context.Context, h Hand, pin action.Secret) error {
	if p.Latch.ID() != "" {
		err := action.Errorf(action.PINRejected, "An earlier PIN was not seen to unlock the phone, so no more are tried.")
		err.Next = action.NothingDone + err.Next
		return err
	}
	pad, err := p.showPINPad(ctx, h)
	if err != nil {
		return err
	}
	// Set before the first digit, so that a crash or a lost link counts as a rejection too.
	if err := p.Latch.Set(); err != nil {
		return err
	}
	if err := p.enterPIN(ctx, h, pad, pin); err != nil {
		return errors.Join(err, p.Latch.Set()) // again, in case it was cleared meanwhile
	}
	h.Vouch()
	return p.Latch.Clear(p.Latch.ID())
}

func says(sight Sight, words []string) bool {
	return slices.ContainsFunc(sight.Elements, func(e action.Element) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(textOf(e)), strings.ToLower(word)) })
	})
}

// isPINPad keeps a PIN out of a dialler, or of an app's number field.
func (p *Phone) isPINPad(sight Sight) bool {
	return sight.Keyboard.Page == action.NumberPad && says(sight, p.Profile.PINPadWords)
}

func (p *Phone) showPINPad(ctx context.Context, h Hand) (Sight, error) {
	if err := p.wake(ctx, h); err != nil {
		return Sight{}, err
	}
	sight, err := h.Look(ctx)
	if err != nil || p.isPINPad(sight) {
		return sight, err
	}
	if err := p.errand(h, "").follow(ctx, p.Profile.Steps[pinPadSteps]); err != nil {
		return sight, err
	}
	sight, shown, err := await(ctx, h.Look, screenWithin, p.isPINPad)
	if err == nil && !shown {
		err = action.Errorf(action.ProviderError, "No PIN pad appeared, so no PIN was entered. The phone may be unlocked already.")
	}
	return sight, err
}

func (p *Phone) enterPIN(ctx context.Context, h Hand, pad Sight, pin action.Secret) error {
	var keys []action.Point
	for _, digit := range string(pin) {
		keys = append(keys, pointAt(pad.Keyboard.Keys[string(digit)]))
	}
	if err := h.Strike(ctx, keys); err != nil {
		return err
	}
	// Some phones need no Enter, and its place is then on the unlocked screen: so look first.
	sight, err := h.Look(ctx)
	if enter, has := sight.Keyboard.Keys[action.EnterKey]; err == nil && has && p.isPINPad(sight) {
		err = h.Strike(ctx, []action.Point{pointAt(enter)})
	}
	if err != nil {
		return err
	}
	sight, gone, err := await(ctx, h.Look, screenWithin, func(s Sight) bool {
		return s.Lit && s.Keyboard.Page != action.NumberPad && !says(s, p.Profile.PINPadWords)
	})
	switch rejected := says(sight, p.Profile.PINRejectedWords); {
	case err != nil:
		return err
	case rejected:
		h.Vouch()
	case gone:
		return nil
	}
	return action.Errorf(action.PINRejected, "The PIN was entered, and the phone is still locked.")
}
