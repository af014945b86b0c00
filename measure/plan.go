package measure

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	// tapInsetMM keeps a tap that misses off the browser's bars, and swipeInsetMM keeps a swipe out of the system's edge gestures.
	tapInsetMM, swipeInsetMM = 2, 10
	// apartMM is the least way between two places running, so that each gesture is new to the phone and to the camera.
	apartMM = 10
	// swipeMMS is a drag that any machine can keep up with.
	swipeMMS    = 80
	longSwipeMM = 40
	longPressMs = 500
	// tapsPerOther is how many taps are made for each one of another gesture.
	tapsPerOther = 5
)

var gestureTypes = []action.Type{action.Tap, action.DoubleTap, action.LongPress, action.Swipe}

// plan draws the gestures, all of them on the page.
func plan(seed uint64, taps int, page image.Rectangle, fitted *model.Model, can []action.Type) (gestures []action.Action, _ error) {
	px := fitted.PxPerMM()
	if float64(max(page.Dx(), page.Dy())) < (2*swipeInsetMM+3*apartMM)*px || float64(min(page.Dx(), page.Dy())) < 3*swipeInsetMM*px {
		return nil, errors.New("the page is under 30 × 50 mm, which is too small to measure on; use `robothand calibrate verify`")
	}
	random, last := rand.New(rand.NewPCG(seed, 0)), fitted.Centre()
	next := func(insetMM float64) action.Point {
		for box := page.Inset(int(insetMM * px)); ; {
			p := space.ScreenPx{X: float64(box.Min.X + random.IntN(box.Dx())), Y: float64(box.Min.Y + random.IntN(box.Dy()))}
			if p = fitted.Inset(p, tapInsetMM); space.Distance(p, last) >= apartMM*px {
				last = p
				return action.Point(p)
			}
		}
	}
	for _, kind := range gestureTypes {
		count := (taps + tapsPerOther - 1) / tapsPerOther
		if kind == action.Tap {
			count = taps
		} else if !slices.Contains(can, kind) {
			continue
		}
		for range count {
			a := action.Action{Type: kind}
			if kind == action.Swipe {
				from, towards := space.ScreenPx(next(swipeInsetMM)), space.ScreenPx(next(swipeInsetMM))
				to := space.Between(from, towards, min(1, longSwipeMM*px/space.Distance(from, towards)))
				a.From, a.To, a.DurationMs = new(action.Point(from)), new(action.Point(to)), new(int(1000*space.Distance(from, to)/px/swipeMMS))
				last = from
			} else {
				p := next(tapInsetMM)
				a.Target = action.At(p.X, p.Y)
			}
			if kind == action.LongPress {
				a.DurationMs = new(longPressMs)
			}
			gestures = append(gestures, a)
		}
	}
	return gestures, nil
}
