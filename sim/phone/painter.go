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
	frame  canvas.Canvas
	sheets []sheet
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
	p.compose(v)
	if v.clock != "" {
		drawSystemBars(p.frame, v)
	}
	if v.bannerPx > 0 {
		drawBanner(p.frame, bannerReaching(v.bannerPx))
	}
	p.frame.RoundOff(CornerRadiusPx, black)
	return p.frame.RGBA
}

func (p *Painter) compose(v View) {
	to := p.rows(v.to)
	from := to
	if v.motion != cut {
		from = p.rows(v.from)
	}
	shift := 4 * int(v.progress*WidthPx)
	for y := range HeightPx {
		out := row(p.frame.RGBA, y)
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
		l.scrollPx = 0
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
	if v.to.screen == launcherScreen {
		colour = white
	}
	c.Text(v.clock, xy(84, 62), canvas.Style{SizePx: 40, Bold: true, Ink: colour})
	c.Polygon(colour, xy(830, 80), xy(806, 52), xy(818, 45), xy(842, 45), xy(854, 52))
	c.Polygon(colour, xy(872, 80), xy(908, 80), xy(908, 44))
	c.RoundBox(image.Rect(932, 47, 990, 79), 7, colour)
	c.Box(image.Rect(992, 57, 997, 69), colour)
	c.RoundBox(image.Rect(400, HeightPx-38, WidthPx-400, HeightPx-26), 6, colour)
}
