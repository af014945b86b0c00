package phone

import (
	"image"

	"github.com/robothand/robothand/space"
)

// Rotation is how far the phone has been turned anticlockwise, in degrees, as
// Android counts it. The user interface turns the other way, to stay upright.
type Rotation int

// At Left the interface's top runs along the panel's right edge, and at Right along its left edge.
const (
	Upright Rotation = 0
	Left    Rotation = 90
	Right   Rotation = 270
)

// size is that of the user interface.
func (r Rotation) size() image.Point {
	if r == Upright {
		return image.Pt(WidthPx, HeightPx)
	}
	return image.Pt(HeightPx, WidthPx)
}

// FromPanel is the place in the user interface of a place in the panel's own portrait pixels.
func (r Rotation) FromPanel(p space.ScreenPx) space.ScreenPx {
	switch r {
	case Left:
		return space.ScreenPx{X: p.Y, Y: WidthPx - p.X}
	case Right:
		return space.ScreenPx{X: HeightPx - p.Y, Y: p.X}
	default:
		return p
	}
}

// touch is a touch as the apps get it.
func (r Rotation) touch(t Touch) Touch {
	start, end := r.FromPanel(t.Start()), r.FromPanel(t.End())
	t.X, t.Y, t.EndX, t.EndY = start.X, start.Y, end.X, end.Y
	return t
}

// downwards is the part of a velocity on the panel that runs down the user interface.
func (r Rotation) downwards(v space.XY) float64 {
	return r.FromPanel(space.ScreenPx(v)).Y - r.FromPanel(space.ScreenPx{}).Y
}

// turn draws a landscape picture of the user interface onto the panel.
func (r Rotation) turn(panel, wide *image.RGBA) {
	// Strips that stay in the cache keep this within a camera's frame.
	const strip = 16
	for top := 0; top < HeightPx; top += strip {
		for x := range WidthPx {
			for y := top; y < top+strip; y++ {
				from := x*HeightPx + HeightPx - 1 - y
				if r == Left {
					from = (WidthPx-1-x)*HeightPx + y
				}
				*(*[4]byte)(panel.Pix[4*(y*WidthPx+x):]) = [4]byte(wide.Pix[4*from:])
			}
		}
	}
}
