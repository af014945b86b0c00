package read

import (
	"image"
	"slices"
	"unicode"
)

const (
	// sampleLines and sampleHeights bound what is read to judge one turn: so many
	// lines, each for so many times its height.
	sampleLines, sampleHeights = 6, 9
	// enoughLetters, read with confidence, make a turn believable.
	enoughLetters = 8
)

// Orientation says how far the user interface in a picture is turned, in quarter
// turns clockwise: at 1, the top of its text faces the picture's right side.
// hint, the last known turn, is tried first. It is also the answer, with sure
// false, when the picture is invalid or has too little text.
func (r *Reader) Orientation(picture Picture, hint int) (quarterTurns int, sure bool) {
	hint &= 3
	grey, err := picture.grey()
	if err != nil {
		return hint, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	best, most, second := hint, 0, 0
	for _, offset := range [...]int{0, 1, 3, 2} {
		turn := (hint + offset) & 3
		good, all := r.legibility(newPage(turned(grey, -turn)))
		// Text that is sideways or upside down reads as a few short words at best.
		if good >= 3*enoughLetters && 3*good >= all {
			return turn, true
		}
		if good > most {
			best, most, second = turn, good, most
		} else {
			second = max(second, good)
		}
	}
	if most < enoughLetters || most < 3*second {
		return hint, false
	}
	return best, true
}

// legibility reads a sample of a page, and counts the letters of the words that
// it is sure of, and all characters. Digits say nothing: 6, 8, 9 and 0 read both ways up.
func (r *Reader) legibility(p *page) (good, all int) {
	lines := where(findLines(p.blobs), func(l group) bool { return l.box.Dy() >= 12 && l.box.Dx() >= 2*l.box.Dy() && len(l.blobs) > 1 })
	promise := func(l group) int { return min(len(l.blobs), 12) * min(l.box.Dy(), 30) * min(l.contrast(), 100) }
	slices.SortStableFunc(lines, func(a, b group) int { return promise(b) - promise(a) })
	sample, err := r.engines.read(min(len(lines), sampleLines), func(i int) *image.Gray {
		line := lines[i]
		line.box.Max.X = min(line.box.Max.X, line.box.Min.X+sampleHeights*line.box.Dy())
		return p.strip(line)
	})
	if err != nil {
		return 0, 0
	}
	for _, w := range slices.Concat(sample...) {
		characters := []rune(w.text)
		all += len(characters)
		if letters := len(where(characters, unicode.IsLetter)); letters >= 3 && w.confidence >= 80 {
			good += letters
		}
	}
	return good, all
}
