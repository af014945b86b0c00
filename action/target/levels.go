package target

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/robothand/robothand/action"
)

// matching lists what the first level that finds anything finds, in reading
// order. If some of those are clickable, it lists only them.
func matching(t action.Target, elements []action.Element) []action.Element {
	for _, level := range levels(t, elements) {
		var all, clickable []action.Element
		for i, e := range elements {
			if !level(i) {
				continue
			}
			if all = append(all, e); e.Is(action.Clickable) {
				clickable = append(clickable, e)
			}
		}
		if len(clickable) > 0 {
			return clickable
		}
		if len(all) > 0 {
			return all
		}
	}
	return nil
}

// levels are the tests of an element, by its index, from the strictest down.
func levels(t action.Target, elements []action.Element) []func(int) bool {
	if t.ID != "" {
		return []func(int) bool{func(i int) bool { return hasID(elements[i], t.ID) }}
	}
	// Some editors save an accent apart from its letter, and text that is read has them joined.
	wanted := norm.NFC.String(t.Text + t.Desc)
	named := func(test func(name string) bool) func(int) bool {
		return func(i int) bool {
			e := elements[i]
			return e.Desc != nil && test(*e.Desc) || t.Desc == "" && e.Text != nil && test(*e.Text)
		}
	}
	lower, bare := strings.ToLower(wanted), strings.Join(words(wanted), "")
	tests := []func(int) bool{
		named(func(name string) bool { return name == wanted }),
		named(func(name string) bool { return strings.EqualFold(name, wanted) }),
		named(func(name string) bool { return strings.Contains(strings.ToLower(name), lower) }),
	}
	if bare == "" {
		return tests
	}
	// The last level forgives what a camera gets wrong most: spaces, punctuation and where lines break.
	return append(tests,
		named(func(name string) bool { return strings.Join(words(name), "") == bare }),
		func(i int) bool {
			return named(func(name string) bool { return spells(bare, words(name), wrapped(elements, i)) })(i)
		})
}

// hasID takes an icon's name for the id of an element that has none.
func hasID(e action.Element, id string) bool {
	if e.ID != nil {
		return *e.ID == id || action.ShortID(*e.ID) == id
	}
	return e.Desc != nil && *e.Desc == action.ShortID(id)
}

// wordPattern keeps a separator between digits, so that 1.00 is never 100.
var wordPattern = regexp.MustCompile(`(?:\pN+[.,])+\pN+|[\pL\pM\p{Sc}]+|\pN+`)

// words are the runs of letters and the numbers in a text, in lower case.
func words(text string) []string {
	return wordPattern.FindAllString(strings.ReplaceAll(strings.ToLower(text), ",", "."), -1)
}

// spells reports whether whole words, from one of a line's on, join up to bare.
// Part of a word is not enough: with no spaces, "Top ayes" contains "pay".
func spells(bare string, line, following []string) bool {
	for start := range line {
		rest, ok := bare, true
		for _, word := range slices.Concat(line[start:], following) {
			if rest, ok = strings.CutPrefix(rest, word); !ok || rest == "" {
				break
			}
		}
		if ok && rest == "" {
			return true
		}
	}
	return false
}

// wrapped lists the words of the lines that go on from a line of text, as a paragraph's do.
func wrapped(elements []action.Element, i int) (following []string) {
	if elements[i].Type != action.TypeTextView {
		return nil
	}
	above := box(elements[i])
	for _, e := range elements[i+1:] {
		b := box(e)
		under := b.Min.Y > above.Min.Y+above.Dy()/2 && b.Min.Y < above.Max.Y+max(above.Dy(), b.Dy()) && b.Min.X < above.Max.X && above.Min.X < b.Max.X
		if under && e.Type == action.TypeTextView && e.Text != nil {
			following, above = append(following, words(*e.Text)...), b
		}
	}
	return following
}
