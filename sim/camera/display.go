package camera

import (
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

const (
	// The screen is averaged down by shrink before it is warped, or it would alias.
	shrink = 2
	// borderPx of black around the shrunk screen lets its edges blur like the rest.
	borderPx = 4
	// whiteShare is how bright a white screen is at the middle of the picture.
	whiteShare = 0.82
)

// display turns the phone's pixels into the light that they send to the camera.
type display struct {
	box          image.Rectangle
	lookup, gain *gocv.Mat
	blurPx       float64
	// Working space, kept because allocating it costs as much as filling it.
	shrunk, padded, colour, unused *gocv.Mat
}

// screenBox is the part of the picture that the screen can light.
func screenBox(o optics, placement phone.Placement) image.Rectangle {
	corners := []space.ScreenPx{{}, {X: phone.WidthPx}, {X: phone.WidthPx, Y: phone.HeightPx}, {Y: phone.HeightPx}}
	var pixels []space.XY
	for i, corner := range corners {
		pixels = o.outline(pixels, placement.ToBed(corner), placement.ToBed(corners[(i+1)%len(corners)]), 0)
	}
	return boxAround(pixels)
}

func (m *mats) display(o optics, f flaws, placement phone.Placement) display {
	box := screenBox(o, placement)
	if box.Empty() {
		// OpenCV takes no empty matrix, and one pixel of border is as dark.
		box = image.Rect(0, 0, 1, 1)
	}
	return display{
		box: box,
		lookup: m.lookup(box, func(px space.CameraPx) space.XY {
			on := placement.ToScreen(o.trace(px, 0))
			return space.XY{X: borderPx + on.X/shrink, Y: borderPx + on.Y/shrink}
		}),
		gain:   m.shade(box, func(px space.CameraPx) float64 { return whiteShare * f.vignette(px) }),
		blurPx: f.blurPx * phone.WidthPx / shrink / phone.WidthMM / pxPerMM,
		shrunk: m.empty(), padded: m.empty(), colour: m.empty(), unused: m.empty(),
	}
}

// shine draws the screen's light into its box of a whole picture.
func (d display) shine(screen *image.RGBA, picture *gocv.Mat) {
	var m mats
	defer m.free()
	gocv.Resize(*m.wrap(screen), d.shrunk, screen.Rect.Size().Div(shrink), 0, 0, gocv.InterpolationArea)
	gocv.CvtColor(*d.shrunk, d.colour, gocv.ColorRGBAToBGR)
	gocv.CopyMakeBorder(*d.colour, d.padded, borderPx, borderPx, borderPx, borderPx, gocv.BorderConstant, color.RGBA{})
	blur(d.padded, d.blurPx)
	lit := m.keep(picture.Region(d.box))
	gocv.Remap(*d.padded, lit, d.lookup, d.unused, gocv.InterpolationLinear, gocv.BorderConstant, color.RGBA{})
	dim(lit, d.gain)
}
