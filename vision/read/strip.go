package read

import "image"

const (
	// stripHeight is the height that Tesseract's network takes, so it scales nothing itself.
	stripHeight = 36
	// stripInk is the height of the ink in a strip. Reading time grows with it.
	stripInk = 24
	// longStrip is the width from which a line is squeezed by up to a tenth.
	// That saves as much time, and whole words survive it.
	longStrip = 220
	// maxStripWidth is far beyond any line of text, and well within what Tesseract takes.
	maxStripWidth = 3000
)

// strip draws a line black on white, with its surroundings left out.
func (p *page) strip(line group) *image.Gray {
	return asStrip(p.inkOf(line, line.box.Inset(-2)), stripInk)
}

// inkOf copies a group's ink from a box, at full contrast.
func (p *page) inkOf(g group, box image.Rectangle) *image.Gray {
	ink, peak := cropped(p.ink[g.shade()], box), g.contrast()
	floor := peak / 8
	for i, v := range ink.Pix {
		ink.Pix[i] = uint8(min(max(int(v)-floor, 0)*255/(peak-floor), 255))
	}
	return ink
}

// asStrip scales ink to a height, and sets it black on a white strip. The strip
// has no margins, because Tesseract reads quotes and full stops into them.
func asStrip(ink *image.Gray, height int) *image.Gray {
	width := ink.Rect.Dx() * height / ink.Rect.Dy()
	if width > longStrip {
		width = max(longStrip, width*9/10)
	}
	ink = resized(ink, image.Pt(min(width, maxStripWidth), height))
	strip := image.NewGray(image.Rect(0, 0, ink.Rect.Dx(), stripHeight))
	for y := range height {
		copy(strip.Pix[(y+(stripHeight-height)/2)*strip.Stride:], ink.Pix[y*ink.Stride:(y+1)*ink.Stride])
	}
	for i, v := range strip.Pix {
		strip.Pix[i] = 255 - v
	}
	return strip
}
