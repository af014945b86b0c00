package grbl

import (
	"math"
	"strconv"
	"strings"
)

// code is a G or M command in its shortest spelling.
type code string

const (
	rapidMove   code = "G0"
	feedMove    code = "G1"
	noMove      code = "G80"
	inches      code = "G20"
	relative    code = "G91"
	inverseTime code = "G93"
	spindleCW   code = "M3"
	spindleCCW  code = "M4"
	spindleOff  code = "M5"
	coolantOn   code = "M8"
)

// group is a set of commands of which a line may hold one.
type group int

const (
	groupOnce group = iota
	groupMotion
	groupPlane
	groupDistance
	groupArcDistance
	groupFeedMode
	groupUnits
	groupCutter
	groupToolLength
	groupSystem
	groupPath
	groupFlow
	groupSpindle
	groupCoolant
	groups
)

var groupOf = func() map[code]group {
	table := map[code]group{}
	for g, members := range [groups]string{
		groupOnce:        "G4 G10 G28 G28.1 G30 G30.1 G53 G92 G92.1",
		groupMotion:      "G0 G1 G38.2 G38.3 G38.4 G38.5 G80",
		groupPlane:       "G17 G18 G19",
		groupDistance:    "G90 G91",
		groupArcDistance: "G91.1",
		groupFeedMode:    "G93 G94",
		groupUnits:       "G20 G21",
		groupCutter:      "G40",
		groupToolLength:  "G49",
		groupSystem:      "G54 G55 G56 G57 G58 G59",
		groupPath:        "G61",
		groupFlow:        "M0 M1 M2 M30",
		groupSpindle:     "M3 M4 M5",
		groupCoolant:     "M8 M9",
	} {
		for member := range strings.FieldsSeq(members) {
			table[code(member)] = group(g)
		}
	}
	return table
}()

const axisLetters = "XYZ"

// words are one line of G-code, split up.
type words struct {
	codes  [groups]code
	values map[rune]float64
	// claim is the command, if any, that takes the axis words.
	claim code
}

func splitWords(line string) (words, result) {
	w := words{values: map[rune]float64{}}
	for line != "" {
		letter := rune(line[0])
		if letter < 'A' || letter > 'Z' {
			return w, errNoLetter
		}
		value, rest, found := cutNumber(line[1:])
		if !found {
			return w, errBadNumber
		}
		add := w.addValue
		if letter == 'G' || letter == 'M' {
			add = w.addCode
		}
		if r := add(letter, value); r != ok {
			return w, r
		}
		line = rest
	}
	return w, ok
}

func (w *words) addCode(letter rune, value float64) result {
	spell := func(v float64) code { return code(string(letter) + strconv.FormatFloat(v, 'f', -1, 64)) }
	value = math.Round(value*100) / 100
	name := spell(value)
	g, known := groupOf[name]
	if !known {
		if _, wholeKnown := groupOf[spell(math.Trunc(value))]; wholeKnown {
			return errNotInteger
		}
		return errUnsupported
	}
	if g == groupMotion && name != noMove || g == groupToolLength ||
		name == "G10" || name == "G28" || name == "G30" || name == "G92" {
		if w.claim != "" {
			return errAxesContested
		}
		w.claim = name
	}
	if w.codes[g] != "" {
		return errSameGroup
	}
	w.codes[g] = name
	return ok
}

func (w *words) addValue(letter rune, value float64) result {
	if !strings.ContainsRune("FIJKLNPRSTXYZ", letter) {
		return errUnsupported
	}
	if _, repeated := w.values[letter]; repeated {
		return errRepeatedWord
	}
	if value < 0 && strings.ContainsRune("FNPST", letter) {
		return errNegative
	}
	w.values[letter] = value
	return ok
}

// take uses a word up. One that nothing takes is an error.
func (w *words) take(letter rune) (float64, bool) {
	value, given := w.values[letter]
	delete(w.values, letter)
	return value, given
}

// cutNumber reads a leading decimal with an Uno's rounding, which is visible:
// G4 P0.650 comes out a hair above 0.65, and so dwells for 700 ms.
func cutNumber(s string) (value float64, rest string, found bool) {
	rest, negative := strings.CutPrefix(s, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	whole, rest := cutDigits(rest)
	fraction := ""
	if after, point := strings.CutPrefix(rest, "."); point {
		fraction, rest = cutDigits(after)
	}
	const significant = 8
	fraction = fraction[:min(len(fraction), max(0, significant-len(whole)))]
	digits, err := strconv.ParseFloat(whole+fraction, 32)
	if err != nil {
		return 0, s, false
	}
	scaled := float32(digits)
	for range len(fraction) / 2 {
		scaled *= 0.01
	}
	if len(fraction)%2 == 1 {
		scaled *= 0.1
	}
	if negative {
		scaled = -scaled
	}
	return float64(scaled), rest, true
}

func cutDigits(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return s[:len(s)-len(rest)], rest
}
