package read

import (
	"image"
	"slices"
	"strings"
	"unicode"
)

// maxLines bounds the reading of one picture. A screen full of small print has about 80.
const maxLines = 200

// label is a line after reading. Its text is empty when it turned out to be a picture.
type label struct {
	// line is what was read, and box the part of it that is text.
	line, box image.Rectangle
	text      string
}

// readLines reads each line that recall does not know. It reports whether it had to leave some out.
func (p *page) readLines(e engines, lines []group, recall func(line image.Rectangle) (label, bool)) (labels []label, truncated bool, err error) {
	lines = where(lines, p.mayBeText)
	if truncated = len(lines) > maxLines; truncated {
		slices.SortStableFunc(lines, func(a, b group) int { return b.contrast()*len(b.blobs) - a.contrast()*len(a.blobs) })
		lines = lines[:maxLines]
	}
	lines = slices.DeleteFunc(lines, func(line group) bool {
		known, ok := recall(line.box)
		if ok {
			labels = append(labels, known)
		}
		return ok
	})
	// With the longest first, the cores finish together.
	slices.SortStableFunc(lines, func(a, b group) int { return b.box.Dx()*a.box.Dy() - a.box.Dx()*b.box.Dy() })
	read, err := e.read(len(lines), func(i int) *image.Gray { return p.strip(lines[i]) })
	for i, words := range read {
		labels = append(labels, labelOf(lines[i], words))
	}
	return labels, truncated, err
}

// mayBeText spares the OCR the specks of photos and wallpaper: text stands well
// clear of the ink above or below it.
func (p *page) mayBeText(line group) bool {
	box, contrast := line.box, line.contrast()
	if box.Dy() < 9 || 5*box.Dx() < box.Dy() {
		return false
	}
	above, _ := p.scan(line, box.Min.Y-4)
	below, _ := p.scan(line, box.Max.Y+3)
	_, upper := p.scan(line, middle(box).Y-box.Dy()/8)
	_, lower := p.scan(line, middle(box).Y+box.Dy()/8)
	if box.Dx() >= 2*box.Dy() {
		return contrast >= 4*min(above, below) && 4*max(upper, lower)*box.Dy() >= 3*box.Dx()
	}
	if len(line.blobs) == 1 && (isSquarish(box) || 4*line.blobs[0].area > 3*area(box)) {
		return false
	}
	return box.Dy() >= 14 && contrast >= 3*faintest && contrast >= 6*max(above, below) && 2*max(upper, lower)*box.Dy() >= 3*box.Dx()
}

// isSquarish holds for most icons, and for few words or characters.
func isSquarish(box image.Rectangle) bool {
	return 10*box.Dx() > 9*box.Dy() && 10*box.Dx() < 14*box.Dy()
}

// scan runs along row y for the width of a line, and gives the mean ink and the strokes crossed.
func (p *page) scan(line group, y int) (mean, strokes int) {
	profile := make([]int, line.box.Dx())
	for i := range profile {
		profile[i] = level(p.ink[line.shade()], line.box.Min.X+i, y)
		mean += profile[i]
	}
	return mean / len(profile), swells(profile, line.contrast()/4)
}

func joined(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// labelOf keeps what can be believed of a reading. Tesseract reads something
// into any icon or pattern, so the less text there is, the surer it must be.
func labelOf(line group, words []word) label {
	l := label{line: line.box, box: line.box}
	isStray := func(w word) bool {
		characters := []rune(w.text)
		return len(characters) <= 2 && (w.confidence < 50 || !slices.ContainsFunc(characters, isAlphanumeric) && w.confidence < 85)
	}
	x := func(share float64) int { return line.box.Min.X + int(share*float64(line.box.Dx())) }
	for len(words) > 1 && isStray(words[0]) {
		words, l.box.Min.X = words[1:], x(words[0].to)
	}
	for n := len(words) - 1; n > 0 && isStray(words[n]); n-- {
		words, l.box.Max.X = words[:n], x(words[n].from)
	}
	if l.box.Empty() {
		l.box = line.box
	}
	count, confidence := 0, 0.0
	for _, w := range words {
		n := len(where([]rune(w.text), isAlphanumeric))
		count, confidence = count+n, confidence+float64(n)*w.confidence
	}
	least := [...]float64{101, 90, 80, 70, 60, 50, 40, 30, 20}[min(count, 8)]
	squarish := isSquarish(line.box)
	if count > 0 && confidence/float64(count) >= least && !(squarish && len(line.blobs) != count) && (count > 1 || !squarish) {
		l.text = strings.NewReplacer("’", "'", "‘", "'", "ﬁ", "fi", "ﬂ", "fl").Replace(joined(words))
	}
	return l
}
