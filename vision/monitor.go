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
)

// Monitor makes the JPEGs of a live view, apart from any Eye. It is for one goroutine at a time.
type Monitor struct {
	model *model.Model
	warp  *warp
}

// Screen is the screen alone, upright.
func (v *Monitor) Screen(shot Shot, m *model.Model) ([]byte, error) {
	if m != v.model {
		v.Close()
		v.model, v.warp = m, newWarp(m, screenAt(m, liveSide), gocv.IMReadColor)
	}
	return encodeLive(v.warp.apply(shot))
}

// Whole is all of the shot, at half its size.
func (*Monitor) Whole(shot Shot) ([]byte, error) {
	return encodeLive(shot.decode(gocv.IMReadReducedColor2))
}

// Close frees the map.
func (v *Monitor) Close() {
	v.warp.close()
	*v = Monitor{}
}

func encodeLive(picture gocv.Mat, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer picture.Close()
	return encodeAt(picture, liveQuality)
}

// screenAt is the screen's shape with this shorter side.
func screenAt(m *model.Model, side int) image.Point {
	return image.Pt(m.Screen.Width, m.Screen.Height).Mul(side).Div(min(m.Screen.Width, m.Screen.Height))
}
