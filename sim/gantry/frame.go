package gantry

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
)

// body is the links of one machine, with the flaws that its seed drew. It never changes.
type body interface {
	// tip is on the bed, with Z on the scale of the machine's own heights.
	tip(joints [Axes]float64) r3.Vec
	figure(joints [Axes]float64, tip r3.Vec) desk.Figure
}

type span struct{ least, most float64 }

// zRail is the Z carriage. Without a Z stylus it only homes.
var zRail = span{0, TravelZMM}

// drawing is a machine as it was built and left.
type drawing struct {
	body     body
	ranges   [Axes]span
	start    [Axes]float64
	backlash [Axes]float64
}

// frame is the belts and links between the rotors and the head.
type frame struct {
	drawing
	coreXY bool
	rotors [Axes]int
	// joints are on the motors' side of the backlash, where the switches are, and links on the other.
	joints, links [Axes]float64
	// placed is the tip for the links, unless moved.
	placed r3.Vec
	moved  bool
}

func newFrame(random *rand.Rand, o Options) frame {
	build := drawRails
	switch o.Machine {
	case "delta":
		build = drawDelta
	case "scara":
		build = drawSCARA
	}
	f := frame{drawing: build(random), coreXY: o.Machine == "corexy", moved: true}
	if o.Stylus == "z" && o.Machine != "delta" {
		f.start[Z] = max(f.start[Z], rideMM+2)
	}
	f.joints, f.links = f.start, f.start
	return f
}

// within draws an error of either sign.
func within(random *rand.Rand, limit float64) float64 { return limit * (2*random.Float64() - 1) }

// somewhere draws a place in the middle of each range.
func somewhere(random *rand.Rand, ranges [Axes]span) (at [Axes]float64) {
	for axis, r := range ranges {
		at[axis] = r.least + (r.most-r.least)*(0.3+0.6*random.Float64())
	}
	return at
}

// turn moves a rotor, unless a hard stop is in the way.
func (f *frame) turn(motor, steps int) {
	f.rotors[motor] += steps
	at := AxisSteps(f.coreXY, f.rotors)
	for axis, r := range f.ranges {
		at[axis] = f.start[axis] + at[axis]/StepsPerMM
		if at[axis] < r.least-overtravelMM || at[axis] > r.most+overtravelMM {
			f.rotors[motor] -= steps
			return
		}
	}
	f.joints, f.moved = at, true
	for axis, link := range f.links {
		play := f.backlash[axis] / 2
		f.links[axis] = max(at[axis]-play, min(at[axis]+play, link))
	}
}

func (f *frame) tip() r3.Vec {
	if f.moved {
		f.placed, f.moved = f.body.tip(f.links), false
	}
	return f.placed
}

// shove goes in small pushes, so that a joint that meets its stop ends it there.
func (f *frame) shove(by desk.MM) {
	const pushes = 200
	for range pushes {
		goal := r3.Add(f.tip(), r3.Vec{X: by.X / pushes, Y: by.Y / pushes})
		to := solve(r3.Vec{X: f.links[X], Y: f.links[Y], Z: f.links[Z]}, func(j r3.Vec) r3.Vec {
			return r3.Sub(f.body.tip([Axes]float64{j.X, j.Y, j.Z}), goal)
		})
		next := *f
		for axis, link := range [Axes]float64{to.X, to.Y, to.Z} {
			change, r := link-f.links[axis], f.ranges[axis]
			next.start[axis] += change
			next.joints[axis] += change
			next.links[axis], next.moved = link, true
			if free := next.joints[axis] >= r.least-overtravelMM && next.joints[axis] <= r.most+overtravelMM; !free {
				return
			}
		}
		*f = next
	}
}

// solve finds where a smooth function is zero, by Newton's method from a guess.
func solve(at r3.Vec, f func(r3.Vec) r3.Vec) r3.Vec {
	const nudge, closeEnough, tries = 1e-5, 1e-9, 20
	for range tries {
		miss := f(at)
		if r3.Norm(miss) < closeEnough {
			break
		}
		slope := func(along r3.Vec) r3.Vec {
			return r3.Scale(1/nudge, r3.Sub(f(r3.Add(at, r3.Scale(nudge, along))), miss))
		}
		a, b, c := slope(r3.Vec{X: 1}), slope(r3.Vec{Y: 1}), slope(r3.Vec{Z: 1})
		volume := func(a, b, c r3.Vec) float64 { return r3.Dot(a, r3.Cross(b, c)) }
		at = r3.Sub(at, r3.Scale(1/volume(a, b, c), r3.Vec{X: volume(miss, b, c), Y: volume(a, miss, c), Z: volume(a, b, miss)}))
	}
	return at
}

func onBed(p r3.Vec) desk.MM { return desk.MM{X: p.X, Y: p.Y} }

// AxisSteps is how far each axis goes when the motors turn by the given steps.
func AxisSteps(coreXY bool, motors [Axes]int) [Axes]float64 {
	a, b, z := float64(motors[X]), float64(motors[Y]), float64(motors[Z])
	if coreXY {
		return [Axes]float64{(a + b) / 2, (a - b) / 2, z}
	}
	return [Axes]float64{a, b, z}
}

// MotorSteps is the inverse of AxisSteps.
func MotorSteps(coreXY bool, axes [Axes]int) [Axes]int {
	if coreXY {
		return [Axes]int{axes[X] + axes[Y], axes[X] - axes[Y], axes[Z]}
	}
	return axes
}
