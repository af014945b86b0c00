package phone

import (
	"flag"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// Each run draws the same cases; -rapid.seed chooses others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestOnlyLongGroundedContactsOnTheScreenRegister(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := newHand(rapid.Uint64().Draw(t, "seed"))
		h.ungrounded = rapid.IntRange(0, 4).Draw(t, "ground") == 0
		at := space.ScreenPx{X: float64(rapid.IntRange(-30, 1110).Draw(t, "x")) + 0.3, Y: float64(rapid.IntRange(-30, 2430).Draw(t, "y")) + 0.3}
		lastsMs := rapid.IntRange(20, 60).Draw(t, "ms")
		h.press(at, time.Duration(lastsMs)*ms)

		inside, touches, stylus := Screen.Contains(action.Point(at)), h.Touches(), h.State().Stylus
		if want := inside && !h.ungrounded && lastsMs >= 25; (len(touches) == 1) != want {
			t.Fatalf("touches: %v, want one: %v", touches, want)
		}
		for _, touch := range touches {
			if space.Distance(touch.Start(), at) > 1e-6 || touch.DurationMs != float64(lastsMs) {
				t.Errorf("felt %+v", touch)
			}
		}
		if stylus.Presses != 1 || stylus.Down || stylus.LongestDownMs != float64(lastsMs) || (stylus.PressesOutside == 0) != inside {
			t.Errorf("saw %+v", stylus)
		}
	})
}

func TestPhoneLiesNearTheMiddleEitherWayUpAndWithinReach(t *testing.T) {
	topsToTheRight := 0
	for seed := range uint64(200) {
		p := New(seed).Placement()
		top, corner := p.ToBed(space.ScreenPx{X: 540}), p.ToBed(space.ScreenPx{})
		skew := math.Atan((top.Y-p.Centre.Y)/(top.X-p.Centre.X)) * 180 / math.Pi
		if math.Hypot(p.Centre.X-110, p.Centre.Y-70) > 8 || math.Abs(skew) > 5 || corner.X < 0 || corner.X > desk.TravelXMM {
			t.Errorf("seed %d: %+v", seed, p)
		}
		// Seen from above, the left corner is anticlockwise of the top, or the screen is mirrored.
		if (top.X-p.Centre.X)*(corner.Y-p.Centre.Y) < (top.Y-p.Centre.Y)*(corner.X-p.Centre.X) {
			t.Errorf("seed %d is mirrored", seed)
		}
		if top.X > p.Centre.X {
			topsToTheRight++
		}
	}
	if topsToTheRight < 70 || topsToTheRight > 130 {
		t.Errorf("%d of 200 point right", topsToTheRight)
	}
}

func TestGesturesFollowAndroidsRules(t *testing.T) {
	down := func(px float64) space.ScreenPx { return space.ScreenPx{X: middle.X, Y: middle.Y + px} }
	taps := func(gap time.Duration, places ...space.ScreenPx) func(*hand) {
		return func(h *hand) {
			for _, at := range places {
				h.press(at, 40*ms)
				h.clock += gap
			}
		}
	}
	for name, c := range map[string]struct {
		do   func(*hand)
		want []Gesture
	}{
		"399 ms":            {func(h *hand) { h.press(middle, 399*ms) }, []Gesture{Tap}},
		"400 ms":            {func(h *hand) { h.press(middle, 400*ms) }, []Gesture{LongPress}},
		"within the slop":   {func(h *hand) { h.swipe(middle, down(20), 40*ms, 0) }, []Gesture{Tap}},
		"past the slop":     {func(h *hand) { h.swipe(middle, down(22), 40*ms, 50*ms) }, []Gesture{Drag}},
		"lifted in motion":  {func(h *hand) { h.swipe(middle, down(600), 200*ms, 30*ms) }, []Gesture{Fling}},
		"still for 40 ms":   {func(h *hand) { h.swipe(middle, down(600), 200*ms, 40*ms) }, []Gesture{Drag}},
		"too slow to fling": {func(h *hand) { h.swipe(middle, down(100), time.Second, 0) }, []Gesture{Drag}},
		"three quick taps":  {taps(100*ms, middle, middle, middle), []Gesture{Tap, DoubleTap, Tap}},
		"a gap of 39 ms":    {taps(39*ms, middle, middle), []Gesture{Tap, Tap}},
		"a gap of 301 ms":   {taps(301*ms, middle, middle), []Gesture{Tap, Tap}},
		"far apart":         {taps(100*ms, middle, down(300)), []Gesture{Tap, Tap}},
	} {
		h := newHand(1)
		if c.do(h); !slices.Equal(h.gestures(), c.want) {
			t.Errorf("%s: got %v, want %v", name, h.gestures(), c.want)
		}
	}
}

func TestTouchEndsWhereTheTipLeavesTheScreen(t *testing.T) {
	h := newHand(1)
	h.tap(middle)
	before := Record{h.Touches(), h.State().Stylus}
	h.swipe(middle, space.ScreenPx{X: 1540, Y: 1200}, 100*ms, 0)
	since := Record{h.Touches(), h.State().Stylus}.Since(before)
	if len(since.Touches) != 1 || math.Abs(since.Touches[0].EndX-1075) > 6 {
		t.Errorf("felt %+v", since.Touches)
	}
	if want := (Stylus{Presses: 1, LongestDownMs: 100, PressesOutside: 1, Drags: 1}); since.Stylus != want {
		t.Errorf("saw %+v", since.Stylus)
	}
}

func TestBumpMovesTheGlassUnderTheTip(t *testing.T) {
	h := newHand(1)
	tip := h.Placement().ToBed(middle)
	h.Bump(desk.MM{X: 3, Y: 4}, 2)
	h.Feel(desk.Contact{Phase: desk.Down, At: tip, Grounded: true})
	if !h.State().StylusDown {
		t.Error("the stylus is not down")
	}
	h.Feel(desk.Contact{Phase: desk.Up, At: tip, Time: 40 * ms, Grounded: true})
	if miss := DistanceMM(h.Touches()[0].Start(), middle); math.Abs(miss-5) > 1e-6 {
		t.Errorf("missed by %v mm, want 5", miss)
	}
}
