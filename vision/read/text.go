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
	legibility
}

// readLines reads each line that recall does not know. It reports whether it had to leave some out.
func (p *page) readLines(e engines, lines []group, recall func(line image.Rectangle) (label, bool)) (labels []label, truncated bool, err error) {
	lines = where(lines, func(line group) bool { return p.isTyped(line) || p.mayBeText(line) })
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
		labels = append(labels, labelOf(lines[i], words, p.isTyped(lines[i])))
	}
	return labels, truncated, err
}

// isTyped holds for ink that ends at a caret, which is text whatever it looks like.
func (p *page) isTyped(line group) bool {
	return slices.ContainsFunc(p.carets, func(caret image.Rectangle) bool {
		return gapY(caret, line.box) < 0 && abs(caret.Min.X-line.box.Max.X) < caret.Dy()/2
	})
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

// plain gives the characters that a caller would type.
var plain = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "ﬁ", "fi", "ﬂ", "fl")

func joined(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return plain.Replace(strings.Join(texts, " "))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// labelOf keeps what can be believed of a reading. Tesseract reads something
// into any icon or pattern, so the less text there is, the surer it must be.
func labelOf(line group, words []word, typed bool) label {
	l := label{line: line.box, box: line.box, legibility: legibilityOf(words)}
	if typed {
		l.text = joined(words)
		return l
	}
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
	if count >= 4 && count == len(line.blobs) {
		least = min(least, 30) // a blob for each letter is evidence too, and an unsure space lowers confidence
	}
	// A row of icons is read as a letter or two, spread far wider than letters are.
	spread := 5*l.box.Dx() > 9*l.box.Dy()*len([]rune(joined(words)))
	if count > 0 && !spread && confidence/float64(count) >= least && (!isSquarish(line.box) || count > 1 && count == len(line.blobs)) {
		l.text = joined(words)
	}
	return l
}
