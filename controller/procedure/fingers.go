package procedure

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"unicode"

	"github.com/robothand/robothand/action"
)

// fingers press a keyboard's keys, and keep track of its page and its shift key.
type fingers struct {
	*Phone
	hand Hand
	// sight is the last look, and queued the keys that are to follow it.
	sight  Sight
	queued []action.Point
	// page is empty, and shifted nil, when only a look can tell.
	page    action.KeyboardPage
	shifted *bool
	// habits holds, for each kind of place in a text, whether the keyboard has been seen to shift there.
	habits map[place]bool
	// afterApostrophe is the page that follows one, once that has been seen.
	afterApostrophe action.KeyboardPage
}

// place is a kind of position in a text, at which a keyboard always shifts or never does.
type place int

const (
	inWord place = iota
	afterWord
	afterSentence
	// unusual places differ between keyboards, and are looked at each time.
	unusual
)

var (
	plainSentenceEnd = regexp.MustCompile(`(^|[ \n])[A-Za-z]{2,}[.!?] $`)
	maybeSentenceEnd = regexp.MustCompile(`(^|[.!?]["')\]]* |\n)["'(\[ ]*$`)
)

func placeAfter(typed []rune) place {
	switch tail := string(typed[max(0, len(typed)-40):]); {
	case plainSentenceEnd.MatchString(tail):
		return afterSentence
	case maybeSentenceEnd.MatchString(tail):
		return unusual
	case typed[len(typed)-1] == ' ':
		return afterWord
	}
	return inWord
}

// take notes the keyboard's state from a sight.
func (f *fingers) take(sight Sight) {
	if f.page == "" && f.habits != nil {
		f.afterApostrophe = sight.Keyboard.Page
	}
	f.sight, f.page = sight, sight.Keyboard.Page
	f.shifted = new(sight.Keyboard.Shifted != nil && *sight.Keyboard.Shifted)
	if f.keyboard[f.page] == nil {
		f.keyboard.learn(sight.Keyboard, f.PxPerMM)
	}
	maps.Copy(f.keyboard[f.page], sight.Keyboard.Keys)
}

// look presses what is queued, and then sees where that has left the keyboard.
func (f *fingers) look(ctx context.Context) error {
	if err := f.flush(ctx); err != nil {
		return err
	}
	sight, err := lookLit(ctx, f.hand)
	for tries := 0; err == nil && !sight.Keyboard.Visible; tries++ {
		if tries == rereadings {
			f.keyboard = nil
			return action.Errorf(action.NoFocusedField, "The keyboard has gone, or shows a page that the rig does not know.")
		}
		sight, err = f.hand.Reread(ctx)
	}
	if err == nil {
		f.take(sight)
	}
	return err
}

func (f *fingers) flush(ctx context.Context) error {
	keys := f.queued
	if f.queued = nil; len(keys) == 0 {
		return nil
	}
	return f.hand.Strike(ctx, keys)
}

func (f *fingers) press(label string) error {
	at, has := f.keyboard[f.page][label]
	if !has {
		f.keyboard = nil
		return action.Errorf(action.ProviderError, "The rig cannot make out a key that it needs on the keyboard's page of %s.", f.page)
	}
	f.queued = append(f.queued, pointAt(at))
	return nil
}

// turnTo looks at each page that it has not seen before.
func (f *fingers) turnTo(ctx context.Context, to action.KeyboardPage) error {
	if f.page == "" {
		if err := f.look(ctx); err != nil {
			return err
		}
	}
	for _, page := range route(f.page, to) {
		if err := f.press(string(page)); err != nil {
			return err
		}
		if f.page = page; f.keyboard[page] != nil {
			continue
		}
		if err := f.look(ctx); err != nil {
			return err
		}
		if f.page != page {
			return action.Errorf(action.ProviderError, "The keyboard did not turn to its page of %s.", page)
		}
	}
	return nil
}

// survey sees every page that the text needs, before any of it is typed.
func (f *fingers) survey(ctx context.Context, text []rune) error {
	missing := func() int {
		return slices.IndexFunc(text, func(r rune) bool { _, has := f.keyboard.pageOf(labelOf(r), f.page); return !has })
	}
	if f.page != action.NumberPad {
		for _, page := range pageOrder[1:] {
			if page == action.LettersPage || missing() >= 0 && f.keyboard[page] == nil {
				if err := f.turnTo(ctx, page); err != nil {
					return err
				}
			}
		}
	}
	if i := missing(); i >= 0 {
		maps.DeleteFunc(f.keyboard, func(page action.KeyboardPage, _ map[string][2]int) bool { return page != action.LettersPage })
		return noKey(i)
	}
	return nil
}

// knowsShiftFor reports whether the character can be typed without a look.
func (f *fingers) knowsShiftFor(r rune) bool { return f.shifted != nil || !isLetter(r) }

// typeLast queues the keys for the last character of typed.
func (f *fingers) typeLast(ctx context.Context, typed []rune) error {
	r := typed[len(typed)-1]
	page, _ := f.keyboard.pageOf(labelOf(r), f.page)
	if err := f.turnTo(ctx, page); err != nil {
		return err
	}
	if isLetter(r) && *f.shifted != unicode.IsUpper(r) {
		if err := f.press(action.ShiftKey); err != nil {
			return err
		}
	}
	if err := f.press(labelOf(r)); err != nil {
		return err
	}
	// Some keyboards go back to their letters after an apostrophe.
	if r == '\'' && page != action.LettersPage {
		f.page = f.afterApostrophe
	}
	if shifts, known := f.habits[placeAfter(typed)]; known {
		f.shifted = &shifts
	} else {
		f.shifted = nil
	}
	return nil
}

// erase queues presses of delete.
func (f *fingers) erase(ctx context.Context, count int) error {
	err := f.turnTo(ctx, f.keyboard.home())
	for ; count > 0 && err == nil; count-- {
		f.shifted, err = nil, f.press(action.DeleteKey)
	}
	return err
}
