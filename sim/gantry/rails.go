package gantry

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
)

const (
	degree = math.Pi / 180

	maxScaleError = 0.005
	maxBacklashMM = 0.1
	// A turning joint's switch trips this far from where it was drawn, and its belts have this much play.
	maxSwitchDegrees   = 0.05
	maxBacklashDegrees = 0.02
)

// middle is where the phone lies.
var middle = r3.Vec{X: desk.TravelXMM / 2, Y: desk.TravelYMM / 2}

// rails are a gantry's. They agree with the bed in the middle.
type rails struct {
	skewRad float64
	scale   [2]float64
}

func drawRails(random *rand.Rand) drawing {
	d := drawing{ranges: [Axes]span{{0, desk.TravelXMM}, {0, desk.TravelYMM}, zRail}}
	d.start = somewhere(random, d.ranges)
	r := rails{skewRad: within(random, degree)}
	for axis := range r.scale {
		r.scale[axis] = 1 + within(random, maxScaleError)
		d.backlash[axis] = maxBacklashMM * random.Float64()
	}
	d.body = r
	return d
}

func (r rails) tip(joints [Axes]float64) r3.Vec {
	x, y := (joints[X]-middle.X)*r.scale[X], (joints[Y]-middle.Y)*r.scale[Y]
	sin, cos := math.Sincos(r.skewRad)
	return r3.Vec{X: middle.X + x + y*sin, Y: middle.Y + y*cos, Z: joints[Z]}
}

func (rails) figure([Axes]float64, r3.Vec) desk.Figure { return desk.Figure{} }
