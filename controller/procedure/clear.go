package procedure

import (
	"context"
	"image"
	"time"

	"github.com/robothand/robothand/action"
)

const (
	// caretWithin outlasts the dark half of a caret's blink.
	caretWithin = 700 * time.Millisecond
	// blindErase is how many characters are deleted at a time from a field that cannot be made out.
	blindErase = 20
	// Delete is held down, rather than tapped, for more than holdFrom characters. It repeats about every repeatMs.
	holdFrom, repeatMs = 12, 50
	// besideMM is how far from text or an icon a tap stays.
	besideMM = 2
)

// clear deletes until that changes nothing, since a hint looks like text.
func (t *typist) clear(ctx context.Context) error {
	for t.seen = action.SeenText; ; t.hand.Vouch() {
		was, count := t.sight, blindErase
		field, found, err := t.focusedField(ctx)
		if err != nil {
			return err
		}
		if found {
			if count = len([]rune(textOf(field))) + field.PasswordLength; count == 0 && field.Text != nil {
				return nil
			}
			if err := t.caretToEnd(ctx, field); err != nil {
				return err
			}
		}
		if err := t.eraseAtLeast(ctx, count+2); err != nil || !differ(was, t.sight) {
			return err
		}
	}
}

func (t *typist) focusedField(ctx context.Context) (field action.Element, found bool, err error) {
	isFocused := func(s Sight) bool {
		field, found = first(s, func(e action.Element) bool { return e.Is(action.Focused) })
		return found
	}
	sight := t.sight
	if !isFocused(sight) {
		sight, _, err = await(ctx, t.hand.Glimpse, caretWithin, isFocused)
	}
	if found {
		field, _ = whole(sight, field, t.PxPerMM)
	}
	return field, found, err
}

// caretToEnd taps after the text: in an outlined field, short of where a button that sends or reveals may be.
func (t *typist) caretToEnd(ctx context.Context, field action.Element) error {
	box, beside := boxOf(field), int(besideMM*t.PxPerMM)
	at := image.Pt(box.Min.X+3*box.Dx()/4, box.Max.Y-min(box.Dy()/2, 2*beside))
	if isBare(field, t.PxPerMM) {
		at.X = min(box.Max.X+beside, t.sight.Screen.Width-2*beside)
	}
	if _, covered := first(t.sight, func(e action.Element) bool {
		return e.Type != action.TypeTextView && !e.Is(action.Editable) && at.In(boxOf(e).Inset(-beside))
	}); covered {
		return nil
	}
	t.queued = append(t.queued, pointAt([2]int{at.X, at.Y}))
	return t.look(ctx)
}

func (t *typist) eraseAtLeast(ctx context.Context, count int) error {
	var err error
	if at, has := t.sight.Keyboard.Keys[action.DeleteKey]; has && count > holdFrom {
		hold := tapAt(pointAt(at))
		hold.Type, hold.DurationMs = action.LongPress, new(min(500+repeatMs*count, 5000))
		err = unlessUnseen(t.hand.Touch(ctx, hold))
	} else {
		err = t.erase(ctx, count)
	}
	if err != nil {
		return err
	}
	return t.lookAtHome(ctx)
}
