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
	if box.Dx() < 2*box.Dy() && (box.Dy() < 14 || contrast < 3*faintest) {
		return false
	}
	clutter := 255
	for _, y := range [...]int{box.Min.Y - 4, box.Max.Y + 3} {
		sum := 0
		for x := box.Min.X; x < box.Max.X; x++ {
			sum += level(p.ink[line.shade()], x, y)
		}
		clutter = min(clutter, sum/box.Dx())
	}
	return contrast >= 4*clutter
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
	least := [...]float64{101, 88, 75, 60, 50, 45, 40, 35, 30}[min(count, 8)]
	squarish := 10*line.box.Dx() > 9*line.box.Dy() && 2*line.box.Dx() < 3*line.box.Dy()
	if count > 0 && confidence/float64(count) >= least && !(squarish && len(line.blobs) != count) && (count > 1 || !squarish) {
		l.text = strings.NewReplacer("’", "'", "‘", "'", "ﬁ", "fi", "ﬂ", "fl").Replace(joined(words))
	}
	return l
}
