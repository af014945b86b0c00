package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/space"
)

// trueRig draws a phone at any angle under a tilted, distorting camera, and a skewed arm.
func trueRig(random *rand.Rand) (rig Model, arm Homography) {
	spread := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	sin, cos := math.Sincos(spread(math.Pi))
	centred := Homography{1, 0, -540, 0, 1, -1200, 0, 0, 1}
	rig = Model{Screen: action.Screen{Width: 1080, Height: 2400, CornerRadius: 90}, Camera: Camera{Width: 1920, Height: 1080}}
	rig.Camera.Lens = Lens{Centre: space.CameraPx{X: 960 + spread(30), Y: 540 + spread(30)}, UnitPx: 1100, K1: spread(0.2), K2: spread(0.03)}
	rig.ScreenToIdeal = centred.then(Homography{0.4 * cos, -0.4 * sin, 0, 0.4 * sin, 0.4 * cos, 0, spread(1e-4), spread(1e-4), 1}).
		then(Homography{1, 0, 960, 0, 1, 540, 0, 0, 1})
	return rig, centred.then(Homography{0.063 * cos, 0.063*sin + spread(0.001), 110, 0.063 * sin, -0.063 * cos, 70, 0, 0, 1})
}

func fitted(t *testing.T, seed uint64) (fit, truth Model, arm Homography) {
	random := rand.New(rand.NewPCG(seed, 0))
	truth, arm = trueRig(random)
	var sightings []Sighting
	var touches []Touch
	for i := range 105 {
		p := space.ScreenPx{X: 77 + 154*float64(i%7), Y: 80 + 160*float64(i/7)}
		seen := truth.ScreenToCamera(p)
		seen.X, seen.Y = seen.X+0.1*random.NormFloat64(), seen.Y+0.1*random.NormFloat64()
		if i%23 == 5 { // a misread code, or half a dot
			seen.X += math.Pow(10, 0.5+2*random.Float64())
		}
		sightings = append(sightings, Sighting{p, seen})
		if i%6 == 0 {
			at := arm.Apply(space.XY(p))
			touches = append(touches, Touch{Screen: p, Arm: space.ArmMM{X: at.X + 0.05*random.NormFloat64(), Y: at.Y + 0.05*random.NormFloat64()}})
		}
	}
	fit = Model{Screen: truth.Screen, Camera: Camera{Width: 1920, Height: 1080}}
	if kept, err := fit.FitCamera(sightings); err != nil || kept < 97 || kept > 100 {
		t.Fatalf("seed %d: kept %d of 100 good sightings and 5 bad: %v", seed, kept, err)
	}
	if err := fit.FitArm(touches); err != nil {
		t.Fatal(err)
	}
	return fit, truth, arm
}

func TestFitRecoversAnyRigDespiteOutliers(t *testing.T) {
	for seed := range uint64(25) {
		fit, truth, arm := fitted(t, seed)
		for _, p := range []space.ScreenPx{{}, {X: 1080}, {Y: 2400}, {X: 1080, Y: 2400}, {X: 500, Y: 1100}} {
			if off := space.Distance(fit.ScreenToCamera(p), truth.ScreenToCamera(p)); off > 0.6 {
				t.Errorf("seed %d: %v is %.2f camera pixels off", seed, p, off)
			}
			if off := space.Distance(fit.ScreenToArm(p), space.ArmMM(arm.Apply(space.XY(p)))); off > 0.15 {
				t.Errorf("seed %d: %v is %.2f mm off", seed, p, off)
			}
		}
	}
}

func TestTouchesInALineFixNoMap(t *testing.T) {
	fit, _, _ := fitted(t, 1)
	var touches []Touch
	for i := range 5 {
		touches = append(touches, Touch{Screen: space.ScreenPx{X: 100 * float64(i), Y: 300}, Arm: space.ArmMM{X: float64(i), Y: float64(i * i)}})
	}
	if fit.FitArm(touches) == nil || fit.FitArm(touches[:2]) == nil {
		t.Error("a map was fitted")
	}
}

func TestInsetKeepsEveryAimOnTheScreenAndMovesItLittle(t *testing.T) {
	fit, _, _ := fitted(t, 2)
	random, margin := rand.New(rand.NewPCG(1, 0)), 0.25*fit.PxPerMM()
	for range 20000 {
		p := space.ScreenPx{X: 1080 * math.Pow(random.Float64(), 4), Y: 2400 * (1 - math.Pow(random.Float64(), 4))}
		if !fit.Screen.Contains(action.Point(p)) {
			continue
		}
		aim := fit.Inset(p, 0.25)
		sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
		if scattered := (action.Point{X: aim.X + 0.99*margin*cos, Y: aim.Y + 0.99*margin*sin}); !fit.Screen.Contains(scattered) || space.Distance(p, aim) > margin*1.001 {
			t.Fatalf("%v is aimed at %v", p, aim)
		}
	}
}

func TestSilhouetteCarriesABeamOnPastWhatWasSeen(t *testing.T) {
	var glimpses []Glimpse
	for x := -30.0; x <= 30; x++ {
		for y := -30.0; y <= 30; y++ {
			glimpses = append(glimpses, Glimpse{Place: space.ArmMM{X: x, Y: y}, Hidden: math.Abs(x) < 8 && y > -8})
		}
	}
	s, tip := FitSilhouette(glimpses), space.ArmMM{X: 100, Y: 50}
	for place, want := range map[space.ArmMM]bool{tip: true, {X: 109, Y: 50}: true, {X: 100, Y: 300}: true, {X: 100, Y: 30}: false, {X: 120, Y: 300}: false} {
		if s.Covers(tip, place) != want {
			t.Errorf("covers %v: want %v", place, want)
		}
	}
}
