package canvas

import (
	"flag"
	"image"
	"image/color"
	"math"
	"testing"

	"pgregory.net/rapid"
)

// Each run draws the same cases; -rapid.seed chooses others.
func init() { _ = flag.Set("rapid.seed", "1") }

func inked(c Canvas) (area float64) {
	for i := 3; i < len(c.Pix); i += 4 {
		area += float64(c.Pix[i]) / 255
	}
	return area
}

func TestRoundBoxAndRoundOffMakeUpTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(2, 90).Draw(t, "w"), rapid.IntRange(2, 90).Draw(t, "h")
		radius := rapid.IntRange(0, min(w, h)/2).Draw(t, "radius")
		inside, outside := New(w+4, h+4, color.Transparent), New(w, h, color.Transparent)
		inside.RoundBox(image.Rect(2, 2, w+2, h+2), radius, color.White)
		outside.RoundOff(radius, color.White)
		corners, slack := (4-math.Pi)*float64(radius*radius), 0.1+0.2*float64(radius)
		if math.Abs(inked(outside)-corners) > slack || math.Abs(inked(inside)+corners-float64(w*h)) > slack {
			t.Errorf("inside %.2f, outside %.2f, want corners of %.2f", inked(inside), inked(outside), corners)
		}
	})
}
