package kinematics

import (
	"math"

	"github.com/robothand/robothand/space"
)

const degree = math.Pi / 180

// SCARALinks are the sizes of a two-link arm, between its axes.
type SCARALinks struct {
	Shoulder        space.ArmMM
	UpperMM, ForeMM float64
}

// SCARA has a shoulder, measured anticlockwise from +X, and an elbow, measured
// from straight. The elbow bends only to the side that its range lies on.
func SCARA(s Spec, links SCARALinks) *Arm {
	shoulder, elbow := s.Joints[0], s.Joints[1]
	arm := scara{SCARALinks: links, bend: math.Copysign(1, elbow.Least+elbow.Most), midShoulder: (shoulder.Least + shoulder.Most) / 2}
	// The corner on the shoulder's side and the elbow's keeps both links off the phone.
	park := s.Most
	below := links.Shoulder.Y < (s.Least.Y+s.Most.Y)/2
	if below {
		park.Y = s.Least.Y
	}
	if below != (arm.bend > 0) {
		park.X = s.Least.X
	}
	return &Arm{Spec: s, linkage: arm, park: park}
}

type scara struct {
	SCARALinks
	bend, midShoulder float64
}

func (s scara) inverse(tip Tip) Joints {
	x, y := tip.At.X-s.Shoulder.X, tip.At.Y-s.Shoulder.Y
	elbow := s.bend * math.Acos((x*x+y*y-s.UpperMM*s.UpperMM-s.ForeMM*s.ForeMM)/(2*s.UpperMM*s.ForeMM))
	sin, cos := math.Sincos(elbow)
	shoulder := (math.Atan2(y, x) - math.Atan2(s.ForeMM*sin, s.UpperMM+s.ForeMM*cos)) / degree
	return Joints{s.midShoulder + math.Remainder(shoulder-s.midShoulder, 360), elbow / degree, tip.HeightMM}
}

func (s scara) forward(pose Joints) Tip {
	upperY, upperX := math.Sincos(pose[0] * degree)
	foreY, foreX := math.Sincos((pose[0] + pose[1]) * degree)
	return Tip{
		At:       space.ArmMM{X: s.Shoulder.X + s.UpperMM*upperX + s.ForeMM*foreX, Y: s.Shoulder.Y + s.UpperMM*upperY + s.ForeMM*foreY},
		HeightMM: pose[2],
	}
}
