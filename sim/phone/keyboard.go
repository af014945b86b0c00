package phone

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// Two spaces within doubleSpaceMs make a full stop.
	doubleSpaceMs = 1100
	// A held delete key repeats every repeatMs.
	repeatMs = 50
)

var (
	sentenceStart = regexp.MustCompile(`(^|\n|[.!?] +)$`)
	lastWord      = regexp.MustCompile(`[^\s]*$`)
	wordAndSpace  = regexp.MustCompile(`[\pL\d] $`)

	corrections = map[string]string{
		"teh": "the", "adn": "and", "i": "I", "im": "I'm", "dont": "don't", "cant": "can't", "wont": "won't", "thier": "their",
		"recieve": "receive", "alot": "a lot", "wifi": "WiFi", "mugg": "mug", "lmap": "lamp", "robothand": "robot hand",
		"grbl": "grill", "kanban": "Kansas", "thx": "the", "colour": "color", "tyre": "type", "nginx": "engine",
	}
)

// input is the text of one field, on each side of its caret.
type input struct{ before, after string }

func (in input) text() string { return in.before + in.after }

// keyboard is the input method's state.
type keyboard struct {
	keyFace
	// undo is the text before the caret as it was typed, while a correction can be taken back.
	undo string
	// kept is the text before the caret whose last word is not to be corrected again.
	kept    string
	lastKey string
	lastMs  float64
}

// attach shows the keyboard that suits a field.
func (k *keyboard) attach(kind fieldKind, in input) {
	*k = keyboard{keyFace: keyFace{layout: k.layout, page: letterPage, comma: ","}}
	switch kind {
	case numberField:
		k.page = numberPage
	case emailField:
		k.comma = "@"
	case addressField:
		k.comma = "/"
	default:
	}
	k.autoShift(kind, in)
}

func (k *keyboard) autoShift(kind fieldKind, in input) {
	k.shifted = k.lock || kind.prose() && sentenceStart.MatchString(in.before)
}

// press applies a key to the field, and reports whether that was its action key.
func (k *keyboard) press(label string, t Touch, kind fieldKind, in *input) (acted bool) {
	repeated, gapMs, undo := label == k.lastKey, t.BoardMs-k.lastMs, k.undo
	if k.lastKey, k.lastMs = label, t.BoardMs; label != symbolsKey && label != moreKey && label != lettersKey {
		k.undo = ""
	}
	switch label {
	case shiftKey:
		k.lock = repeated && gapMs < mostGapMs && !k.lock
		k.shifted = k.lock || !k.shifted
		return false
	case symbolsKey:
		k.page = symbolPage
	case moreKey:
		k.page = morePage
	case lettersKey:
		k.page = letterPage
	case "", emojiKey:
	case deleteKey:
		k.erase(in, undo, t)
	case enterKey:
		if k.correct(kind, in); kind != noteField {
			return true
		}
		in.before += "\n"
	default:
		if label == " " && repeated && gapMs < doubleSpaceMs && kind.prose() && wordAndSpace.MatchString(in.before) {
			in.before = strings.TrimSuffix(in.before, " ") + "."
		} else if strings.Contains(" .,!?;:", label) {
			k.correct(kind, in)
		}
		in.before += label
		if (label == " " || label == "'") && k.page != numberPage {
			k.page = letterPage
		}
	}
	k.autoShift(kind, *in)
	return false
}

func (k *keyboard) erase(in *input, undo string, t Touch) {
	if undo != "" && t.Brief() {
		in.before, k.kept = undo, undo
		return
	}
	for range 1 + max(0, int(t.DurationMs-milliseconds(LongPressAfter))/repeatMs) {
		_, size := utf8.DecodeLastRuneInString(in.before)
		in.before = in.before[:len(in.before)-size]
	}
	if !strings.HasPrefix(in.before, k.kept) {
		k.kept = ""
	}
}

// correct replaces the word that has just ended.
func (k *keyboard) correct(kind fieldKind, in *input) {
	word := lastWord.FindString(in.before)
	if better := correction(word); kind.prose() && better != word && in.before != k.kept {
		k.undo, in.before = in.before, strings.TrimSuffix(in.before, word)+better
	}
}

func correction(word string) string {
	better, known := corrections[strings.ToLower(word)]
	switch {
	case !known:
		return word
	case word[0] < 'a':
		return strings.ToUpper(better[:1]) + better[1:]
	}
	return better
}

// suggestions are the three words above the keys. The middle one is what a space would leave.
func suggestions(in input) [3]string {
	word := lastWord.FindString(in.before)
	switch better := correction(word); {
	case word == "":
		return [3]string{"I", "the", "and"}
	case len(word) > 12:
		return [3]string{}
	case better != word:
		return [3]string{word, better, better + "s"}
	}
	return [3]string{word + "s", word, word + "ing"}
}
