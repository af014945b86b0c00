package read

import (
	"image"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/robothand/robothand/action"
)

// maxTopRows bounds the rows that are read in search of a keyboard's first.
const maxTopRows = 8

// keyboard is one page of keys, as found on a page.
type keyboard struct {
	box     image.Rectangle
	page    action.KeyboardPage
	layout  string
	shifted *bool
	keys    map[string]image.Point
}

// fit is a layout laid over the rows that were seen.
type fit struct {
	layout
	// seen are the rows that agree with the layout, from the first on, and firsts the places of their first keys.
	seen   []keyRow
	firsts []int
	agree  int
}

// keyFinder looks for a keyboard on one page. It keeps the first error of the OCR.
type keyFinder struct {
	*page
	engines engines
	err     error
	// below remembers each row that was read, by the y of the row above it and its own pitch.
	below map[[2]int]keyRow
}

// findKeyboard gives nil when there is none.
func (p *page) findKeyboard(e engines) (*keyboard, error) {
	f := &keyFinder{page: p, engines: e, below: map[[2]int]keyRow{}}
	alone := loners(p.blobs)
	rows := p.evenRows(alone)
	rows = rows[max(len(rows)-maxTopRows, 0):]
	f.read(rows)
	// Letters come first, because the hints on their keys spell out the page of symbols.
	for _, layouts := range [][]layout{letterLayouts, symbolLayouts} {
		if best := f.bestFits(rows, layouts); len(best) > 0 {
			return f.assemble(best, rows), f.err
		}
	}
	return f.findPad(alone), f.err
}

func (f *keyFinder) read(rows []keyRow) {
	lines, err := f.engines.read(len(rows), func(i int) *image.Gray { return f.keyStrip(rows[i].caps) })
	if err != nil {
		f.err = err
		return
	}
	for i, words := range lines {
		rows[i].text = fold(joined(words))
	}
}

// bestFits gives the layouts that agree most with what was read: several on a tie.
func (f *keyFinder) bestFits(tops []keyRow, layouts []layout) (best []fit) {
	for _, top := range tops {
		for _, l := range layouts {
			tried := f.lay(l, top)
			// Eight letters in order are a keyboard, but digits and shapes may be anything.
			enough := len(tried.seen) == len(l.rows) || l.page == action.LettersPage && tried.agree >= 8
			switch {
			case !enough:
			case len(best) == 0 || tried.agree > best[0].agree:
				best = []fit{tried}
			case tried.agree == best[0].agree:
				best = append(best, tried)
			}
		}
	}
	return best
}

func (f *keyFinder) lay(l layout, row keyRow) fit {
	laid := fit{layout: l}
	for i, keys := range l.rows {
		if i > 0 {
			row = f.next(laid)
		}
		first, agree := row.align(keys)
		if 3*agree < 2*len([]rune(keys)) {
			break
		}
		laid.seen, laid.firsts, laid.agree = append(laid.seen, row), append(laid.firsts, first), laid.agree+agree
	}
	return laid
}

// sides are the x of the keyboard's edges.
func (t fit) sides() (left, right int) {
	top := t.seen[0]
	last := t.firsts[0] + len([]rune(t.rows[0])) - 1
	if end := top.caps[len(top.caps)-1].place; end == last+1 { // as for the ü of a German keyboard
		last = end
	}
	return top.x(t.firsts[0]) - int(top.pitch/2), top.x(last) + int(top.pitch/2)
}

// next finds and reads the row under the last one seen.
func (f *keyFinder) next(laid fit) keyRow {
	above, pitch := laid.seen[len(laid.seen)-1], laid.seen[0].pitch
	left, right := laid.sides()
	if len(laid.seen) == 2 {
		// The ends of the third row are shift and delete.
		left, right = left+int(1.2*pitch), right-int(1.2*pitch)
		pitch *= max(laid.wideLastRow, 1)
	}
	id := [2]int{above.y, int(pitch)}
	if _, known := f.below[id]; !known {
		row := []keyRow{above.rowBelow(f.keyInk(tallest(laid.seen[0].caps)), pitch, left, right)}
		if len(row[0].caps) > 0 {
			f.read(row)
		}
		f.below[id] = row[0]
	}
	return f.below[id]
}

