package kinematics

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/space"
)

// DeltaLinks are the sizes of a rotary delta, between the centres of its joints.
type DeltaLinks struct {
	// BaseMM runs from the middle to a shoulder, and EffectorMM to a pair of rods.
	BaseMM, EffectorMM float64
	ArmMM, RodMM       float64
	// ShoulderMM is the tip's height if the effector were level with the shoulders.
	ShoulderMM float64
}

// Delta hangs over the middle of the box. Its arms point to +Y, then on
// anticlockwise, and each is measured upwards from level.
func Delta(s Spec, links DeltaLinks) *Arm {
	middle := space.Between(s.Least, s.Most, 0.5)
	// Under one arm, the rods of the other two pass furthest from the middle.
	return &Arm{Spec: s, linkage: delta{links, middle}, park: space.ArmMM{X: middle.X, Y: s.Most.Y}}
}

type delta struct {
	DeltaLinks
	middle space.ArmMM
}

// outwards is the direction of each arm.
var outwards = [3]space.XY{{X: 0, Y: 1}, {X: -math.Sqrt(3) / 2, Y: -0.5}, {X: math.Sqrt(3) / 2, Y: -0.5}}

// inverse solves a triangle in the plane of each arm, with the elbow outside.
func (d delta) inverse(tip Tip) (pose Joints) {
	x, y, z := tip.At.X-d.middle.X, tip.At.Y-d.middle.Y, tip.HeightMM-d.ShoulderMM
	for i, out := range outwards {
		along, across := x*out.X+y*out.Y+d.EffectorMM-d.BaseMM, y*out.X-x*out.Y
		span := math.Sqrt(along*along + z*z)
		opening := math.Acos((d.ArmMM*d.ArmMM + span*span + across*across - d.RodMM*d.RodMM) / (2 * d.ArmMM * span))
		pose[i] = (math.Atan2(z, along) + opening) / degree
	}
	return pose
}

// forward hangs the tip below the centre of the circle through the three elbows.
func (d delta) forward(pose Joints) Tip {
	var elbows [3]r3.Vec
	for i, out := range outwards {
		sin, cos := math.Sincos(pose[i] * degree)
		radius := d.BaseMM - d.EffectorMM + d.ArmMM*cos
		elbows[i] = r3.Vec{X: radius * out.X, Y: radius * out.Y, Z: d.ArmMM * sin}
	}
	a, b := r3.Sub(elbows[1], elbows[0]), r3.Sub(elbows[2], elbows[0])
	up := r3.Cross(a, b)
	centre := r3.Scale(0.5/r3.Norm2(up), r3.Cross(r3.Sub(r3.Scale(r3.Norm2(a), b), r3.Scale(r3.Norm2(b), a)), up))
	tip := r3.Sub(r3.Add(elbows[0], centre), r3.Scale(math.Sqrt(d.RodMM*d.RodMM-r3.Norm2(centre)), r3.Unit(up)))
	return Tip{At: space.ArmMM{X: d.middle.X + tip.X, Y: d.middle.Y + tip.Y}, HeightMM: d.ShoulderMM + tip.Z}
}
