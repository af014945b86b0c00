package phone

import (
	"image"
	"image/color"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

var (
	white  = canvas.Hex(0xffffff)
	black  = canvas.Hex(0x000000)
	paper  = canvas.Hex(0xf1f2f6)
	ink    = canvas.Hex(0x1b1c20)
	faint  = canvas.Hex(0x5d616b)
	rule   = canvas.Hex(0xd3d6de)
	accent = canvas.Hex(0x1a5fd0)
	green  = canvas.Hex(0x1b7f43)

	headline = canvas.Style{SizePx: 72, Bold: true, Ink: ink, Align: canvas.Centre}
	title    = canvas.Style{SizePx: 50, Bold: true, Ink: ink}
	body     = canvas.Style{SizePx: 46, Ink: ink}
	caption  = canvas.Style{SizePx: 37, Ink: faint}
	notice   = canvas.Style{SizePx: 46, Ink: faint, Align: canvas.Centre}
)

const (
	marginPx     = 48
	appBarBottom = 290
)

var backArrow = image.Rect(20, 130, 160, 270)

func xy(x, y int) space.XY { return space.XY{X: float64(x), Y: float64(y)} }

// beside is the place dx and dy away from p.
func beside(p space.XY, dx, dy float64) space.XY { return space.XY{X: p.X + dx, Y: p.Y + dy} }

// newAppScreen starts a screen with its bar: the back arrow and a name.
func newAppScreen(name string, widthPx, heightPx int) canvas.Canvas {
	c := canvas.New(widthPx, heightPx, paper)
	c.Box(image.Rect(0, 0, widthPx, appBarBottom), white)
	c.Box(image.Rect(0, appBarBottom-3, widthPx, appBarBottom), rule)
	mid := canvas.Middle(backArrow)
	c.Line(6, ink, beside(mid, 0, -22), beside(mid, -22, 0), beside(mid, 0, 22))
	c.Line(6, ink, beside(mid, -22, 0), beside(mid, 24, 0))
	c.Text(name, beside(mid, 90, 0), canvas.Style{SizePx: 58, Bold: true, Ink: ink})
	return c
}

func drawButton(c canvas.Canvas, box image.Rectangle, label string, fill color.Color) {
	c.RoundBox(box, box.Dy()/2, fill)
	c.Text(label, canvas.Middle(box), canvas.Style{SizePx: 46, Bold: true, Ink: white, Align: canvas.Centre})
}

// glyph is a line drawing on a grid from -10 to 10: each stroke is x, y, x, y and so on.
type glyph [][]float64

func (g glyph) draw(c canvas.Canvas, centre space.XY, sizePx float64, colour color.Color) {
	unit := sizePx / 20
	for _, stroke := range g {
		var points []space.XY
		for i := 0; i < len(stroke); i += 2 {
			points = append(points, beside(centre, stroke[i]*unit, stroke[i+1]*unit))
		}
		c.Line(2*unit, colour, points...)
	}
}
