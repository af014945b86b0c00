package phone

import (
	"bytes"
	"image"
	"slices"

	"github.com/robothand/robothand/sim/canvas"
)

// A transition needs two screens, and going back often needs a third.
const keptSheets = 3

// sheet is the whole picture of a look, before scrolling.
type sheet struct {
	look    look
	picture *image.RGBA
}

// Painter composes views from cached screens. The zero value is ready, for one
// goroutine. It is apart from the Phone so that drawing never delays a touch.
type Painter struct {
	// frame is the panel, and wide the user interface while it is in landscape.
	frame, wide canvas.Canvas
	sheets      []sheet
}

// Paint gives the display's pixels, which are valid until the next call.
func (p *Painter) Paint(v View) *image.RGBA {
	if p.frame.RGBA == nil {
		p.frame = canvas.New(WidthPx, HeightPx, black)
	}
	if v == (View{}) {
		p.frame.Box(p.frame.Rect, black)
		return p.frame.RGBA
	}
	ui := p.frame
	if v.to.rotation != Upright {
		if p.wide.RGBA == nil {
			p.wide = canvas.New(HeightPx, WidthPx, black)
		}
		ui = p.wide
	}
	p.compose(ui, v)
	if v.caret {
		v.to.drawCaret(ui)
	}
	if v.spinStep > 0 {
		drawSpinner(ui, v.to.spinnerAt(), v.spinStep, canvas.Hex(0x3a78e0))
	}
	if v.to.dialog != (dialog{}) {
		v.to.dialog.draw(ui)
	}
	if v.clock != "" {
		drawSystemBars(ui, v)
	}
	if v.bannerPx > 0 {
		drawBanner(ui, bannerReaching(v.bannerPx))
	}
	if ui != p.frame {
		v.to.rotation.turn(p.frame.RGBA, ui.RGBA)
	}
	p.frame.RoundOff(CornerRadiusPx, black)
	return p.frame.RGBA
}

func (p *Painter) compose(ui canvas.Canvas, v View) {
	to := p.rows(v.to)
	from := to
	if v.motion != cut {
		from = p.rows(v.from)
	}
	shift := 4 * int(v.progress*float64(ui.Rect.Dx()))
	for y := range ui.Rect.Dy() {
		out := row(ui.RGBA, y)
		switch v.motion {
		case slideIn:
			copy(out[copy(out, from(y)[shift:]):], to(y))
		case slideOut:
			copy(out[copy(out, to(y)[len(out)-shift:]):], from(y))
		case fade:
			blend(out, from(y), to(y), int(v.progress*256))
		default:
			copy(out, to(y))
		}
	}
}

// rows gives the pixels that a look puts on each row of the display.
func (p *Painter) rows(l look) func(y int) []byte {
	picture, scrollPx := l.bitmap, l.scrollPx
	if picture == nil {
		l.scrollPx, l.dialog = 0, dialog{}
		picture = p.sheet(l)
	}
	return func(y int) []byte {
		if y >= appBarBottom {
			y += scrollPx
		}
		return row(picture, y)
	}
}

func (p *Painter) sheet(l look) *image.RGBA {
	wanted := sheet{look: l}
	if i := slices.IndexFunc(p.sheets, func(s sheet) bool { return s.look == l }); i >= 0 {
		wanted = p.sheets[i]
		p.sheets = slices.Delete(p.sheets, i, i+1)
	} else {
		wanted.picture = l.draw().RGBA
	}
	p.sheets = slices.Insert(p.sheets[:min(len(p.sheets), keptSheets-1)], 0, wanted)
	return wanted.picture
}

func row(picture *image.RGBA, y int) []byte { return picture.Pix[y*picture.Stride:][:picture.Stride] }

// blend mixes in weight 256ths of to. Most rows are the same in both.
func blend(out, from, to []byte, weight int) {
	if bytes.Equal(from, to) {
		copy(out, to)
		return
	}
	for i := range out {
		out[i] = byte((int(from[i])*(256-weight) + int(to[i])*weight) >> 8)
	}
}

// drawSystemBars adds the status bar and the home handle.
func drawSystemBars(c canvas.Canvas, v View) {
	colour := ink
	if v.to.isDark() {
		colour = white
	}
	c.Text(v.clock, xy(84, 62), canvas.Style{SizePx: 40, Bold: true, Ink: colour})
	w, h := c.Rect.Dx(), c.Rect.Dy()
	c.Polygon(colour, xy(w-250, 80), xy(w-274, 52), xy(w-262, 45), xy(w-238, 45), xy(w-226, 52))
	c.Polygon(colour, xy(w-208, 80), xy(w-172, 80), xy(w-172, 44))
	c.RoundBox(image.Rect(w-148, 47, w-90, 79), 7, colour)
	c.Box(image.Rect(w-88, 57, w-83, 69), colour)
	c.RoundBox(image.Rect(w/2-140, h-38, w/2+140, h-26), 6, colour)
}
