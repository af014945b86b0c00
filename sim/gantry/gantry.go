// Package gantry is the true mechanics of the virtual bench: motors, frame,
// switches and stylus. It knows only the pins of a board and that board's
// clock, and leaves planning and protocol to the board.
package gantry

import (
	"math/rand/v2"
	"time"

	"github.com/robothand/robothand/sim/desk"
)

// The ratings of every motor, and the Z carriage's travel.
const (
	StepsPerMM    = 80
	SpeedMMPerS   = 300
	AccelMMPerS2  = 5000
	TravelZMM     = 20
	overtravelMM  = 2 // from each end of the travel to the hard stop
	samplePeriod  = time.Millisecond
	seedSeparator = 0x67616e747279
)

// Motors and axes share these indices. On a CoreXY, X is motor A and Y is motor B.
const (
	X = iota
	Y
	Z
	Axes
)

var travelMM = [Axes]float64{desk.TravelXMM, desk.TravelYMM, TravelZMM}

// Inputs is the set of closed switches. Bit X, Y or Z is that axis's homing switch.
type Inputs uint8

// Limits are the three homing switches, and Probe is the contact sensor.
const (
	Limits Inputs = 1<<Axes - 1
	Probe  Inputs = 1 << Axes
)

// Options choose a machine. The seed draws its flaws and where it starts.
type Options struct {
	Seed     uint64
	CoreXY   bool
	NoSensor bool
	Glass    desk.Glass // may be nil
}

// Gantry is one machine. A board calls Advance before each change of a pin.
// It is not safe for concurrent use.
type Gantry struct {
	options    Options
	random     *rand.Rand
	frame      frame
	motors     [Axes]motor
	stylus     stylus
	enabled    bool
	now        time.Duration
	nextSample time.Duration

	ungrounded, sensorStuck bool
}

// New builds a machine, with its motors off and its stylus up.
func New(o Options) *Gantry {
	g := &Gantry{options: o, random: rand.New(rand.NewPCG(o.Seed, seedSeparator))}
	var start [Axes]float64
	for axis, travel := range travelMM {
		start[axis] = travel * (0.3 + 0.6*g.random.Float64())
	}
	g.frame = newFrame(g.random, o.CoreXY, start)
	return g
}

// CoreXY reports whether X and Y share their two motors.
func (g *Gantry) CoreXY() bool { return g.options.CoreXY }

// Advance runs the mechanics up to a time on the board's clock.
func (g *Gantry) Advance(to time.Duration) {
	for g.nextSample <= to {
		g.moveStylus(g.nextSample)
		g.now = g.nextSample
		g.nextSample += samplePeriod
		for i := range g.motors {
			g.turn(i, g.motors[i].sample())
		}
		if g.stylus.down {
			g.touch(desk.Move, g.now)
		}
	}
	g.moveStylus(to)
	g.now = max(g.now, to)
}

// Enable powers the motor drivers. Without power they ignore pulses.
func (g *Gantry) Enable(on bool) { g.enabled = on }

// Step is one pulse to a motor's driver; direction is 1 or -1.
func (g *Gantry) Step(motor, direction int) {
	if g.enabled && g.motors[motor].pulse(direction) {
		g.turn(motor, direction)
	}
}

func (g *Gantry) turn(motor, steps int) {
	if steps != 0 {
		g.frame.turn(motor, steps)
	}
}

// Inputs reads the switches.
func (g *Gantry) Inputs() Inputs {
	var closed Inputs
	for axis, at := range g.frame.carriage() {
		if at >= travelMM[axis] {
			closed |= 1 << axis
		}
	}
	if !g.options.NoSensor && (g.sensorStuck || g.stylus.down && !g.ungrounded) {
		closed |= Probe
	}
	return closed
}

// Pose is where the tip truly is.
func (g *Gantry) Pose() desk.Pose {
	return desk.Pose{Tip: g.frame.tip(), StylusDown: g.stylus.down}
}

// BedAt is where a machine homed on its switches puts the tip for machine
// coordinates in mm, which run from minus the travel to 0. Backlash adds up to
// 0.05 mm an axis. It is safe for concurrent use.
func (g *Gantry) BedAt(x, y float64) desk.MM {
	return g.frame.flaws.onBed(x+desk.TravelXMM, y+desk.TravelYMM)
}

// Still reports whether nothing will change until a pin does.
func (g *Gantry) Still() bool { return !g.stylus.down && !g.stylus.pulled }

// LoseGround breaks the lead that grounds the tip and closes the sensor.
func (g *Gantry) LoseGround() { g.ungrounded = true }

// StickSensor makes the contact sensor read closed.
func (g *Gantry) StickSensor() { g.sensorStuck = true }

// LoseSteps makes the X and Y motors each miss their next 2 to 4 mm of pulses.
func (g *Gantry) LoseSteps() {
	for _, motor := range []int{X, Y} {
		g.motors[motor].toMiss = 2*StepsPerMM + g.random.IntN(2*StepsPerMM)
	}
}

// Mend ends the faults. Steps already lost stay lost until the machine homes.
func (g *Gantry) Mend() {
	g.ungrounded, g.sensorStuck = false, false
	for i := range g.motors {
		g.motors[i].toMiss = 0
	}
}
