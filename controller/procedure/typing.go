package procedure

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/robothand/robothand/action"
)

const (
	// A field is read back after shortRun characters, which any field has room
	// for, and after as many as longRun once it has been seen to show more.
	shortRun, longRun = 28, 100
	// twoSpacesApart keeps a keyboard from making a full stop of them.
	twoSpacesApart = 1200 * time.Millisecond
)

// typist brings a field to hold a text: it types a run, reads it back, and mends it.
type typist struct {
	fingers
	// before is the screen with none of the text on it.
	before Sight
	text   []rune
	// typed counts the characters that have been typed, and checked those that have been read back.
	typed, checked int
	run            int
	// seen is the evidence of the last reading, or empty when there was too little to read.
	seen string
	// words are those that have read wrongly, by their start.
	words map[int]*troubledWord
}

func (p *Phone) typeText(ctx context.Context, h Hand, a action.Action) (seen string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, action.TypeWithin, action.Errorf(action.ProviderTimeout, "The typing did not end within %v.", action.TypeWithin))
	defer cancel()
	t := &typist{fingers: fingers{Phone: p, hand: h}, text: []rune(strings.ReplaceAll(string(a.Text), "\r\n", "\n")), run: shortRun, words: map[int]*troubledWord{}}
	if err = t.begin(ctx); err == nil && a.Clear {
		err = t.clear(ctx)
	}
	if err == nil {
		err = t.write(ctx, a.Submit)
	}
	if err == nil && a.Submit {
		err = t.submit(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(context.Cause(ctx), err)
	}
	return t.seen, err
}

// begin makes every refusal that needs no touch, and then learns the keyboard.
func (t *typist) begin(ctx context.Context) error {
	if err := t.checkText(t.text, nil); err != nil {
		return err
	}
	sight, err := awaitKeyboard(ctx, t.hand)
	if err != nil {
		return err
	}
	if sight.Keyboard.Page == action.NumberPad {
		if err := t.checkText(t.text, sight.Keyboard.Keys); err != nil {
			return err
		}
	}
	if sight.Keyboard.Page != action.LettersPage {
		t.keyboard = nil // its letters are what tells one keyboard from another
	}
	t.keyboard.learn(sight.Keyboard, t.PxPerMM)
	t.take(sight)
	return t.survey(ctx, t.text)
}

func (t *typist) write(ctx context.Context, submit bool) error {
	if t.shifted == nil || t.sight.Keyboard.Page != t.keyboard.home() {
		if err := t.lookAtHome(ctx); err != nil {
			return err
		}
	}
	t.before, t.habits = t.sight, map[place]bool{inWord: false}
	// A field that capitalises each word starts with a capital, and is for a name.
	if !*t.shifted || len(t.text) > longRun {
		t.habits[afterWord] = false
	}
	if err := t.catchUp(ctx); err != nil || !submit || len(t.text) == 0 || !isLetter(t.text[len(t.text)-1]) || !suggests(t.sight) {
		return err
	}
	// Enter would have the last word corrected unseen. A space has that happen while it can be mended.
	t.text = append(t.text, ' ')
	if err := t.catchUp(ctx); err != nil {
		return err
	}
	return t.erase(ctx, 1)
}

func (t *typist) lookAtHome(ctx context.Context) error {
	// After an apostrophe the look must come first, and may find the keyboard at home.
	unsure := t.page == ""
	if err := t.turnTo(ctx, t.keyboard.home()); err != nil || unsure && len(t.queued) == 0 {
		return err
	}
	return t.look(ctx)
}

// catchUp types and checks until the field holds the whole text.
func (t *typist) catchUp(ctx context.Context) error {
	for t.checked < len(t.text) {
		if err := t.typeRun(ctx); err != nil {
			return err
		}
		if err := t.lookAtHome(ctx); err != nil {
			return err
		}
		if t.typed > 0 {
			t.noteHabit()
		}
		if err := t.check(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *typist) noteHabit() {
	at := placeAfter(t.text[:t.typed])
	if at == afterWord || at == afterSentence || at == inWord && t.typed < len(t.text) && *t.shifted {
		t.habits[at] = *t.shifted
	}
	if at == afterSentence && !*t.shifted {
		t.habits[unusual] = false
	}
}

// typeRun types up to where a look is due.
func (t *typist) typeRun(ctx context.Context) error {
	for start := t.typed; t.typed < len(t.text); {
		r := t.text[t.typed]
		if t.typed > start && (t.typed-t.checked >= t.run || r == '\n' || t.text[t.typed-1] == '\n' || t.isTroubled(t.typed)) || !t.knowsShiftFor(r) {
			break
		}
		if r == ' ' && t.typed > 0 && t.text[t.typed-1] == ' ' {
			if err := errors.Join(t.flush(ctx), sleep(ctx, twoSpacesApart)); err != nil {
				return err
			}
		}
		t.typed++
		if err := t.typeLast(ctx, t.text[:t.typed]); err != nil {
			return err
		}
	}
	return nil
}

func (t *typist) submit(ctx context.Context) error {
	var err error
	if len(t.queued) > 0 {
		err = t.look(ctx)
	}
	if err == nil {
		err = pressShown(ctx, t.hand, t.sight, action.EnterKey)
	}
	if err != nil && len(t.text) > 0 {
		return Halfway{err, "The text was typed and read back, but Enter was not confirmed. Do not type it again: observe, and send a key action for enter if the screen has not moved on."}
	}
	return err
}

// Halfway is an error that says how far its action got.
type Halfway struct {
	Err  error
	Next string
}

func (h Halfway) Error() string { return h.Err.Error() }
func (h Halfway) Unwrap() error { return h.Err }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func legible(text []rune) int {
	return len(slices.DeleteFunc(slices.Clone(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}
