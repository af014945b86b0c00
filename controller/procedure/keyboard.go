package procedure

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/robothand/robothand/action"
)

const (
	// lookingShare is the part of an action's time that is kept for looking and mending.
	lookingShare = 0.15
	// samePlaceMM is how far apart two sightings of one key may be.
	samePlaceMM = 1
)

// pageOrder is the order in which a character is looked for.
var pageOrder = []action.KeyboardPage{action.NumberPad, action.LettersPage, action.SymbolsPage, action.MoreSymbolsPage}

// keyboard is the pages of one keyboard, as far as they have been seen.
type keyboard map[action.KeyboardPage]map[string][2]int

// labelOf names the key that types a character.
func labelOf(r rune) string {
	switch r {
	case ' ':
		return action.SpaceKey
	case '\n':
		return action.EnterKey
	}
	return string(unicode.ToLower(r))
}

// home is the page that has the space bar and the delete key.
func (k keyboard) home() action.KeyboardPage {
	if k[action.NumberPad] != nil {
		return action.NumberPad
	}
	return action.LettersPage
}

// pageOf prefers the page that is showing. Some keyboards leave their symbols
// after a space and some do not, so a space is always typed at home.
func (k keyboard) pageOf(label string, showing action.KeyboardPage) (action.KeyboardPage, bool) {
	order := append([]action.KeyboardPage{showing}, pageOrder...)
	if label == action.SpaceKey || label == action.EnterKey {
		order = []action.KeyboardPage{k.home()}
	}
	for _, page := range order {
		if _, has := k[page][label]; has {
			return page, true
		}
	}
	return "", false
}

// route lists the pages to turn through. The second page of symbols is reached only from the first.
func route(from, to action.KeyboardPage) []action.KeyboardPage {
	switch {
	case from == to:
		return nil
	case from == action.LettersPage && to == action.MoreSymbolsPage:
		return []action.KeyboardPage{action.SymbolsPage, to}
	}
	return []action.KeyboardPage{to}
}

// learn takes in a page. It forgets the others when this is not the keyboard that they belong to.
func (k *keyboard) learn(seen action.Keyboard, pxPerMM float64) {
	same := func(a, b [2]int) bool {
		return float64(max(a[0]-b[0], b[0]-a[0], a[1]-b[1], b[1]-a[1])) <= samePlaceMM*pxPerMM
	}
	if seen.Page == action.NumberPad || seen.Page == action.LettersPage && !maps.EqualFunc((*k)[seen.Page], seen.Keys, same) || *k == nil || k.home() == action.NumberPad {
		*k = keyboard{}
	}
	(*k)[seen.Page] = maps.Clone(seen.Keys)
}

func isLetter(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }

func (p *Phone) keysThatFit() int {
	return int(action.TypeWithin.Seconds() * (1 - lookingShare) / p.KeyTime.Seconds())
}

// checkText refuses text that has a character with no key, or that would take too long. pad is a number pad's keys.
func (p *Phone) checkText(text []rune, pad map[string][2]int) error {
	keys, onLetters := len(text), true
	for i, r := range text {
		_, has := pad[string(r)]
		if pad == nil {
			has = isLetter(r) || strings.ContainsRune("0123456789 \n"+p.Profile.Symbols, r)
		}
		if !has {
			return noKey(i)
		}
		// A capital takes shift, and most symbols a turn of the page.
		plain := pad != nil || isLetter(r) || slices.Contains([]rune(" \n.,"), r)
		if unicode.IsUpper(r) {
			keys++
		}
		if plain != onLetters {
			keys++
		}
		onLetters = plain
	}
	if keys > p.keysThatFit() {
		return action.Errorf(action.CapabilityUnsupported, "The text takes about %d keys, and this rig can press %d within the %v of one request; send it in parts.",
			keys, p.keysThatFit(), action.TypeWithin.Round(time.Second))
	}
	return nil
}

// noKey gives the character's place, since the text is secret.
func noKey(index int) *action.Error {
	return action.Errorf(action.CapabilityUnsupported, "The keyboard has no key for character %d of the text.", index+1).With("position", index+1)
}
