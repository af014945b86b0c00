package kinematics

import (
	"math"
	"sort"
	"time"
)

const (
	// lineCells is even, so that the two ramps of a short line meet on a boundary.
	lineCells = 32
	// nowhere is a move too short for any motor to make, in any unit.
	nowhere = 1e-6
)

// Trajectory is a move from rest to rest, within every motor's speed and acceleration.
type Trajectory struct {
	// place gives the pose at a share of the way to the goal; a run-out goes beyond 1.
	place func(share float64) Joints
	arm   *Arm
	// goal is the number of cells up to the goal.
	goal   float64
	knots  []knot
	passes float64
}

// Travel is the quickest move between two poses: a straight line of the motors,
// or of the tip on a delta, which would otherwise sag into the glass. It is
// false when there is no such move.
func (a *Arm) Travel(from, to Joints) (Trajectory, bool) {
	if a.Sags() {
		return a.Line(a.Forward(from), a.Forward(to), 0, false)
	}
	start, end := a.Motors(from), a.Motors(to)
	span := apart(start, end)
	t := Trajectory{arm: a, goal: 2, knots: []knot{{}}, place: func(share float64) Joints { return from.Between(to, share) }}
	if span > nowhere {
		t.knots, t.passes = newProfile(a.Joints, []Joints{start, start.Between(end, 0.5), end}).run(math.Inf(1), 2)
	}
	return t, !math.IsNaN(span) && !math.IsInf(span, 0)
}

// Line moves the tip straight, so that it reaches to after the given time, or
// as little later as the motors need. With atSpeed it does not slow down for
// to, and brakes beyond it, as far as the reach leaves room. It is false when
// the line leaves a joint's range.
func (a *Arm) Line(from, to Tip, takes time.Duration, atSpeed bool) (Trajectory, bool) {
	t := Trajectory{arm: a, goal: lineCells, knots: []knot{{}}, place: func(share float64) Joints {
		pose, _ := a.Inverse(from.Between(to, share))
		return pose
	}}
	motors := make([]Joints, 0, lineCells+1)
	for i := range lineCells + 1 {
		pose, ok := a.Inverse(from.Between(to, float64(i)/lineCells))
		if !ok {
			return t, false
		}
		motors = append(motors, a.Motors(pose))
	}
	if apart(motors[0], motors[lineCells]) <= nowhere {
		return t, true
	}
	for i := lineCells + 1; atSpeed && i <= 3*lineCells; i++ {
		pose, ok := a.within(from.Between(to, float64(i)/lineCells))
		if !ok {
			break
		}
		motors = append(motors, a.Motors(pose))
	}
	t.knots, t.passes = newProfile(a.Joints, motors).paced(takes.Seconds(), lineCells)
	return t, true
}

func apart(a, b Joints) float64 {
	return math.Abs(b[0]-a[0]) + math.Abs(b[1]-a[1]) + math.Abs(b[2]-a[2])
}

// Duration is the time until the machine rests again.
func (t Trajectory) Duration() time.Duration { return duration(t.knots[len(t.knots)-1].seconds) }

// Passes is the time at the goal. It is before Duration only on a line that leaves at speed.
func (t Trajectory) Passes() time.Duration { return duration(t.passes) }

// At is the pose at a time. Before the start and after the end, the machine rests.
func (t Trajectory) At(elapsed time.Duration) Joints { return t.place(t.Share(elapsed)) }

// End is the pose at which the machine rests.
func (t Trajectory) End() Joints { return t.At(math.MaxInt64) }

// Share is how much of the way to the goal is covered at a time. A run-out goes beyond 1.
func (t Trajectory) Share(elapsed time.Duration) float64 {
	now := max(0, elapsed.Seconds())
	next := sort.Search(len(t.knots), func(i int) bool { return t.knots[i].seconds > now })
	from := t.knots[next-1]
	if next == len(t.knots) {
		return max(1, from.cells/t.goal)
	}
	to, since := t.knots[next], now-from.seconds
	return (from.cells + since*(from.speed+(to.speed-from.speed)*since/(to.seconds-from.seconds)/2)) / t.goal
}

// When is the inverse of Share, to the microsecond.
func (t Trajectory) When(share float64) time.Duration {
	reached := func(us int) bool { return t.Share(time.Duration(us)*time.Microsecond) >= share }
	return time.Duration(sort.Search(int(t.Duration().Microseconds()), reached)) * time.Microsecond
}

// Along is the pose at a share of the way.
func (t Trajectory) Along(share float64) Joints { return t.place(share) }

// TopSpeed is the highest speed, in shares of the way a second.
func (t Trajectory) TopSpeed() (top float64) {
	for _, k := range t.knots {
		top = max(top, k.speed/t.goal)
	}
	return top
}

// Chords cuts the way between two shares into equal parts, for a board that
// moves its joints only in straight lines. It gives the share at the end of
// each, and makes as few as keep the tip within the tolerance of the path.
func (t Trajectory) Chords(from, to, toleranceMM float64) (ends []float64) {
	for parts := 1; ; parts++ {
		ends = ends[:0]
		start, fits := from, true
		for i := 1; i <= parts; i++ {
			end := from + (to-from)*float64(i)/float64(parts)
			fits = fits && t.bulge(start, end) <= toleranceMM
			ends, start = append(ends, end), end
		}
		if fits || parts == lineCells {
			return ends
		}
	}
}

// bulge is how far from the path the tip is, halfway along a chord.
func (t Trajectory) bulge(from, to float64) float64 {
	return distance(t.arm.Forward(t.place(from).Between(t.place(to), 0.5)), t.arm.Forward(t.place((from+to)/2)))
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}
