package kinematics

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/space"
)

var reference = Limits{Travel: space.ArmMM{X: 220, Y: 140}, MarginMM: 1, SpeedMMS: 300, AccelMMS2: 5000}

func drawGantry(t *rapid.T) Gantry {
	limits := reference
	limits.SpeedMMS = rapid.Float64Range(5, 2000).Draw(t, "speed")
	limits.AccelMMS2 = rapid.Float64Range(10, 50_000).Draw(t, "accel")
	return rapid.SampledFrom([]Gantry{Cartesian(limits), CoreXY(limits)}).Draw(t, "gantry")
}

func drawPoint(t *rapid.T) space.ArmMM {
	return space.ArmMM{
		X: float64(rapid.IntRange(1000, 219_000).Draw(t, "x µm")) / 1000,
		Y: float64(rapid.IntRange(1000, 139_000).Draw(t, "y µm")) / 1000,
	}
}

func TestMoveTimesMatchSumsDoneByHand(t *testing.T) {
	for _, c := range []struct {
		gantry Gantry
		to     space.ArmMM
		wantMS float64
	}{
		{Cartesian(reference), space.ArmMM{}, 0},
		{Cartesian(reference), space.ArmMM{X: 2}, 40},   // never cruises
		{Cartesian(reference), space.ArmMM{Y: 18}, 120}, // just reaches full speed
		{Cartesian(reference), space.ArmMM{X: 90, Y: 60}, 360},
		{CoreXY(reference), space.ArmMM{X: 90}, 360},
		{CoreXY(reference), space.ArmMM{X: 90, Y: 60}, 560},
	} {
		if got := c.gantry.MoveTime(space.ArmMM{}, c.to); math.Abs(got.Seconds()*1000-c.wantMS) > 1e-3 {
			t.Errorf("%+v: took %v", c, got)
		}
	}
}

func TestReachLeavesOutTheMargin(t *testing.T) {
	for p, want := range map[space.ArmMM]bool{
		{X: 1, Y: 1}: true, {X: 219, Y: 139}: true,
		{X: 0.99, Y: 70}: false, {X: 219.01, Y: 70}: false, {X: 110, Y: 0.99}: false, {X: 110, Y: 139.01}: false,
		{X: math.NaN(), Y: 70}: false, {X: 110, Y: math.Inf(1)}: false,
	} {
		if got := Cartesian(reference).Reaches(p); got != want {
			t.Errorf("Reaches(%v) = %v", p, got)
		}
	}
}

func TestStylusUndoesMotors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, p := drawGantry(t), drawPoint(t)
		if back := g.Stylus(g.Motors(p)); space.Distance(p, back) > 1e-9 {
			t.Fatalf("%v came back as %v", p, back)
		}
	})
}

func TestMoveTimeIsSymmetricAndNoDetourIsFaster(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, a, b, via := drawGantry(t), drawPoint(t), drawPoint(t), drawPoint(t)
		direct := g.MoveTime(a, b)
		if back := g.MoveTime(b, a); back != direct {
			t.Fatalf("%v there, %v back", direct, back)
		}
		if detour := g.MoveTime(a, via) + g.MoveTime(via, b); detour < direct-time.Microsecond {
			t.Fatalf("%v direct, %v by a detour", direct, detour)
		}
	})
}

func TestPaceArrivesOnTimeWithinTheMotorsLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, a, b := drawGantry(t), drawPoint(t), drawPoint(t)
		if a == b {
			t.Skip("no move")
		}
		want := time.Duration(rapid.IntRange(0, 10_000).Draw(t, "ms")) * time.Millisecond
		speed, takes := g.Pace(a, b, want)
		if best := max(want, g.MoveTime(a, b)); (takes - best).Abs() > time.Microsecond {
			t.Fatalf("takes %v, want %v", takes, best)
		}

		// Integrate the busier motor's speed, ramping at its limit from both ends.
		delta := g.Motors(space.ArmMM{X: b.X - a.X, Y: b.Y - a.Y})
		length := max(math.Abs(delta.A), math.Abs(delta.B))
		cruise := speed * length / space.Distance(a, b)
		const slices = 5000
		covered, total := 0.0, takes.Seconds()
		for i := range slices {
			at := (float64(i) + 0.5) * total / slices
			covered += min(cruise, g.limits.AccelMMS2*min(at, total-at)) * total / slices
		}
		if cruise > g.limits.SpeedMMS*(1+1e-9) || math.Abs(covered-length) > length/1000 {
			t.Fatalf("covered %g of %g mm at %g mm/s", covered, length, cruise)
		}
	})
}
