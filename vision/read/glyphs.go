package read

import (
	"image"
	"sync"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// symbolBoxes holds the box of each symbol in an ordinary typeface, from its baseline.
var symbolBoxes = sync.OnceValue(func() map[rune]image.Rectangle {
	boxes := map[rune]image.Rectangle{}
	typeface, _ := sfnt.Parse(goregular.TTF) // compiled in, so it cannot fail
	for _, l := range symbolLayouts {
		for _, symbol := range l.rows[0] + l.rows[1] + l.rows[2] {
			// A symbol that the typeface lacks gets the box of its placeholder, a capital's.
			index, _ := typeface.GlyphIndex(nil, symbol)
			b, _, _ := typeface.GlyphBounds(nil, index, fixed.I(100), 0)
			boxes[symbol] = image.Rect(b.Min.X.Round(), b.Min.Y.Round(), b.Max.X.Round(), b.Max.Y.Round())
		}
	}
	return boxes
})

// wellShaped lists the symbols whose glyphs have the size and height expected
// of them. It takes one for each glyph, or 0. Tesseract cannot read a row of
// punctuation, but its pattern of high, low, wide and narrow is as telling.
func (r keyRow) wellShaped(expected []rune) (symbols []rune) {
	type pair struct {
		symbol     rune
		seen, want image.Rectangle
	}
	var pairs []pair
	seenSize, wantSize := 0, 0
	for i, symbol := range expected {
		if want, known := symbolBoxes()[symbol]; known {
			pairs = append(pairs, pair{symbol, r.caps[i].box, want})
			seenSize, wantSize = seenSize+r.caps[i].box.Dx()+r.caps[i].box.Dy(), wantSize+want.Dx()+want.Dy()
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	for i := range pairs {
		pairs[i].seen = scaled(pairs[i].seen, wantSize, seenSize)
	}
	baseline := median(pairs, func(p pair) int { return middle(p.seen).Y - middle(p.want).Y })
	// Typefaces differ by up to a fifth of their size, and by more in how long they draw a dash or a bar.
	const leeway = 20
	near := func(seen, want int) bool { return abs(seen-want) <= leeway+want/6 }
	for _, p := range pairs {
		if near(p.seen.Dx(), p.want.Dx()) && near(p.seen.Dy(), p.want.Dy()) && abs(middle(p.seen).Y-middle(p.want).Y-baseline) <= leeway {
			symbols = append(symbols, p.symbol)
		}
	}
	return symbols
}
