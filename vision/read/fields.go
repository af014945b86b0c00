package read

import (
	"image"
	"slices"
)

// slot is a place that may be a field or a button: a frame, or the band above an underline.
type slot struct {
	box        image.Rectangle
	underlined bool
	caret      bool
	multiline  bool
	// dots counts a password's characters.
	dots int
	// inked says that something other than a caret and dots is drawn in it.
	inked bool
}

// underlineBand is the height that text and its padding take above an underline.
const underlineBand = 62

// findSlots takes the carets and password dots out of the page, so that they are not read as text.
func (p *page) findSlots(frames []image.Rectangle) (slots []slot) {
	for _, frame := range frames {
		slots = append(slots, slot{box: frame})
	}
	for _, b := range p.blobs {
		isRule := b.box.Dy() <= 7 && b.box.Dx() >= pageWidth/4 && b.box.In(p.grey.Rect.Inset(8))
		if isRule && !slices.ContainsFunc(frames, b.box.Inset(-6).Overlaps) {
			slots = append(slots, slot{box: image.Rect(b.box.Min.X-4, b.box.Min.Y-underlineBand, b.box.Max.X+4, b.box.Max.Y), underlined: true})
		}
	}
	for i := range slots {
		if s := &slots[i]; s.box.Dx() >= 3*s.box.Dy()/2 {
			s.caret = p.eraseCaret(s.box)
			s.dots = p.eraseDots(s.box, 1)
			s.inked = len(p.within(s.box)) > 0
		}
	}
	return slots
}

// findBareSlots finds the fields that have no border, or one too faint to see, by
// a caret or by dots. Only a keyboard on the screen makes those proof enough.
func (p *page) findBareSlots(known []slot, panels []image.Rectangle) (slots []slot) {
	focused := slices.ContainsFunc(known, func(s slot) bool { return s.caret })
	small := where(p.blobs, func(b blob) bool { return b.box.Dx() < pageWidth/4 })
	for _, row := range groups(small, 20, func(a, b blob) bool { return gapY(a.box, b.box) < 0 }) {
		s := slot{box: row.box.Inset(-12)}
		if row.box.Dy() > 90 || slices.ContainsFunc(known, func(other slot) bool { return mostlyIn(row.box, other.box) }) {
			continue
		}
		s.caret = !focused && p.eraseCaret(s.box)
		if s.dots = p.eraseDots(s.box, 4); s.caret || s.dots > 0 {
			if i := slices.IndexFunc(panels, row.box.In); i >= 0 && s.dots == 0 && p.holdsOneParagraph(panels[i], row.box.Dy()) {
				s.box, s.multiline = panels[i], true
			}
			s.inked, focused = len(p.within(s.box)) > 0, focused || s.caret
			slots = append(slots, s)
		}
	}
	return slots
}

// holdsOneParagraph tells a field of many lines from a card or a dialog with a field in it.
func (p *page) holdsOneParagraph(panel image.Rectangle, lineHeight int) bool {
	text := groups(p.within(panel.Inset(10)), 2*lineHeight/3, func(_, _ blob) bool { return true })
	return len(text) == 0 || len(text) == 1 && text[0].box.Min.Sub(panel.Min).In(image.Rect(0, 0, 2*lineHeight, 2*lineHeight))
}

// within lists the blobs inside a box, clear of its border.
func (p *page) within(box image.Rectangle) []blob {
	return where(p.blobs, func(b blob) bool { return b.box.In(box.Inset(2)) })
}

// eraseCaret finds an upright bar that reaches above and below the text around
// it. The bar may touch a letter.
func (p *page) eraseCaret(box image.Rectangle) bool {
	inside := p.within(box)
	for _, b := range inside {
		h := b.box.Dy()
		if h < 27 || h > 90 || b.contrast < 40 {
			continue
		}
		bar, rest := p.splitBar(b)
		if bar.Empty() || bar.Dx() > 7 {
			continue
		}
		var beside []image.Rectangle
		if !rest.Empty() {
			beside = append(beside, rest)
		}
		for _, other := range inside {
			if other != b && gapY(other.box, bar) < -3 && gapX(other.box, bar) < 2*h && other.box.Dx() < 8*h && !isIconBeside(other.box, bar) {
				beside = append(beside, other.box)
			}
		}
		if len(beside) > 0 {
			baseline := median(beside, func(r image.Rectangle) int { return -r.Max.Y })
			if -baseline > bar.Max.Y-3 || slices.ContainsFunc(beside, func(r image.Rectangle) bool { return r.Min.Y < bar.Min.Y+2 }) {
				continue
			}
		}
		p.carets = append(p.carets, bar)
		gone := bar.Inset(-1).Intersect(p.grey.Rect)
		for y := gone.Min.Y; y < gone.Max.Y; y++ {
			clear(span(p.ink[b.shade], gone, y))
		}
		if i := slices.Index(p.blobs, b); rest.Empty() {
			p.blobs = slices.Delete(p.blobs, i, i+1)
		} else {
			p.blobs[i].box = rest
		}
		return true
	}
	return false
}

