package kinematics_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

func TestMoveTimesMatchSumsDoneByHand(t *testing.T) {
	for _, c := range []struct {
		machine string
		by      space.XY
		wantMS  float64
	}{
		{configs.Cartesian, space.XY{}, 0},
		{configs.Cartesian, space.XY{X: 2}, 40},   // never cruises
		{configs.Cartesian, space.XY{Y: 18}, 120}, // just reaches full speed
		{configs.Cartesian, space.XY{X: 90, Y: 60}, 360},
		{configs.CoreXY, space.XY{X: 90}, 360},
		{configs.CoreXY, space.XY{X: 90, Y: 60}, 560},
	} {
		a, from, to := shipped(t, c.machine, "").Arm(), space.ArmMM{X: 1, Y: 1}, space.ArmMM{X: 1 + c.by.X, Y: 1 + c.by.Y}
		line, _ := a.Line(kinematics.Tip{At: from}, kinematics.Tip{At: to}, 0, false)
		for _, got := range []time.Duration{a.MoveTime(from, to), line.Duration()} {
			if math.Abs(got.Seconds()*1000-c.wantMS) > 1e-3 {
				t.Errorf("%+v: took %v", c, got)
			}
		}
	}
}

// loads samples a move, and gives for each sample the largest share of a
// motor's speed or acceleration that is in use.
func loads(a *kinematics.Arm, move kinematics.Trajectory) (shares []float64) {
	const samples = 200
	step := move.Duration() / samples
	for i := range time.Duration(samples + 1) {
		before, now, after := a.Motors(move.At((i-1)*step)), a.Motors(move.At(i*step)), a.Motors(move.At((i+1)*step))
		share := 0.0
		for m, j := range a.Joints {
			speed, accel := (after[m]-now[m])/step.Seconds(), (after[m]-2*now[m]+before[m])/step.Seconds()/step.Seconds()
			share = max(share, math.Abs(speed)/j.Speed, math.Abs(accel)/j.Accel)
		}
		shares = append(shares, share)
	}
	return shares
}

func checkLoads(t *rapid.T, a *kinematics.Arm, move kinematics.Trajectory) (mean float64) {
	shares := loads(a, move)
	for i, share := range shares {
		if !(share < 1.02) {
			t.Fatalf("sample %d loads a motor to %.3f", i, share)
		}
		mean += share / float64(len(shares))
	}
	return mean
}

func drawEnds(t *rapid.T, a *kinematics.Arm) (from, to kinematics.Tip) {
	if from, to = drawTip(t, a), drawTip(t, a); from.At == to.At {
		t.Skip("no move")
	}
	return from, to
}

func TestTravelKeepsSomeMotorAtItsLimitAndNeverSags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawArm(t)
		from, to := drawEnds(t, a)
		move, ok := a.Travel(poseAt(t, a, from), poseAt(t, a, to))
		if !ok || apart(a.Forward(move.At(0)), from) > 1e-6 || apart(a.Forward(move.End()), to) > 1e-6 {
			t.Fatalf("went from %v to %v", a.Forward(move.At(0)), a.Forward(move.End()))
		}
		if mean := checkLoads(t, a, move); mean < 0.85 {
			t.Fatalf("the busiest motor works at %.2f of its limits", mean)
		}
		if halfway := a.Forward(move.At(move.Duration() / 2)); halfway.HeightMM < min(from.HeightMM, to.HeightMM)-1e-6 {
			t.Fatalf("sagged to %v", halfway)
		}
		if there, back := a.MoveTime(from.At, to.At), a.MoveTime(to.At, from.At); (there - back).Abs() > there/100 {
			t.Fatalf("%v there, %v back", there, back)
		}
	})
}

func TestLineIsStraightOnTimeAndWithinTheMotorsLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawArm(t)
		from, to := drawEnds(t, a)
		want, atSpeed := time.Duration(rapid.IntRange(0, 10_000).Draw(t, "ms"))*time.Millisecond, rapid.Bool().Draw(t, "at speed")
		line, ok := a.Line(from, to, want, atSpeed)
		fastest, _ := a.Line(from, to, 0, atSpeed)
		if best := max(want, fastest.Passes()); !ok || (line.Passes()-best).Abs() > 10*time.Microsecond {
			t.Fatalf("passes after %v, want %v", line.Passes(), best)
		}
		checkLoads(t, a, line)
		if apart(a.Forward(line.At(line.Passes())), to) > 1e-4 || !a.Reaches(a.Forward(line.End()).At) || !atSpeed && line.Duration() != line.Passes() {
			t.Fatalf("passes %v, and rests at %v", a.Forward(line.At(line.Passes())), a.Forward(line.End()))
		}
		when := line.Duration() * time.Duration(rapid.IntRange(0, 100).Draw(t, "percent")) / 100
		share := line.Share(when)
		if apart(a.Forward(line.At(when)), from.Between(to, share)) > 1e-6 || math.Abs(line.Share(line.When(share))-share) > 1e-3 {
			t.Fatalf("at %v it is at %v", when, a.Forward(line.At(when)))
		}
	})
}

func TestLineLeavesAtSpeedWhereThereIsRoom(t *testing.T) {
	for _, machine := range configs.Machines() {
		c := shipped(t, machine, "")
		a, middle := c.Arm(), c.Machine.Middle()
		tip := func(x float64) kinematics.Tip {
			return kinematics.Tip{At: space.ArmMM{X: x, Y: middle.Y}, HeightMM: a.RideMM}
		}
		leaves := func(toX float64) float64 {
			line, _ := a.Line(tip(toX-60), tip(toX), 300*time.Millisecond, true)
			return apart(a.Forward(line.At(line.Passes()-time.Millisecond)), tip(toX)) * 1000
		}
		if roomy, cramped := leaves(middle.X), leaves(a.Most.X); roomy < 200 || cramped > 20 {
			t.Errorf("%s: leaves at %.0f mm/s with room, and %.0f at the edge", machine, roomy, cramped)
		}
	}
}

func TestLineThroughAPlaceOutOfRangeIsRefused(t *testing.T) {
	a := shipped(t, configs.SCARA, "").Arm()
	// The ends are in range, and the middle is too near the shoulder.
	from, to := kinematics.Tip{At: space.ArmMM{X: 0, Y: 200}}, kinematics.Tip{At: space.ArmMM{X: 190, Y: 150}}
	poseAt(t, a, from)
	poseAt(t, a, to)
	if _, ok := a.Line(from, to, 0, false); ok {
		t.Error("planned it")
	}
}

func TestChordsKeepTheTipNearTheLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawArm(t)
		from, to := drawEnds(t, a)
		toleranceMM := rapid.Float64Range(0.05, 1).Draw(t, "tolerance")
		line, _ := a.Line(from, to, 0, false)
		start := 0.0
		for _, end := range line.Chords(0, 1, toleranceMM) {
			for _, part := range []float64{0.25, 0.5, 0.75} {
				if off := apart(a.Forward(line.Along(start).Between(line.Along(end), part)), from.Between(to, start+(end-start)*part)); off > toleranceMM*1.01 {
					t.Fatalf("%.3f mm off", off)
				}
			}
			start = end
		}
		if start != 1 {
			t.Fatalf("the chords end at %v", start)
		}
	})
}

func BenchmarkMoveTime(b *testing.B) {
	for _, machine := range configs.Machines() {
		a := shipped(b, machine, "").Arm()
		b.Run(machine, func(b *testing.B) {
			for b.Loop() {
				a.MoveTime(space.ArmMM{X: 50, Y: 60}, space.ArmMM{X: 170, Y: 100})
			}
		})
	}
}
