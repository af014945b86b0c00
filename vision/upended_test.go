package vision

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// A phone with a chin: laid the other way round, its screen is also in another place.
func TestOnlyTheSameScreenTurnedRoundIsUpended(t *testing.T) {
	const width, height, bezel, chin = 540, 1200, 30, 61
	same := model.Homography{1, 0, bezel, 0, 1, bezel, 0, 0, 1}
	camera := model.Camera{Width: 600, Height: 1300}
	camera.Lens = camera.PerfectLens()
	e := NewEye(nil, &model.Model{
		Screen: action.Screen{Width: width, Height: height}, Camera: camera, ScreenToIdeal: same, IdealToArm: same,
		Outline: model.Outline{
			{At: space.ScreenPx{X: -bezel}, Out: space.XY{X: -1}}, {At: space.ScreenPx{X: width + bezel}, Out: space.XY{X: 1}},
			{At: space.ScreenPx{Y: -bezel}, Out: space.XY{Y: -1}}, {At: space.ScreenPx{Y: height + chin}, Out: space.XY{Y: 1}},
		},
	}, 0)
	defer e.Close()
	// picture has small blots on half of its screen, in a light theme or a dark one.
	picture := func(seed uint64, dark, turned bool) Glance {
		random, grey := rand.New(rand.NewPCG(seed, 0)), image.NewGray(image.Rect(0, 0, 300, 650))
		const lastX, lastY = (width + 2*bezel) / 2, (height + bezel + chin) / 2
		for range 50 + random.IntN(400) {
			left, top := bezel+random.IntN(230), bezel+random.IntN(280)+280*int(seed%2)
			for i := range 36 {
				x, y := left+i%6, top+i/6
				if turned {
					x, y = lastX-x, lastY-y
				}
				grey.Pix[y*grey.Stride+x] = 200
			}
		}
		for i, v := range grey.Pix {
			if !dark {
				grey.Pix[i] = 220 - v
			}
		}
		return Glance{grey: grey}
	}
	for seed := range uint64(20) {
		earlier := e.Sketch(picture(seed, false, false), Mask{})
		for name, c := range map[string]struct {
			now  Glance
			want bool
		}{
			"turned round":    {picture(seed, false, true), true},
			"unchanged":       {picture(seed, false, false), false},
			"its dark theme":  {picture(seed, true, false), false},
			"another screen":  {picture(seed+101, false, false), false},
			"another, darker": {picture(seed+100, true, false), false},
		} {
			if got := e.Upended(c.now, e.Sketch(c.now, Mask{}), earlier); got != c.want {
				t.Errorf("seed %d, %s: upended is %v", seed, name, got)
			}
		}
	}
}
