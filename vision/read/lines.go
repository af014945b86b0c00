package read

import (
	"image"
	"slices"
)

// shortestGlyph is the height of a small letter in the smallest legible text.
const shortestGlyph = 7

// findLines chains blobs into lines of text. Some are pictures, which only reading tells.
func findLines(blobs []blob) []group {
	isLetter := func(b blob) bool {
		hollow := b.box.Dy() > 36 && b.area < area(b.box)/7
		return b.box.Dy() >= shortestGlyph && b.box.Dx() < 16*b.box.Dy() && !hollow
	}
	lines := groups(where(blobs, isLetter), tallestGlyph/2, func(a, b blob) bool {
		short, tall := min(a.box.Dy(), b.box.Dy()), max(a.box.Dy(), b.box.Dy())
		return 5*-gapY(a.box, b.box) >= 3*short && 10*tall <= 21*short && 2*gapX(a.box, b.box) <= tall && alike(a.contrast, b.contrast)
	})
	// Specks come between two rounds of joining, so that a dash or a colon bridges its gap.
	lines = joinWords(lines)
	for _, speck := range where(blobs, func(b blob) bool { return b.box.Dy() < shortestGlyph }) {
		attach(lines, speck)
	}
	return joinWords(lines)
}

func alike(contrastA, contrastB int) bool {
	return 5*min(contrastA, contrastB) >= 2*max(contrastA, contrastB)
}

// joinWords joins the words of each line, and gives it its dots and commas.
func joinWords(words []group) (lines []group) {
	slices.SortStableFunc(words, func(a, b group) int { return a.box.Min.X - b.box.Min.X })
	for _, word := range words {
		i := slices.IndexFunc(lines, func(line group) bool { return continues(line, word) })
		if i < 0 {
			lines = append(lines, word)
			continue
		}
		for _, b := range word.blobs {
			lines[i].add(b)
		}
	}
	return lines
}

func continues(line, word group) bool {
	a, b := line.box, word.box
	short, tall, gap := min(a.Dy(), b.Dy()), max(a.Dy(), b.Dy()), gapX(a, b)
	if gap > tall || gapY(a, b) >= 0 || line.shade() != word.shade() {
		return false
	}
	if 2*short < tall { // punctuation, which only follows
		return b.Dy() == short && b.Dx() <= tall && 3*gap <= tall && 3*-gapY(a, b) >= short && alike(line.contrast(), word.contrast())
	}
	if 3*-gapY(a, b) < 2*short {
		return false
	}
	// An icon beside its label is as wide as it is tall, and taller than the label.
	isIcon := func(box image.Rectangle) bool {
		return box.Dy() == tall && 10*tall > 12*short && 2*box.Dx() < 3*tall && 3*box.Dx() > 2*tall && 5*gap > 2*short
	}
	return 10*gap <= 9*tall && !isIcon(a) && !isIcon(b)
}

// attach gives a speck to the nearest line of which it may be a dot, an accent or a dash.
func attach(lines []group, speck blob) {
	best, nearest := -1, 0
	for i, line := range lines {
		h := line.box.Dy()
		dx, dy := gapX(line.box, speck.box), gapY(line.box, speck.box)
		above := dx < 0 && speck.box.Min.Y < line.box.Min.Y && 3*dy <= h
		beside := dy < 0 && 3*dx <= 2*h
		if !above && !beside || speck.box.Dx() > 3*h/2 || line.shade() != speck.shade || 3*speck.contrast < line.contrast() {
			continue
		}
		if distance := max(dx, 0) + 2*max(dy, 0); best < 0 || distance < nearest {
			best, nearest = i, distance
		}
	}
	if best >= 0 {
		lines[best].add(speck)
	}
}
