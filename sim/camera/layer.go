package camera

import (
	"image"
	"runtime"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// texelsPerMM is the scale of every sprite, close to the camera's own.
const texelsPerMM = 10

// sprite keeps a drawing as OpenCV's, as soft as the lens makes it.
func (m *mats) sprite(drawing canvas.Canvas, blurPx float64) *gocv.Mat {
	sprite := m.converted(m.wrap(drawing.RGBA), gocv.ColorBGRAToRGBA)
	runtime.KeepAlive(drawing)
	blur(sprite, blurPx*texelsPerMM/pxPerMM)
	return sprite
}

// layer is a flat thing in front of what has been drawn, within a box of the picture.
type layer struct {
	box image.Rectangle
	// light is what it sends to the camera, and through the share that it lets by.
	light, through *gocv.Mat
}

// layer views a sprite. place says which texel a pixel sees, and unshaded how
// much light the thing's shadow leaves there.
func (m *mats) layer(box image.Rectangle, sprite *gocv.Mat, f flaws, place func(space.CameraPx) space.XY, unshaded func(space.CameraPx) float64) layer {
	seen, open := m.warped(sprite, m.lookup(box, place)), m.empty()
	gocv.ExtractChannel(*seen, open, 3)
	gocv.BitwiseNot(*open, open)
	l := layer{box, m.converted(seen, gocv.ColorBGRAToBGR), m.converted(open, gocv.ColorGrayToBGR)}
	dim(l.light, m.shade(box, f.vignette))
	dim(l.through, m.shade(box, unshaded))
	return l
}

func (l layer) cover(picture *gocv.Mat, exposure float64) {
	behind := picture.Region(l.box)
	defer behind.Close()
	dim(&behind, l.through)
	gocv.AddWeighted(behind, 1, *l.light, exposure, 0, &behind)
}

// outline adds the pixels at which a line on the bed appears. The lens bends it, so its ends are not enough.
func (o optics) outline(pixels []space.XY, from, to desk.MM, heightMM float64) []space.XY {
	const steps = 16
	for i := range steps + 1 {
		t := float64(i) / steps
		pixels = append(pixels, space.XY(o.project(desk.MM{X: from.X + t*(to.X-from.X), Y: from.Y + t*(to.Y-from.Y)}, heightMM)))
	}
	return pixels
}

// boxAround is the part of the picture that holds the pixels and their blur.
func boxAround(pixels []space.XY) image.Rectangle {
	const blurReachPx = 6
	return canvas.Around(pixels).Inset(-blurReachPx).Intersect(wholePicture)
}

// penumbra falls smoothly from 1 to 0 as outsideMM goes from -reachMM to reachMM.
func penumbra(outsideMM, reachMM float64) float64 {
	t := min(max(0.5-outsideMM/(2*reachMM), 0), 1)
	return t * t * (3 - 2*t)
}
