package gantry

import (
	"math"
	"math/rand/v2"

	"github.com/robothand/robothand/sim/desk"
)

const (
	maxSkewRad    = math.Pi / 180
	maxScaleError = 0.005
	maxBacklashMM = 0.1
)

// flaws are how one machine differs from its drawing. They never change.
type flaws struct {
	skewRad    float64
	scale      [2]float64
	backlashMM [2]float64
}

// onBed maps a place along the rails to the bed. The two agree in the middle.
func (f *flaws) onBed(x, y float64) desk.MM {
	const middleX, middleY = desk.TravelXMM / 2, desk.TravelYMM / 2
	x, y = (x-middleX)*f.scale[X], (y-middleY)*f.scale[Y]
	sin, cos := math.Sincos(f.skewRad)
	return desk.MM{X: middleX + x + y*sin, Y: middleY + y*cos}
}

// frame is the belts and rails between the rotors and the head.
type frame struct {
	flaws   flaws
	coreXY  bool
	startMM [Axes]float64
	rotors  [Axes]int
	headMM  [2]float64 // trails the carriage by the backlash
}

func newFrame(random *rand.Rand, coreXY bool, startMM [Axes]float64) frame {
	within := func(limit float64) float64 { return limit * (2*random.Float64() - 1) }
	f := frame{coreXY: coreXY, startMM: startMM}
	f.flaws.skewRad = within(maxSkewRad)
	for axis := range f.headMM {
		f.flaws.scale[axis] = 1 + within(maxScaleError)
		f.flaws.backlashMM[axis] = maxBacklashMM * random.Float64()
		f.headMM[axis] = startMM[axis]
	}
	return f
}

// carriage is the distance along each rail from the end that has no switch.
func (f *frame) carriage() [Axes]float64 {
	at := AxisSteps(f.coreXY, f.rotors)
	for axis := range at {
		at[axis] = f.startMM[axis] + at[axis]/StepsPerMM
	}
	return at
}

// turn moves a rotor, unless a hard stop is in the way.
func (f *frame) turn(motor, steps int) {
	f.rotors[motor] += steps
	at := f.carriage()
	for axis, travel := range travelMM {
		if at[axis] < -overtravelMM || at[axis] > travel+overtravelMM {
			f.rotors[motor] -= steps
			return
		}
	}
	for axis, head := range f.headMM {
		play := f.flaws.backlashMM[axis] / 2
		f.headMM[axis] = max(at[axis]-play, min(at[axis]+play, head))
	}
}

func (f *frame) tip() desk.MM { return f.flaws.onBed(f.headMM[X], f.headMM[Y]) }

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
