package grbl_test

import (
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/sim/gantry"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func drawBench(t *rapid.T) *bench {
	dialect := rapid.SampledFrom([]string{"grbl", "grblhal", "fluidnc"}).Draw(t, "dialect")
	return homed(t, dialect, gantry.Options{Seed: rapid.Uint64().Draw(t, "seed"), Machine: rapid.SampledFrom([]string{"cartesian", "corexy"}).Draw(t, "machine")})
}

// drawPlace is on the grid of 0.1 mm, which is a whole number of steps.
func drawPlace(t *rapid.T) (x, y float64) {
	return float64(rapid.IntRange(-2200, -10).Draw(t, "x")) / 10, float64(rapid.IntRange(-1400, -10).Draw(t, "y")) / 10
}

func TestAnyPathAtTheRatedLimitsEndsWhereTheBoardSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := drawBench(t)
		var x, y float64
		for range rapid.IntRange(1, 5).Draw(t, "moves") {
			x, y = drawPlace(t)
			b.do(fmt.Sprintf("G0 X%.1f Y%.1f", x, y))
			if rapid.Bool().Draw(t, "hold") {
				b.Send("!")
				b.Wait(200 * ms)
				b.Send("~")
			}
		}
		b.do("G4 P0")
		b.wantStatus(fmt.Sprintf("<Idle|MPos:%.3f,%.3f,-1.000|", x, y))
		if off := distance(b.gantry.Pose().Tip, b.gantry.BedAt(x, y)); off > 0.1 {
			t.Fatalf("the tip is %.3f mm off", off)
		}
	})
}

func TestRapidTakesTheTimeOfItsLongerAxis(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := homed(t, "grbl", gantry.Options{})
		x, y := drawPlace(t)
		const speed, accel = gantry.SpeedMMPerS, gantry.AccelMMPerS2
		mm := -1 - min(x, y)
		peak := min(speed, math.Sqrt(mm*accel))
		floor := time.Duration((mm/max(peak, 1e-9) + peak/accel) * float64(time.Second))
		took := b.timed(func() { b.do(fmt.Sprintf("G0 X%.1f Y%.1f", x, y), "G4 P0") })
		if took < floor || took > floor+8*ms {
			t.Fatalf("%.1f mm took %v; the floor is %v", mm, took, floor)
		}
	})
}

func TestResetRecoversFromAnyGarbage(t *testing.T) {
	word := rapid.OneOf(
		rapid.SampledFrom(strings.Fields("G0 G1 G4 G10 G28 G38.2 G53 G91 G92 G93 M0 M2 M3 M4 $H $X $C $J= $N0= $SLP $RST=* $ = ? ! ~ \x18 \x84 \x85 \x91")),
		rapid.StringMatching(`[XYZFSPL]-?[0-9]{1,3}`),
		rapid.StringMatching(`\$(1|21|22|27|32|100|110|120)=[019]\n`),
		rapid.Just("\n"), rapid.Just("\n"),
		rapid.Map(rapid.Byte(), func(b byte) string { return string([]byte{b}) }),
	)
	rapid.Check(t, func(t *rapid.T) {
		b := drawBench(t)
		for _, w := range rapid.SliceOfN(word, 10, 60).Draw(t, "words") {
			b.Send(w)
			b.Wait(5 * ms)
		}
		// A reset can be lost in an alarm's pause or an EEPROM write.
		for range 3 {
			b.Send("\x18")
			b.Wait(1100 * ms)
		}
		b.listen(0)
		b.status()
	})
}
