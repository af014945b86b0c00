package camera

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// Each run draws the same cases; -rapid.seed chooses others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestTraceUndoesProjectAtAnyHeight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		o, _, _ := setUp(seed, phone.New(seed).Placement())
		px := space.CameraPx{X: rapid.Float64Range(0, WidthPx).Draw(t, "x"), Y: rapid.Float64Range(0, HeightPx).Draw(t, "y")}
		height := rapid.Float64Range(-8, 15).Draw(t, "height")
		if miss := space.Distance(px, o.project(o.trace(px, height), height)); miss > 0.01 {
			t.Errorf("off by %v px", miss)
		}
	})
}

func TestScreenIsWhollyInViewAtItsReferenceSize(t *testing.T) {
	steepest := 0.0
	for seed := range uint64(5000) {
		placement := phone.New(seed).Placement()
		o, _, _ := setUp(seed, placement)
		seen := func(x, y float64) space.CameraPx { return o.project(placement.ToBed(space.ScreenPx{X: x, Y: y}), 0) }
		across, box := space.Distance(seen(0, 1200), seen(1080, 1200)), screenBox(o, placement)
		if across < 600 || across > 630 || box.Dx() < box.Dy() || !box.In(wholePicture.Inset(20)) {
			t.Fatalf("seed %d: %.0f px across, in %v", seed, across, box)
		}
		steepest = max(steepest, math.Acos(-o.forward.Z)/radians)
	}
	if steepest < 9.9 || steepest > 10 {
		t.Errorf("the steepest tilt is %v°", steepest)
	}
}
