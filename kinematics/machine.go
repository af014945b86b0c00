// Package kinematics is the pure maths of a machine: where it reaches, how its
// joints map to the stylus, and how they move over time. It does no I/O.
package kinematics

import (
	"time"

	"github.com/robothand/robothand/space"
)

// Machine is what a caller needs who only chooses places. Arm has the rest.
type Machine interface {
	// Bounds is a box around all that the machine reaches. The phone lies near its middle.
	Bounds() (least, most space.ArmMM)
	// Reaches reports whether the stylus can stand at p.
	Reaches(p space.ArmMM) bool
	// MoveTime is the least time from rest at one point to rest at the other.
	MoveTime(from, to space.ArmMM) time.Duration
}

// Joints holds a value for each of the X, Y and Z step pins, in that joint's
// unit: millimetres along a rail, or degrees. An absent joint's is zero.
type Joints [3]float64

// Between is the pose that lies the share t of the way to another.
func (j Joints) Between(to Joints, t float64) Joints {
	for i := range j {
		j[i] += (to[i] - j[i]) * t
	}
	return j
}

// Joint is one axis, and the motor on the same pins.
type Joint struct {
	// The range runs from the homing switch to the far end, less PullOff at each.
	Least, Most, PullOff float64
	// Speed, Accel and StepsPerUnit are the motor's, in the joint's unit and seconds.
	Speed, Accel, StepsPerUnit float64
	// HomesLow puts the switch at Least, not at Most.
	HomesLow bool
	// Reversed means that the motor's direction pin must be inverted.
	Reversed bool
}

// Tip is a place of the stylus. Its height is zero on a machine with two joints.
type Tip struct {
	At       space.ArmMM
	HeightMM float64
}

// Between is the place that lies the share t of the way to another.
func (p Tip) Between(to Tip, t float64) Tip {
	return Tip{At: space.Between(p.At, to.At, t), HeightMM: p.HeightMM + (to.HeightMM-p.HeightMM)*t}
}

// Plane is the glass in a machine's coordinates.
type Plane struct {
	// HeightMM is the height at Through.
	Through  space.ArmMM `json:"through"`
	HeightMM float64     `json:"heightMm"`
	// Slope is the rise for each millimetre along X and along Y.
	Slope space.XY `json:"slope"`
}

// Above is the tip at a height over the plane, or under it for a negative one.
func (g Plane) Above(p space.ArmMM, mm float64) Tip {
	return Tip{At: p, HeightMM: g.HeightMM + g.Slope.X*(p.X-g.Through.X) + g.Slope.Y*(p.Y-g.Through.Y) + mm}
}
