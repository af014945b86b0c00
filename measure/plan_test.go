package measure

import (
	"bytes"
	"encoding/xml"
	"image"
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// flat is a phone of 16 px/mm that lies square, 20 mm from the machine's origin.
func flat() *model.Model {
	return &model.Model{
		Screen:        action.Screen{Width: 1080, Height: 2400, CornerRadius: 90},
		ScreenToIdeal: model.Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}, IdealToArm: model.Homography{0, 1. / 16, 20, 1. / 16, 0, 20, 0, 0, 1},
	}
}

func TestEveryGestureIsValidAndStaysOnThePage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, taps, m := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 40).Draw(t, "taps"), flat()
		page := image.Rect(0, rapid.IntRange(0, 700).Draw(t, "top"), 1080, rapid.IntRange(1600, 2400).Draw(t, "bottom"))
		can := action.Capabilities{Screen: m.Screen, Actions: []action.Type{action.Tap, action.LongPress, action.Swipe}}
		gestures, err := plan(seed, taps, page, m, can.Actions)
		if again, _ := plan(seed, taps, page, m, can.Actions); err != nil || len(gestures) != taps+2*((taps+4)/5) || !reflect.DeepEqual(gestures, again) {
			t.Fatalf("%d gestures, %v; or the seed does not fix them", len(gestures), err)
		}
		for _, g := range gestures {
			if err := can.Admit(g); err != nil {
				t.Fatal(err)
			}
			for _, p := range g.Points() {
				if !image.Pt(int(p.X), int(p.Y)).In(page.Inset(30)) {
					t.Fatalf("a %s at %v is within 2 mm of the edge of %v", g.Type, p, page)
				}
			}
		}
	})
}

func TestATinyPageIsRefused(t *testing.T) {
	if gestures, err := plan(1, 5, image.Rect(0, 0, 1080, 300), flat(), gestureTypes); err == nil {
		t.Errorf("planned %v", gestures)
	}
}

func TestFloorOfTheReferenceGantryIsTheSlowerAxisPlus70ms(t *testing.T) {
	m := flat()
	floor, to := NewFloor(configs.Default(), kinematics.Tuning{}, m), space.ScreenPx{X: 480, Y: 1440}
	// 90 mm at 300 mm/s, and 60 ms more to start and stop at 5,000 mm/s².
	if got := floor.Travel(m.ScreenToArm(space.ScreenPx{}), to) + floor.Press(to, 0); (got - 430*time.Millisecond).Abs() > time.Millisecond {
		t.Errorf("the floor is %v", got)
	}
}

func TestReportKeepsBiasApartFromErrorAndPlotsAPerfectRig(t *testing.T) {
	aimed := space.ScreenPx{X: 500, Y: 500}
	tap := func(dx float64) Sample {
		return Sample{Action: action.Tap, Aimed: aimed, Felt: space.ScreenPx{X: aimed.X + 16*dx, Y: aimed.Y}, ErrorMM: math.Abs(dx), Ms: 300, FloorMs: 250}
	}
	r := summarise(1, flat(), []Sample{tap(0.5), tap(-0.25), {Action: action.Swipe, ErrorMM: 9, Ms: 700, FloorMs: 600}})
	if r.TapErrorMM != (Spread{0.375, 0.5, 0.5}) || math.Hypot(r.TapBiasMM.X-0.125, r.TapBiasMM.Y) > 1e-9 || len(r.Times) != 2 || r.Times[1].Ms.Mean != 700 {
		t.Errorf("%+v", r)
	}
	svg, err := summarise(1, flat(), []Sample{tap(0)}).Plot()
	if err != nil || xml.Unmarshal(svg, new(struct{})) != nil || bytes.Contains(svg, []byte("NaN")) {
		t.Errorf("%v: %s", err, svg)
	}
}
