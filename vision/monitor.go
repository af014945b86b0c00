package vision

import (
	"image"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
)

const (
	// liveSide is the shorter side of a live picture of the screen, which is nearly all that a 1080p frame holds of a phone.
	liveSide = 540
	// liveQuality spends no bytes on the sensor's noise.
	liveQuality = 72
	// thumbnailSide is about what a 1080p frame holds of a phone at half its size, which decodes in much less time.
	thumbnailSide = 320
)

// Monitor makes JPEGs for people to look at, apart from any Eye. It is for one goroutine at a time.
type Monitor struct {
	model *model.Model
	side  int
	warp  *warp
}

// Screen is the screen alone, upright, for a live view.
func (v *Monitor) Screen(shot Shot, m *model.Model) ([]byte, error) {
	return jpegOf(v.warpFor(m, liveSide, gocv.IMReadColor).apply, shot, liveQuality)
}

// Thumbnail is a smaller picture of the screen, for a receipt.
func (v *Monitor) Thumbnail(shot Shot, m *model.Model) ([]byte, error) {
	return jpegOf(v.warpFor(m, thumbnailSide, gocv.IMReadReducedColor2).apply, shot, stillQuality)
}

// Whole is all of the shot, at half its size.
func (*Monitor) Whole(shot Shot) ([]byte, error) {
	return jpegOf(func(s Shot) (gocv.Mat, error) { return s.decode(gocv.IMReadReducedColor2) }, shot, liveQuality)
}

// Close frees the map.
func (v *Monitor) Close() {
	v.warp.close()
	*v = Monitor{}
}

func (v *Monitor) warpFor(m *model.Model, side int, decoded gocv.IMReadFlag) *warp {
	if m != v.model || side != v.side {
		v.Close()
		size := image.Pt(m.Screen.Width, m.Screen.Height).Mul(side).Div(min(m.Screen.Width, m.Screen.Height))
		*v = Monitor{m, side, newWarp(m, size, decoded)}
	}
	return v.warp
}

func jpegOf(draw func(Shot) (gocv.Mat, error), shot Shot, quality int) ([]byte, error) {
	picture, err := draw(shot)
	if err != nil {
		return nil, err
	}
	defer picture.Close()
	return encodeAt(picture, quality)
}
