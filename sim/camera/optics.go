package camera

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// The picture's size.
const (
	WidthPx  = 1920
	HeightPx = 1080
)

const (
	// pxPerMM, at the middle of the picture, makes the screen about 620 px across.
	pxPerMM         = 620 / phone.WidthMM
	mostTiltDegrees = 10
	mostRollDegrees = 2
	mostMisaimMM    = 4
	radians         = math.Pi / 180
)

// optics is a pinhole with radial distortion. The glass is the plane Z = 0, and Z points up.
type optics struct {
	eye                  r3.Vec
	right, down, forward r3.Vec
	focalPx              float64
	centre               space.CameraPx
	k1, k2               float64
}

func between(rng *rand.Rand, least, most float64) float64 { return least + (most-least)*rng.Float64() }

// mount aims a camera roughly at a place on the glass, with +X to the right of
// the picture and +Y at its top.
func mount(rng *rand.Rand, at desk.MM) optics {
	distanceMM := between(rng, 190, 250)
	o := optics{
		right: r3.Vec{X: 1}, down: r3.Vec{Y: -1}, forward: r3.Vec{Z: -1},
		focalPx: pxPerMM * distanceMM,
		centre:  space.CameraPx{X: WidthPx/2 + between(rng, -12, 12), Y: HeightPx/2 + between(rng, -12, 12)},
		k1:      between(rng, -0.18, -0.06),
		k2:      between(rng, 0, 0.04),
	}
	o.turn(between(rng, -mostRollDegrees, mostRollDegrees), r3.Vec{Z: 1})
	sin, cos := math.Sincos(between(rng, 0, 2*math.Pi))
	o.turn(mostTiltDegrees*math.Sqrt(rng.Float64()), r3.Vec{X: cos, Y: sin})
	aim := r3.Vec{X: at.X + between(rng, -mostMisaimMM, mostMisaimMM), Y: at.Y + between(rng, -mostMisaimMM, mostMisaimMM)}
	o.eye = r3.Sub(aim, r3.Scale(distanceMM, o.forward))
	return o
}

func (o *optics) turn(degrees float64, axis r3.Vec) {
	by := r3.NewRotation(degrees*radians, axis)
	o.right, o.down, o.forward = by.Rotate(o.right), by.Rotate(o.down), by.Rotate(o.forward)
}

// bump slides the camera over the bed and turns it anticlockwise about the vertical.
func (o *optics) bump(by desk.MM, degrees float64) {
	o.eye = r3.Add(o.eye, r3.Vec{X: by.X, Y: by.Y})
	o.turn(degrees, r3.Vec{Z: 1})
}

// stretch is the lens's scale at the squared distance r2 from the axis, in focal lengths.
func (o optics) stretch(r2 float64) float64 {
	// Far outside the picture the polynomial would fold back into it.
	r2 = min(r2, 1)
	return 1 + r2*(o.k1+r2*o.k2)
}

// project is where a place at a height above the glass appears.
func (o optics) project(at desk.MM, heightMM float64) space.CameraPx {
	ray := r3.Sub(r3.Vec{X: at.X, Y: at.Y, Z: heightMM}, o.eye)
	depth := r3.Dot(ray, o.forward)
	x, y := r3.Dot(ray, o.right)/depth, r3.Dot(ray, o.down)/depth
	scale := o.focalPx * o.stretch(x*x+y*y)
	return space.CameraPx{X: o.centre.X + x*scale, Y: o.centre.Y + y*scale}
}

// trace is the inverse of project: the place that a pixel sees at a height.
func (o optics) trace(px space.CameraPx, heightMM float64) desk.MM {
	x, y := (px.X-o.centre.X)/o.focalPx, (px.Y-o.centre.Y)/o.focalPx
	scale := 1.0
	for range 6 {
		scale = 1 / o.stretch((x*x+y*y)*scale*scale)
	}
	ray := r3.Add(o.forward, r3.Add(r3.Scale(x*scale, o.right), r3.Scale(y*scale, o.down)))
	reach := (heightMM - o.eye.Z) / ray.Z
	return desk.MM{X: o.eye.X + reach*ray.X, Y: o.eye.Y + reach*ray.Y}
}
