package kinematics

import (
	"math"
	"time"

	"github.com/robothand/robothand/space"
)

// Spec is what every kind of machine is built from.
type Spec struct {
	// Least and Most are the corners of the box that the stylus is kept in.
	Least, Most space.ArmMM
	// Joints are X, Y and, where the tip has a height, Z.
	Joints []Joint
	// RideMM is the height at which Reaches and MoveTime are reckoned.
	RideMM float64
}

// linkage is the shape of one kind of machine.
type linkage interface {
	// inverse may return NaN for a place that the links can't span.
	inverse(Tip) Joints
	forward(Joints) Tip
}

// Arm is one geometry with its limits. It never changes.
type Arm struct {
	Spec
	linkage linkage
	coreXY  bool
	park    space.ArmMM
}

var _ Machine = (*Arm)(nil)

// Inverse gives the joints for a tip, and whether all are within their ranges.
// It leaves the box to Reaches.
func (a *Arm) Inverse(tip Tip) (Joints, bool) {
	const rounding = 1e-9
	pose := a.linkage.inverse(tip)
	clear(pose[len(a.Joints):])
	for i, j := range a.Joints {
		if inside := pose[i] >= j.Least+j.PullOff-rounding && pose[i] <= j.Most-j.PullOff+rounding; !inside {
			return pose, false
		}
	}
	return pose, true
}

// Forward gives the tip for the joints.
func (a *Arm) Forward(pose Joints) Tip { return a.linkage.forward(pose) }

// Motors is how far each motor has turned at a pose. They differ from the
// joints only on a CoreXY, whose motors carry X+Y and X-Y.
func (a *Arm) Motors(pose Joints) Joints {
	if a.coreXY {
		pose[0], pose[1] = pose[0]+pose[1], pose[0]-pose[1]
	}
	return pose
}

// Pose is the inverse of Motors.
func (a *Arm) Pose(motors Joints) Joints {
	if a.coreXY {
		motors[0], motors[1] = (motors[0]+motors[1])/2, (motors[0]-motors[1])/2
	}
	return motors
}

// Home is the pose after homing: each joint pulled off its switch.
func (a *Arm) Home() (pose Joints) {
	for i, j := range a.Joints {
		pose[i] = j.Most - j.PullOff
		if j.HomesLow {
			pose[i] = j.Least + j.PullOff
		}
	}
	return pose
}

// Park is where a machine that has homed at a pose should wait, clear of a
// phone in the middle. A gantry stays where it is.
func (a *Arm) Park(home Joints) space.ArmMM {
	if a.linkage == (rails{}) {
		return a.Forward(home).At
	}
	return a.park
}

// Sags reports whether a straight move of the joints dips towards the glass, as a delta's does.
func (a *Arm) Sags() bool {
	_, sags := a.linkage.(delta)
	return sags
}

// Bounds is the box of the Spec.
func (a *Arm) Bounds() (least, most space.ArmMM) { return a.Least, a.Most }

// Reaches reports whether p is in the box and within every joint's range.
func (a *Arm) Reaches(p space.ArmMM) bool {
	_, ok := a.within(Tip{At: p, HeightMM: a.RideMM})
	return ok
}

func (a *Arm) within(tip Tip) (Joints, bool) {
	pose, ok := a.Inverse(tip)
	return pose, ok && tip.At.X >= a.Least.X && tip.At.X <= a.Most.X && tip.At.Y >= a.Least.Y && tip.At.Y <= a.Most.Y
}

// MoveTime is the duration of Travel, or very long where there is no such move.
func (a *Arm) MoveTime(from, to space.ArmMM) time.Duration {
	start, _ := a.Inverse(Tip{At: from, HeightMM: a.RideMM})
	end, _ := a.Inverse(Tip{At: to, HeightMM: a.RideMM})
	move, ok := a.Travel(start, end)
	if !ok {
		return time.Hour
	}
	return move.Duration()
}

func distance(a, b Tip) float64 {
	return math.Hypot(space.Distance(a.At, b.At), a.HeightMM-b.HeightMM)
}