func isIconBeside(box, bar image.Rectangle) bool {
	return 4*min(box.Dx(), box.Dy()) >= 3*bar.Dy() && box.Dx() < 3*box.Dy()/2 && 3*gapX(box, bar) > bar.Dy()
}

// splitBar parts a blob into the columns that are inked from top to bottom, and the rest.
func (p *page) splitBar(b blob) (bar, rest image.Rectangle) {
	var columns []image.Rectangle
	for x := b.box.Min.X; x < b.box.Max.X; x++ {
		var inked image.Rectangle
		count := 0
		for y := b.box.Min.Y; y < b.box.Max.Y; y++ {
			if 3*level(p.ink[b.shade], x, y) > b.contrast {
				inked, count = inked.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
		if count >= b.box.Dy()-2 {
			bar = bar.Union(inked)
		}
		columns = append(columns, inked)
	}
	for _, column := range columns {
		if gapX(column, bar) >= 1 {
			rest = rest.Union(column)
		}
	}
	return bar, rest
}

// eraseDots counts a row of equal discs that has no text beside it, except for
// the last character typed, which phones show for a moment.
func (p *page) eraseDots(box image.Rectangle, least int) int {
	inside := p.within(box)
	solid := where(inside, func(b blob) bool {
		h := b.box.Dy()
		if h < 4 || h > 26 || 4*(b.box.Dx()+1) < 3*h || 100*b.area < 62*area(b.box) || b.contrast < 40 {
			return false
		}
		// Unlike a bold letter, a disc has no hole or notch near its middle.
		centre := b.box.Min.Add(image.Pt(min(h, b.box.Dx())/2, h/2))
		darkest, lightest := levelRange(p.grey, image.Rectangle{centre, centre.Add(image.Pt(1, 1))}.Inset(-(h-4)/5))
		return 3*(lightest-darkest) < b.contrast
	})
	for _, row := range groups(solid, 40, func(a, b blob) bool {
		return abs(a.box.Min.Y-b.box.Min.Y) <= 2 && abs(a.box.Max.Y-b.box.Max.Y) <= 2 && gapX(a.box, b.box) <= 3*a.box.Dy()
	}) {
		beside := where(inside, func(b blob) bool {
			isCaret := b.box.Dx() <= 7 && b.box.Dy() >= 30
			return !slices.Contains(row.blobs, b) && !isCaret && gapX(b.box, row.box) < 44 && gapY(b.box, row.box) < 6 && alike(b.contrast, row.contrast())
		})
		last := groupOf(beside...).box
		count := p.countDiscs(row)
		revealed := len(beside) > 0 && count >= 2 && last.Min.X >= row.box.Max.X && last.Dx() <= 34 && last.Dy() > row.box.Dy()+2
		centred := 4*abs(middle(row.box).Y-middle(box).Y) < box.Dy()
		leads := row.box.Min.X-box.Min.X < 2*box.Dy() || count > 3
		// The dots of a pager are a row too, but one of them stands out.
		even := !slices.ContainsFunc(row.blobs, func(b blob) bool { return 3*abs(b.contrast-row.contrast()) > row.contrast() })
		if count < least || !even || !centred || !leads || len(beside) > 0 && !revealed || row.box.Dx() > 4*count*row.box.Dy() || count == 1 && row.box.Dx() > 3*row.box.Dy()/2 {
			continue
		}
		p.blobs = slices.DeleteFunc(p.blobs, func(b blob) bool { return slices.Contains(row.blobs, b) || slices.Contains(beside, b) })
		if revealed {
			count++
		}
		return count
	}
	return 0
}

// countDiscs counts the swells of ink along a row, which holds when blur has joined the discs.
func (p *page) countDiscs(row group) int {
	var profile []int
	for x := row.box.Min.X; x < row.box.Max.X; x++ {
		sum := 0
		for y := row.box.Min.Y; y < row.box.Max.Y; y++ {
			sum += level(p.ink[row.shade()], x, y)
		}
		profile = append(profile, sum)
	}
	return swells(profile, slices.Max(profile)/5)
}
