package kinematics

import (
	"math"
	"time"

	"github.com/robothand/robothand/space"
)

// Limits are the size of a gantry and what each of its motors can do. All are positive.
type Limits struct {
	// Travel is the far corner; arm coordinates run from 0 to it.
	Travel space.ArmMM
	// MarginMM is out of reach at each end, to stay off the homing switches.
	MarginMM  float64
	SpeedMMS  float64
	AccelMMS2 float64
}

// MotorsMM is the belt that each of two motors has moved.
type MotorsMM struct{ A, B float64 }

// Gantry is a machine whose two motors map linearly to a rectangular bed, so a
// straight move of the motors is a straight move of the stylus.
type Gantry struct {
	limits Limits
	coreXY bool
}

var _ Machine = Gantry{}

// Cartesian has one motor for X and one for Y.
func Cartesian(l Limits) Gantry { return Gantry{limits: l} }

// CoreXY has one motor for X+Y and one for X-Y.
func CoreXY(l Limits) Gantry { return Gantry{limits: l, coreXY: true} }

// Motors maps a place of the stylus to the motors.
func (g Gantry) Motors(p space.ArmMM) MotorsMM {
	if g.coreXY {
		return MotorsMM{A: p.X + p.Y, B: p.X - p.Y}
	}
	return MotorsMM{A: p.X, B: p.Y}
}

// Stylus is the inverse of Motors.
func (g Gantry) Stylus(m MotorsMM) space.ArmMM {
	if g.coreXY {
		return space.ArmMM{X: (m.A + m.B) / 2, Y: (m.A - m.B) / 2}
	}
	return space.ArmMM{X: m.A, Y: m.B}
}

// Bounds is the bed less its margin. A gantry reaches all of it.
func (g Gantry) Bounds() (least, most space.ArmMM) {
	margin, travel := g.limits.MarginMM, g.limits.Travel
	return space.ArmMM{X: margin, Y: margin}, space.ArmMM{X: travel.X - margin, Y: travel.Y - margin}
}

// Reaches reports whether p lies within Bounds.
func (g Gantry) Reaches(p space.ArmMM) bool {
	least, most := g.Bounds()
	return p.X >= least.X && p.X <= most.X && p.Y >= least.Y && p.Y <= most.Y
}

// MoveTime is the time of the motor that has further to go.
func (g Gantry) MoveTime(from, to space.ArmMM) time.Duration {
	_, takes := g.Pace(from, to, 0)
	return takes
}

// Pace plans a straight move from rest to rest that takes want, or as little
// more as the motors need. The speed is the stylus's, between the two ramps.
func (g Gantry) Pace(from, to space.ArmMM, want time.Duration) (speedMMS float64, takes time.Duration) {
	start, end := g.Motors(from), g.Motors(to)
	leadMM := max(math.Abs(end.A-start.A), math.Abs(end.B-start.B))
	if leadMM == 0 {
		return 0, 0
	}
	move := trapezoid{lengthMM: leadMM, accelMMS2: g.limits.AccelMMS2}
	leadSpeed := min(move.speedFor(want.Seconds()), g.limits.SpeedMMS)
	return leadSpeed * (space.Distance(from, to) / leadMM), time.Duration(move.seconds(leadSpeed) * float64(time.Second))
}
