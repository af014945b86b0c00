package procedure

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// lookalikes gives each character the one that stands for all that a camera cannot tell it from.
var lookalikes = strings.NewReplacer(
	"I", "l", "1", "l", "|", "l", "0", "o", "O", "o", "C", "c", "S", "s", "U", "u", "V", "v", "W", "w", "X", "x", "Z", "z", "K", "k", "P", "p",
	"’", "'", "‘", "'", "`", "'", "“", `"`, "”", `"`, "—", "-", "–", "-", "\n", " ",
)

func fold(text string) []rune { return []rune(lookalikes.Replace(text)) }

var (
	plainWord = regexp.MustCompile(`^["(]?[A-Za-z][a-z']*[.,!?;:")]*$`)
	// wordLike is what a correction can read as, once folded.
	wordLike = regexp.MustCompile(`^[A-Za-z' -]+$`)
	number   = regexp.MustCompile(`^[0-9+][0-9./-]{2,}[.,]?$`)
	address  = regexp.MustCompile(`^[a-z0-9][a-z0-9:/_+-]*[@.][a-z0-9@.:/_+-]{4,}[.,]?$`)
	code     = regexp.MustCompile(`^[a-z0-9][a-z0-9@.:/_+-]{2,}[a-z0-9][.,]?$`)
)

// isWrong says whether a different reading is more likely the phone's doing than
// the camera's. With every key sensed, only a keyboard can have changed a word, and into another word.
func isWrong(word, as string, sensed bool) bool {
	switch letters := legible([]rune(word)); {
	case bare(as) == bare(word):
		return false
	case !plainWord.MatchString(word):
		return number.MatchString(word) || address.MatchString(word) || !sensed && code.MatchString(word)
	case as == "":
		return letters >= leastLegible // a lone letter or two is too small to be read every time
	case letters == 1 && legible([]rune(as)) != 1:
		return false
	}
	return !sensed || wordLike.MatchString(bare(as))
}

const (
	// mostPrefix is how many characters a correction may put in front of a word.
	mostPrefix = 3
	// contextLen is how much earlier text is laid over a reading with the new.
	contextLen = 40
)

// misreading is a word of the text that the screen shows otherwise.
type misreading struct {
	start, end int
	as         string
}

// The costs of an alignment. A space is dearest to lose, so that a longer word is not taken for a lost space.
const (
	editCost, lostSpaceCost = 2, 3
	// These are for a place that is far from the reading's ends: a field often holds nothing else.
	mostLeadingCost, mostTrailingCost = 6, 10
)

// alignment lays a text over the part of a reading that is most like it.
// It gives each character of the text its place in the reading, or -1.
type alignment []int

// align lets the first scrolled characters be missing from the reading's start.
func align(text, reading []rune, scrolled int) alignment {
	cost := make([][]int, len(text)+1)
	cost[0] = make([]int, len(reading)+1)
	for j := range cost[0] {
		cost[0][j] = min(editCost*max(0, j-1), mostLeadingCost)
	}
	lost := func(i int) int { return map[bool]int{true: lostSpaceCost, false: editCost}[text[i] == ' '] }
	swapped := func(i, j int) int {
		switch {
		case text[i] == reading[j]:
			return 0
		case text[i] == ' ' || reading[j] == ' ':
			return lostSpaceCost + editCost + 1 // never, so that words are laid over words
		}
		return editCost
	}
	for i := range text {
		row, losing := make([]int, len(reading)+1), lost(i)
		if i >= scrolled {
			row[0] = cost[i][0] + losing
		}
		for j := range reading {
			row[j+1] = min(cost[i][j]+swapped(i, j), cost[i][j+1]+losing, row[j]+editCost)
		}
		cost[i+1] = row
	}
	a, last, j := alignment(slices.Repeat([]int{-1}, len(text))), slices.Clone(cost[len(text)]), len(reading)
	// The spaces at the reading's ends are padding.
	for k := range last {
		last[k] += min(editCost*max(0, len(reading)-1-k), mostTrailingCost)
	}
	for least := slices.Min(last); last[j] != least; {
		j--
	}
	for i := len(text); i > 0 && j > 0; {
		switch {
		case cost[i][j] == cost[i-1][j-1]+swapped(i-1, j-1):
			i, j = i-1, j-1
			a[i] = j
		case cost[i][j] == cost[i-1][j]+lost(i-1):
			i--
		default:
			j--
		}
	}
	return a
}

// span is the part of the reading that stands for the word from start to end: all between the spaces around it.
func (a alignment) span(start, end int) (from, to int) {
	placed := slices.DeleteFunc(slices.Clone(a[start:end]), func(j int) bool { return j < 0 })
	if len(placed) == 0 {
		return 0, 0
	}
	from, to = placed[0], placed[len(placed)-1]+1
	if start > 0 && a[start-1] >= 0 {
		from = a[start-1] + 1
	}
	// A correction can lengthen the first word at its front, where the alignment is free.
	if start == 0 && from <= 1+mostPrefix {
		from = 1
	}
	if end < len(a) && a[end] >= 0 {
		to = a[end]
	}
	return from, to
}

// proofread compares typed[from:] with a reading of the field. It lists the
// words that differ, and says how much of the text is there at all.
func proofread(typed []rune, from int, reading string, sensed bool) (wrong []misreading, share float64) {
	// What comes before keeps a repeated word from being found in the wrong place.
	skipped := max(0, from-contextLen)
	typed, from = typed[skipped:], from-skipped
	text := fold(string(typed))
	raw := []rune(" " + strings.Join(strings.Fields(reading), " ") + " ")
	read := fold(string(raw))
	a := align(text, read, from)
	for i := from; i < len(text); i++ {
		if a[i] >= 0 && read[a[i]] == text[i] {
			share += 1 / float64(len(text)-from)
		}
	}
	for start, end := from, 0; start < len(text); start = end + 1 {
		end = start + slices.Index(append(slices.Clip(text[start:]), ' '), ' ')
		word := string(typed[start:end])
		lo, hi := a.span(start, end)
		as := strings.TrimSpace(string(raw[lo:hi]))
		if isWrong(word, as, sensed) {
			wrong = append(wrong, misreading{skipped + start, skipped + end, as})
		}
	}
	return wrong, share
}

// bare leaves out the marks that a reading most often loses or gains, and the spaces that a field puts into a number.
func bare(word string) string {
	if !strings.ContainsFunc(word, unicode.IsLetter) {
		word = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "", "/", "").Replace(word)
	}
	return strings.ReplaceAll(strings.Trim(string(fold(word)), `.,!?;:"()`), "rn", "m")
}
