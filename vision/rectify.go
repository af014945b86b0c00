package vision

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// fractionBits is how finely OpenCV interpolates between pixels.
const fractionBits = 5

// warp turns the camera's picture into an upright picture of the screen alone.
type warp struct {
	size image.Point
	// decoded is how a shot is decoded for this warp.
	decoded gocv.IMReadFlag
	// whole and fraction hold, for each pixel of the result, its place in the camera's
	// picture. They are in OpenCV's fixed point, which it would otherwise convert to at each use.
	whole, fraction gocv.Mat
}

func newWarp(m *model.Model, size image.Point, decoded gocv.IMReadFlag) *warp {
	w := &warp{size, decoded, gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV16SC2), gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV16UC1)}
	// These fail only for a Mat of another type.
	whole, _ := w.whole.DataPtrInt16()
	fraction, _ := w.fraction.DataPtrUint16()
	stepX, stepY := float64(m.Screen.Width)/float64(size.X), float64(m.Screen.Height)/float64(size.Y)
	for i := range fraction {
		seen := m.ScreenToCamera(space.ScreenPx{X: (float64(i%size.X) + 0.5) * stepX, Y: (float64(i/size.X) + 0.5) * stepY})
		p := space.XY(seen)
		if decoded == gocv.IMReadReducedColor2 {
			p = halved(seen)
		}
		x, y := fixed(p.X), fixed(p.Y)
		const mask = 1<<fractionBits - 1
		whole[2*i], whole[2*i+1], fraction[i] = int16(x>>fractionBits), int16(y>>fractionBits), uint16(y&mask<<fractionBits|x&mask)
	}
	return w
}

// fixed stays in range, since whatever lies outside the picture shows its border.
func fixed(px float64) int {
	return int(math.Round(min(max(px, 0), model.MaxSidePx) * (1 << fractionBits)))
}

// apply gives a picture that the caller closes.
func (w *warp) apply(shot Shot) (gocv.Mat, error) {
	raw, err := shot.decode(w.decoded)
	if err != nil {
		return raw, err
	}
	defer raw.Close()
	flat := gocv.NewMat()
	gocv.Remap(raw, &flat, &w.whole, &w.fraction, gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
	return flat, nil
}

func (w *warp) close() {
	if w != nil {
		_ = w.whole.Close()
		_ = w.fraction.Close()
	}
}
