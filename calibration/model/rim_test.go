package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

func TestRoughCornersAndTheRimGiveTheScreenAndTheLens(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 2))
		truth, _ := trueRig(random)
		jitter := func(p space.CameraPx, px float64) space.CameraPx {
			return space.CameraPx{X: p.X + px*random.NormFloat64(), Y: p.Y + px*random.NormFloat64()}
		}
		var rim []space.CameraPx
		rough, corners := truth.SeenCorners(), truth.corners()
		for i := range 240 {
			p := space.Between(corners[i/60], corners[(i/60+1)%4], float64(i%60)/60)
			if i > 22 && i < 38 {
				p.Y = 90 // a notch
			}
			rim, rough[i/60] = append(rim, jitter(truth.ScreenToCamera(p), 0.3)), jitter(rough[i/60], 1)
		}
		fit := Model{Screen: truth.Screen, Camera: truth.Camera}
		fit.Camera.Lens = fit.Camera.PerfectLens()
		if fit.FitCorners(rough) != nil || fit.FitRim(rim) != nil {
			t.Fatalf("seed %d has no fit", seed)
		}
		for _, p := range append(corners, fit.Centre(), space.ScreenPx{Y: 600}) {
			if off := space.Distance(fit.ScreenToCamera(p), truth.ScreenToCamera(p)); off > 2.5 {
				t.Errorf("seed %d: %v is %.1f camera pixels off", seed, p, off)
			}
		}
		if rough[0], rough[1] = rough[1], rough[0]; fit.FitCorners(rough) == nil {
			t.Error("crossed corners were taken")
		}
	}
}

func TestGlassIsThePlaneThroughItsSoundings(t *testing.T) {
	for _, slope := range []space.XY{{}, {X: 0.01, Y: -0.004}} {
		truth := kinematics.Plane{HeightMM: 8, Slope: slope}
		var tips []kinematics.Tip
		for _, p := range []space.ArmMM{{X: 110, Y: 70}, {X: 50, Y: 45}, {X: 170, Y: 45}, {X: 170, Y: 95}} {
			tips = append(tips, truth.Above(p, 0))
		}
		far := space.ArmMM{X: 20, Y: 130}
		if glass, err := FitGlass(tips); err != nil || math.Abs(glass.Above(far, 0).HeightMM-truth.Above(far, 0).HeightMM) > 1e-9 {
			t.Errorf("got %+v, %v", glass, err)
		}
	}
}
