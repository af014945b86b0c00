package procedure

import (
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/robothand/robothand/action"
)

const (
	// rereadings is how many fresh readings must all show a fault before it is believed.
	rereadings = 2
	// leastShare of a run must be read, or the text is not there at all.
	leastShare = 0.6
	// leastLegible is the fewest letters and digits that a reader is sure to find.
	leastLegible = 3
	// mostDots is about as many as a password field shows before it scrolls.
	mostDots = 20
	// longestWord bounds how far back a reading goes for the start of a word.
	longestWord = 14
	mostRetypes = 2
)

// troubledWord is a word that has read wrongly, and has been typed again.
type troubledWord struct {
	end     int
	retypes int
	// undone says that delete has been pressed to take its correction back.
	undone bool
	// quirks are how the word reads when it is right.
	quirks []string
}

// isTroubled holds at the end of a troubled word, and after the key that follows it: a correction comes between the two.
func (t *typist) isTroubled(at int) bool {
	for _, w := range t.words {
		if at == w.end || at == w.end+1 {
			return true
		}
	}
	return false
}

func mismatch(format string, args ...any) *action.Error {
	return action.Errorf(action.TextMismatch, format, args...)
}

// check reads back what has been typed since the last check, and mends it.
func (t *typist) check(ctx context.Context) error {
	if t.typed == t.checked {
		return nil
	}
	wrong, err := t.read()
	for i := 0; i < rereadings && (err != nil || len(wrong) > 0); i++ {
		sight, failed := t.hand.Reread(ctx)
		if failed != nil {
			return failed
		}
		if !sight.Keyboard.Visible {
			continue
		}
		t.take(sight)
		again, absent := t.read()
		switch {
		case err != nil:
			wrong, err = again, absent
		case absent == nil:
			wrong = slices.DeleteFunc(again, func(m misreading) bool {
				return !slices.ContainsFunc(wrong, func(earlier misreading) bool { return earlier.start == m.start })
			})
		}
	}
	if err != nil {
		return err
	}
	if t.seen != "" {
		t.hand.Vouch()
	}
	if len(wrong) > 0 {
		return t.mend(ctx, wrong)
	}
	t.checked = t.typed
	return nil
}

// read compares the last sight with the text. Its error means that there is nothing to mend by.
func (t *typist) read() (wrong []misreading, err error) {
	field := whatIsNew(t.before, t.sight, t.PxPerMM)
	if field.masked {
		if t.seen = action.SeenDots; field.dots != t.typed && (field.dots > t.typed || field.dots < mostDots || !t.hand.Sensed()) {
			return nil, mismatch("The field shows %d new dots for %d characters.", field.dots, t.typed)
		}
		return nil, nil
	}
	// The last word of the run before may only now have been corrected.
	from := t.checked
	for from > 0 && t.checked-from < longestWord && (from > t.checked-2 || !strings.ContainsRune(" \n", t.text[from-1])) {
		from--
	}
	// Old text stays in front of the new, where a hint would have gone.
	if rest, stays := strings.CutPrefix(field.text, field.held); stays && 2*len([]rune(rest)) > t.typed && !strings.HasPrefix(string(t.text), field.held) {
		field.text = rest
	}
	wrong, share := proofread(t.text[:t.typed], from, field.text, t.hand.Sensed())
	// A correction can leave little of a run that is one word.
	corrected := t.typed-from <= longestWord && field.text != "" && len(wrong) > 0 && suggests(t.sight)
	switch {
	case share < leastShare && legible(t.text[from:t.typed]) < leastLegible:
		t.seen = ""
		return nil, nil
	case share < leastShare && !corrected:
		return nil, mismatch("The field does not show what was typed, between characters %d and %d.", from+1, t.typed)
	}
	t.seen, t.run = action.SeenText, longRun
	if field.oneLine {
		t.run = max(shortRun, len([]rune(field.text))-longestWord/2)
	}
	return slices.DeleteFunc(wrong, func(m misreading) bool {
		// A word that has been passed, with the key that ends it, can no longer be corrected.
		w := t.words[m.start]
		return m.end+1 < t.checked || w != nil && slices.Contains(w.quirks, bare(m.as)) || m.start == from && from > 0 && !strings.ContainsRune(" \n", t.text[from-1])
	}), nil
}

