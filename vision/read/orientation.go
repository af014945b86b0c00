package read

import (
	"image"
	"slices"
	"unicode"

	"github.com/robothand/robothand/action"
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
	for _, offset := range [...]int{0, 2, 1, 3} {
		turn := (hint + offset) & 3
		p := newPage(turned(grey, -turn))
		if len(p.blobs) < enoughLetters/2 { // even if letters touch in pairs
			break
		}
		read := r.sample(p)
		if read.convincing() {
			return turn, true
		}
		if good := read.good; good > most {
			best, most, second = turn, good, most
		} else {
			second = max(second, good)
		}
		// Sideways text forms no lines, so a turn has only its opposite to beat.
		if offset >= 2 && most >= enoughLetters && most >= 3*second {
			return best, true
		}
	}
	return hint, false
}

// Upright reports whether the last picture that was read had enough clear text, or a keyboard's letters, to make Orientation needless.
func (r *Reader) Upright() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last == nil {
		return false
	}
	var sum legibility
	for _, l := range r.last.scene.labels {
		sum = legibility{sum.good + l.good, sum.all + l.all}
	}
	keyboard := r.last.scene.keyboard
	return sum.convincing() || keyboard != nil && keyboard.page == action.LettersPage
}

// legibility counts the letters of the words that were read with confidence, and
// all characters. Digits say nothing: 6, 8, 9 and 0 read both ways up.
type legibility struct{ good, all int }

func legibilityOf(words []word) (l legibility) {
	for _, w := range words {
		characters := []rune(w.text)
		l.all += len(characters)
		if letters := len(where(characters, unicode.IsLetter)); letters >= 3 && w.confidence >= 80 {
			l.good += letters
		}
	}
	return l
}

// convincing holds because text that is sideways or upside down reads as a few short words at best.
func (l legibility) convincing() bool { return l.good >= 3*enoughLetters && 3*l.good >= l.all }

// sample reads a few lines of a page.
func (r *Reader) sample(p *page) legibility {
	lines := where(findLines(p.blobs), func(l group) bool { return l.box.Dy() >= 12 && l.box.Dx() >= 2*l.box.Dy() && len(l.blobs) > 1 })
	promise := func(l group) int { return min(len(l.blobs), 12) * min(l.box.Dy(), 30) * min(l.contrast(), 100) }
	slices.SortStableFunc(lines, func(a, b group) int { return promise(b) - promise(a) })
	sample, err := r.engines.read(min(len(lines), sampleLines), func(i int) *image.Gray {
		line := lines[i]
		line.box.Max.X = min(line.box.Max.X, line.box.Min.X+sampleHeights*line.box.Dy())
		return p.strip(line)
	})
	if err != nil {
		return legibility{}
	}
	return legibilityOf(slices.Concat(sample...))
}
