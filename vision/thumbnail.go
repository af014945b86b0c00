package vision

import (
	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
)

// thumbnailSide is a thumbnail's shorter side, about what half a 1080p frame holds of a phone.
const thumbnailSide = 320

// Thumbnails makes small JPEGs of the screen, apart from any Eye. It is for one goroutine at a time.
type Thumbnails struct {
	model *model.Model
	warp  *warp
}

// Of rectifies a shot at half its size, which decodes in much less time.
func (t *Thumbnails) Of(shot Shot, m *model.Model) ([]byte, error) {
	if m != t.model {
		t.Close()
		t.model, t.warp = m, newWarp(m, screenAt(m, thumbnailSide), gocv.IMReadReducedColor2)
	}
	flat, err := t.warp.apply(shot)
	if err != nil {
		return nil, err
	}
	defer flat.Close()
	return encode(flat)
}

// Close frees the map.
func (t *Thumbnails) Close() {
	t.warp.close()
	*t = Thumbnails{}
}
