package read

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

var portrait, landscape = image.Pt(1080, 2400), image.Pt(2400, 1080)

type theme struct{ paper, ink, raised color.Gray }

var themes = []theme{
	{paper: color.Gray{250}, ink: color.Gray{30}, raised: color.Gray{220}},
	{paper: color.Gray{20}, ink: color.Gray{230}, raised: color.Gray{60}},
}

// screen draws test pictures.
type screen struct {
	canvas.Canvas
	theme
}

func newScreen(size image.Point, look theme) screen {
	s := screen{canvas.Canvas{RGBA: image.NewRGBA(image.Rectangle{Max: size})}, look}
	draw.Draw(s.RGBA, s.Bounds(), image.NewUniform(look.paper), image.Point{}, draw.Src)
	return s
}

func xy(x, y int) space.XY { return space.XY{X: float64(x), Y: float64(y)} }

func (s screen) text(label string, x, y int) {
	s.Text(label, xy(x, y), canvas.Style{SizePx: 44, Ink: s.ink})
}

func (s screen) picture() Picture { return FromImage(s.RGBA) }

func newReader(t testing.TB, options Options) *Reader {
	t.Helper()
	r, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}
