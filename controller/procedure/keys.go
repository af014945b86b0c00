package procedure

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
)

// keyboardWithin is how long after a tap on a field its keyboard may take to appear.
const keyboardWithin = 700 * time.Millisecond

// keyboardKeys gives the label of each named key that an on-screen keyboard has.
var keyboardKeys = map[string]string{"enter": action.EnterKey, "search": action.EnterKey, "delete": action.DeleteKey, "space": action.SpaceKey}

func (p *Phone) pressKey(ctx context.Context, h Hand, name string) (seen string, err error) {
	switch {
	case slices.Contains(p.Buttons, name):
		return "", h.Press(ctx, name)
	case len(p.Profile.Keys[name]) > 0:
		return "", p.errand(h, "").follow(ctx, p.Profile.Keys[name])
	case len(name) == 1:
		return p.typeText(ctx, h, action.Action{Type: action.TypeText, Text: action.Secret(name)})
	}
	if tried, err := h.PressKnown(ctx, keyboardKeys[name]); tried {
		return "", err
	}
	sight, err := awaitKeyboard(ctx, h)
	if err != nil {
		return "", err
	}
	return "", pressShown(ctx, h, sight, keyboardKeys[name])
}

func awaitKeyboard(ctx context.Context, h Hand) (Sight, error) {
	look := func(ctx context.Context) (Sight, error) { return lookLit(ctx, h) }
	sight, shown, err := await(ctx, look, keyboardWithin, func(s Sight) bool { return s.Keyboard.Visible })
	if err == nil && !shown {
		err = action.Errorf(action.NoFocusedField, "The screen shows no keyboard that the rig knows.")
	}
	return sight, err
}

// pressShown presses one key. Its effect shows in the field, far from the touch,
// so with no sensor it is also proven by a change in what the screen says.
func pressShown(ctx context.Context, h Hand, before Sight, label string) error {
	at, shown := before.Keyboard.Keys[label]
	if !shown {
		return action.Errorf(action.CapabilityUnsupported, "This keyboard shows no %s key.", label)
	}
	unseen := h.Touch(ctx, tapAt(pointAt(at)))
	if !errors.Is(unseen, ErrUnseen) {
		return unseen
	}
	if after, err := h.Look(ctx); err != nil || !after.Lit || !differ(before, after) {
		return unseen
	}
	h.Vouch()
	return nil
}
