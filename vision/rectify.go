package vision

import (
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// warp turns the camera's picture into an upright picture of the screen alone.
type warp struct {
	size image.Point
	// lookup holds, for each pixel of the result, its place in the camera's picture.
	lookup, none gocv.Mat
}

func newWarp(m *model.Model, size image.Point) *warp {
	w := &warp{size: size, lookup: gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV32FC2), none: gocv.NewMat()}
	places, _ := w.lookup.DataPtrFloat32() // fails only for a Mat of another type
	stepX, stepY := float64(m.Screen.Width)/float64(size.X), float64(m.Screen.Height)/float64(size.Y)
	for y := range size.Y {
		for x := range size.X {
			p := m.ScreenToCamera(space.ScreenPx{X: (float64(x) + 0.5) * stepX, Y: (float64(y) + 0.5) * stepY})
			i := 2 * (y*size.X + x)
			places[i], places[i+1] = float32(p.X), float32(p.Y)
		}
	}
	return w
}

// apply gives a BGR picture that the caller closes.
func (w *warp) apply(shot Shot) (gocv.Mat, error) { return w.applyAt(shot, gocv.IMReadColor) }

func (w *warp) applyAt(shot Shot, size gocv.IMReadFlag) (gocv.Mat, error) {
	raw, err := shot.decode(size)
	if err != nil {
		return raw, err
	}
	defer raw.Close()
	flat := gocv.NewMat()
	gocv.Remap(raw, &flat, &w.lookup, &w.none, gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
	return flat, nil
}

func (w *warp) close() {
	_ = w.lookup.Close()
	_ = w.none.Close()
}