func (t *typist) mend(ctx context.Context, wrong []misreading) error {
	m := wrong[0]
	if w := t.words[m.start]; w != nil && len(wrong) == 1 && !w.undone {
		word := string(t.text[m.start:m.end])
		switch t.typed {
		case w.end:
			// Nothing has had the chance to correct it, so this is how the camera reads it.
			if isQuirk(word, m.as, t.hand.Sensed()) {
				w.quirks, t.checked = append(w.quirks, bare(m.as)), t.typed
				return nil
			}
		case w.end + 1:
			// Keyboards take a correction back when delete is the very next key.
			w.undone, t.typed, t.checked = true, w.end, m.start
			if err := t.erase(ctx, 1); err != nil {
				return err
			}
			if err := t.look(ctx); err != nil {
				return err
			}
			return t.check(ctx)
		}
	}
	for _, m := range wrong {
		w := t.words[m.start]
		if w == nil {
			w = &troubledWord{}
			t.words[m.start] = w
		}
		if w.retypes++; w.retypes > mostRetypes {
			return mismatch("The phone keeps changing the word at character %d of the text.", m.start+1).With("position", m.start+1)
		}
		w.undone, w.end = false, m.start+len([]rune(strings.TrimRight(string(t.text[m.start:m.end]), `.,!?;:")`)))
	}
	return t.takeBack(ctx, wrong)
}

// isQuirk holds for a near reading. A lost last character may be a full field, and with no sensor any may be a lost key.
func isQuirk(word, as string, sensed bool) bool {
	word, as = bare(word), bare(as)
	lost, caret := len(word)-len(as), as == word+"l"
	return (lost == 0 || caret || sensed && lost == 1 && !strings.HasPrefix(word, as)) && levenshtein.ComputeDistance(word, as) <= 1+len(word)/4
}

// takeBack deletes to the start of the first wrong word, and never beyond it.
func (t *typist) takeBack(ctx context.Context, wrong []misreading) error {
	// A first delete might undo a correction, and spoil the count. After a letter it cannot.
	if t.keyboard.home() == action.LettersPage && !isLetter(t.text[t.typed-1]) {
		if err := t.press("x"); err != nil {
			return err
		}
		t.typed++
	}
	for _, m := range slices.Backward(wrong) {
		// The field holds either the word or what was read: delete the shorter, and look for the rest of the longer.
		shorter, longer := t.text[m.start:m.end], []rune(m.as)
		if len(shorter) > len(longer) {
			shorter, longer = longer, shorter
		}
		if err := t.erase(ctx, t.typed-m.end+len(shorter)); err != nil {
			return err
		}
		t.typed, t.checked = m.start, min(t.checked, m.start)
		if rest := longer[:len(longer)-len(shorter)]; len(rest) > 0 {
			if err := t.eraseIfShown(ctx, rest); err != nil {
				return err
			}
		}
	}
	return t.look(ctx)
}

// eraseIfShown has letters typed after the rest, so that even a lone character or a space can be read.
func (t *typist) eraseIfShown(ctx context.Context, rest []rune) error {
	const probe = "man"
	count := 0
	for ; t.keyboard.home() == action.LettersPage && count < len(probe); count++ {
		if err := t.press(probe[count : count+1]); err != nil {
			return err
		}
	}
	if err := t.look(ctx); err != nil {
		return err
	}
	field := whatIsNew(t.before, t.sight, t.PxPerMM)
	for i := 0; i < rereadings && !strings.Contains(strings.ToLower(field.text), probe[:count]); i++ {
		sight, err := t.hand.Reread(ctx)
		if err != nil {
			return err
		}
		field = whatIsNew(t.before, sight, t.PxPerMM)
	}
	reading := strings.TrimRight(bare(strings.ToLower(field.text)), "l ") // a caret can read as l
	ahead := string(t.text[max(0, t.typed-longestWord/2):t.typed])
	// What the field held before may end in the same way, and is not ours to delete.
	if ahead == "" && strings.HasPrefix(field.text, field.held) && strings.HasSuffix(field.held, string(rest)) {
		ahead = string(rest)
	}
	unlike := func(rest []rune) int {
		want := bare(strings.ToLower(ahead + string(rest) + probe[:count]))
		return levenshtein.ComputeDistance(want, reading[max(0, len(reading)-len(want)):])
	}
	if unlike(rest) <= unlike(nil) {
		count += len(rest)
	}
	return t.erase(ctx, count)
}