func (t fit) keys() map[string]image.Point {
	keys := map[string]image.Point{}
	for i, row := range t.seen {
		row.place(keys, t.rows[i], t.firsts[i])
	}
	return keys
}

// place adds a row's keys. Letters and digits have their order to vouch for
// them, but keyboards arrange symbols in many ways, so each must look right.
func (r keyRow) place(keys map[string]image.Point, row string, first int) {
	labels := []rune(row)
	shaped := r.wellShaped(r.expect(labels, first))
	for n, label := range labels {
		if isAlphanumeric(labels[0]) || slices.Contains(shaped, label) && !strings.ContainsRune(unsettled, label) {
			keys[string(label)] = r.at(first + n)
		}
	}
}

// assemble keeps the keys on which all the best fits agree, and adds those around them.
func (f *keyFinder) assemble(best []fit, rows []keyRow) *keyboard {
	chosen, top := best[0], best[0].seen[0]
	k := &keyboard{page: chosen.page, layout: chosen.name, keys: chosen.keys()}
	for _, rival := range best[1:] {
		theirs := rival.keys()
		maps.DeleteFunc(k.keys, func(label string, at image.Point) bool { return theirs[label] != at })
		k.layout = ""
	}
	left, right := chosen.sides()
	step := int(1.4 * top.pitch)
	if n := len(chosen.seen) - 1; n > 0 {
		step = (chosen.seen[n].y - top.y) / n
	}
	k.box = image.Rect(left, top.y-2*step/3, right, top.y+3*step+step/2)
	if len(chosen.seen) == len(chosen.rows) {
		f.addFunctionKeys(k, chosen, step)
	} else {
		f.addUncovered(k, chosen)
	}
	if k.page == action.SymbolsPage {
		k.nameCurrency(chosen.seen[1].text)
	}
	if k.page != action.LettersPage {
		return k
	}
	k.shifted = f.shiftState(k, top)
	for _, row := range rows {
		rise := top.y - row.y
		if first, agree := row.align(digitRow); agree >= 7 && 3*rise > 2*step && 2*rise < 3*step {
			row.place(k.keys, digitRow, first)
			k.box.Min.Y -= rise
		}
	}
	return k
}

// nameCurrency names the key that layouts give as $, and that shows the local currency.
func (k *keyboard) nameCurrency(row string) {
	at, found := k.keys["$"]
	delete(k.keys, "$")
	for _, sign := range row {
		if found && unicode.Is(unicode.Sc, sign) {
			k.keys[string(sign)] = at
			return
		}
	}
}

// addUncovered finds the letters that are left of a row that a pop-up hides.
// With no row to vouch for it, each must read as itself in its usual column.
func (f *keyFinder) addUncovered(k *keyboard, t fit) {
	above, labels := t.seen[len(t.seen)-1], []rune(t.rows[len(t.seen)])
	start := float64(k.box.Min.X+k.box.Max.X)/2 - above.pitch*float64(len(labels)-1)/2
	var glyphs []keyRow
	var expected []string
	for _, b := range above.under(loners(f.keyInk(tallest(t.seen[0].caps)))) {
		for n, label := range labels {
			if 6*abs(middle(b.box).X-int(start+float64(n)*above.pitch)) < int(above.pitch) {
				// Three times over, because a lone glyph gives Tesseract no sense of its size.
				glyphs = append(glyphs, keyRow{caps: slices.Repeat([]keyCap{{group: groupOf(b)}}, 3)})
				expected = append(expected, string(label))
			}
		}
	}
	f.read(glyphs)
	for i, glyph := range glyphs {
		if label := expected[i]; glyph.text == fold(label+label+label) && fold(label) != "i" {
			k.keys[label] = middle(glyph.caps[0].box)
		}
	}
}
