package read

import (
	"image"

	"gocv.io/x/gocv"
)

// The heights of buttons and fields: about 22 to 80 dp.
const shortestFrame, tallestFrame = 40, 160

// shapes is the geometry of a screen, as opposed to its ink.
type shapes struct {
	// frames are filled or outlined boxes, with corners square or round.
	frames []image.Rectangle
	// panels are the boxes that are too tall for one line: cards, pop-ups and fields of many lines.
	panels   []image.Rectangle
	switches []toggle
}

// findShapes works on the edges of the picture at half its size, where noise is lower.
func findShapes(grey *image.Gray) (s shapes) {
	edges := morphed(resized(grey, grey.Rect.Size().Div(2)), gocv.MorphGradient, 3, 3)
	var sample []uint8
	for i := 0; i < len(edges.Pix); i += 97 {
		sample = append(sample, edges.Pix[i])
	}
	// Most of a screen is flat, so the median is the noise.
	least := min(2*int(median(sample, func(v uint8) uint8 { return v }))+4, 24)
	for i, v := range edges.Pix {
		edges.Pix[i] = 0
		if int(v) >= least {
			edges.Pix[i] = 1
		}
	}
	for _, outline := range regions(edges, 8) {
		if t, ok := asToggle(grey, scaled(outline.box, 2, 1).Inset(2)); ok {
			s.switches = append(s.switches, t)
		}
	}
	// Closing mends the notch that a floating label cuts in a field's outline.
	flat := morphed(edges, gocv.MorphClose, 7, 1)
	for i := range flat.Pix {
		flat.Pix[i] ^= 1
	}
	for _, r := range regions(flat, 4) {
		frame := scaled(r.box, 2, 1).Inset(-3)
		inPicture := frame.In(grey.Rect.Inset(5))
		switch {
		case !inPicture || min(frame.Dx(), frame.Dy()) < shortestFrame || !isBox(flat, r):
		case frame.Dy() > tallestFrame:
			s.panels = append(s.panels, frame)
		case 10*frame.Dx() >= 9*frame.Dy():
			s.frames = append(s.frames, frame)
		}
	}
	return s
}

// isBox reports whether a flat region has a straight top and bottom between its corners.
func isBox(flat *image.Gray, r region) bool {
	corner := min(r.box.Dy()/2, 2*r.box.Dx()/5)
	top, bottom, span := 0, 0, r.box.Dx()-2*corner
	for x := r.box.Min.X + corner; x < r.box.Max.X-corner; x++ {
		top += level(flat, x, r.box.Min.Y+1) &^ level(flat, x, r.box.Min.Y-1)
		bottom += level(flat, x, r.box.Max.Y-2) &^ level(flat, x, r.box.Max.Y)
	}
	return 5*bottom >= 4*span && 2*top >= span && 3*r.area >= area(r.box)
}

// inList reports whether another frame as wide lies against the top or the bottom of this one.
func (s shapes) inList(frame image.Rectangle) bool {
	for _, other := range s.frames {
		if other != frame && abs(other.Min.X-frame.Min.X) < 8 && abs(other.Max.X-frame.Max.X) < 8 && gapY(other, frame) < 8 {
			return true
		}
	}
	return false
}
