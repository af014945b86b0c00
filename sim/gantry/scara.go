package gantry

import (
	"math/cmplx"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
)

// scara works in the complex plane of the bed.
type scara struct {
	shoulder complex128
	// upper and fore are the links with their joints at zero.
	upper, fore complex128
}

func drawSCARA(random *rand.Rand) drawing {
	const linkMM, standsOffMM, maxLinkErrorMM, maxMountErrorMM, maxMountDegrees = 150, 170, 0.2, 1, 0.3
	d := drawing{ranges: [Axes]span{{-95, 25}, {-150, -45}, zRail}}
	d.start = somewhere(random, d.ranges)
	d.backlash = [Axes]float64{maxBacklashDegrees * random.Float64(), maxBacklashDegrees * random.Float64()}
	mount := within(random, maxMountDegrees)
	link := func() complex128 {
		return cmplx.Rect(linkMM+within(random, maxLinkErrorMM), (mount+within(random, maxSwitchDegrees))*degree)
	}
	d.body = scara{
		shoulder: complex(middle.X+within(random, maxMountErrorMM), middle.Y+standsOffMM+within(random, maxMountErrorMM)),
		upper:    link(), fore: link(),
	}
	return d
}

func (s scara) bend(joints [Axes]float64) (elbow, tip complex128) {
	shoulderTurn, elbowTurn := cmplx.Rect(1, joints[X]*degree), cmplx.Rect(1, joints[Y]*degree)
	elbow = s.shoulder + s.upper*shoulderTurn
	return elbow, elbow + s.fore*shoulderTurn*elbowTurn
}

func (s scara) tip(joints [Axes]float64) r3.Vec {
	_, tip := s.bend(joints)
	return r3.Vec{X: real(tip), Y: imag(tip), Z: joints[Z]}
}

func (s scara) figure(joints [Axes]float64, _ r3.Vec) desk.Figure {
	const upperRiseMM, upperWidthMM = 15, 24
	elbow, tip := s.bend(joints)
	place := func(p complex128) desk.MM { return desk.MM{X: real(p), Y: imag(p)} }
	return desk.Figure{
		Degrees: cmplx.Phase((elbow-tip)/1i) / degree, BeamMM: cmplx.Abs(s.fore),
		Struts: [6]desk.Strut{{From: place(elbow), To: place(s.shoulder), FromRiseMM: upperRiseMM, ToRiseMM: upperRiseMM, WidthMM: upperWidthMM}},
	}
}
