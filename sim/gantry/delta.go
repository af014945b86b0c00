package gantry

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
)

// The delta's drawing. It hangs over the middle of the bed.
const (
	baseMM, effectorMM = 110, 10
	armMM, rodMM       = 100, 290
	shoulderMM         = 240
)

// leg is an arm and its pair of rods.
type leg struct {
	// out points away from the middle, and axle along the shoulder's axis.
	out, axle                 r3.Vec
	armMM, rodMM, zeroDegrees float64
}

type delta struct {
	centre r3.Vec
	legs   [Axes]leg
}

func drawDelta(random *rand.Rand) drawing {
	const maxLinkErrorMM, maxMountErrorMM, maxMountDegrees = 0.05, 1, 0.5
	swing := span{-75, 45}
	d := drawing{ranges: [Axes]span{swing, swing, swing}}
	raised := span{5, 35}
	d.start = somewhere(random, [Axes]span{raised, raised, raised})
	body := delta{centre: r3.Add(middle, r3.Vec{X: within(random, maxMountErrorMM), Y: within(random, maxMountErrorMM), Z: shoulderMM})}
	mount := within(random, maxMountDegrees)
	for i := range body.legs {
		turn := r3.NewRotation((mount+120*float64(i))*degree, r3.Vec{Z: 1})
		body.legs[i] = leg{
			out: turn.Rotate(r3.Vec{Y: 1}), axle: turn.Rotate(r3.Vec{X: 1}),
			armMM: armMM + within(random, maxLinkErrorMM), rodMM: rodMM + within(random, maxLinkErrorMM),
			zeroDegrees: within(random, maxSwitchDegrees),
		}
		d.backlash[i] = maxBacklashDegrees * random.Float64()
	}
	d.body = body
	return d
}

func (d delta) elbows(joints [Axes]float64) (elbows [Axes]r3.Vec) {
	for i, l := range d.legs {
		arm := r3.Rotate(r3.Scale(l.armMM, l.out), (joints[i]+l.zeroDegrees)*degree, l.axle)
		elbows[i] = r3.Add(r3.Add(d.centre, r3.Scale(baseMM, l.out)), arm)
	}
	return elbows
}

func (l leg) wrist(tip r3.Vec) r3.Vec { return r3.Add(tip, r3.Scale(effectorMM, l.out)) }

// tip lets the effector hang until no rod is stretched or squeezed.
func (d delta) tip(joints [Axes]float64) r3.Vec {
	elbows := d.elbows(joints)
	return solve(r3.Add(d.centre, r3.Vec{Z: -armMM - rodMM}), func(tip r3.Vec) r3.Vec {
		strain := func(i int) float64 { return r3.Norm(r3.Sub(d.legs[i].wrist(tip), elbows[i])) - d.legs[i].rodMM }
		return r3.Vec{X: strain(X), Y: strain(Y), Z: strain(Z)}
	})
}

func (d delta) figure(joints [Axes]float64, tip r3.Vec) desk.Figure {
	const rodWidthMM, pairMM = 3, 14
	f := desk.Figure{Hangs: true, RiseMM: tip.Z - rideMM}
	for i, elbow := range d.elbows(joints) {
		for side := range 2 {
			aside := r3.Scale(pairMM*(float64(side)-0.5), d.legs[i].axle)
			f.Struts[2*i+side] = desk.Strut{
				From: onBed(r3.Add(d.legs[i].wrist(tip), aside)), To: onBed(r3.Add(elbow, aside)),
				FromRiseMM: f.RiseMM, ToRiseMM: elbow.Z - rideMM, WidthMM: rodWidthMM,
			}
		}
	}
	return f
}
