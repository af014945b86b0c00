// Package gantry is the true mechanics of the bench's machines: motors, links,
// switches and stylus. It shares no maths with the rig. It knows only the pins of a board and that board's
// clock, and leaves planning and protocol to the board.
package gantry

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/robothand/robothand/sim/desk"
)

// The ratings of every motor, and the Z carriage's travel. On a turning joint, a
// degree stands for each millimetre.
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

// Inputs is the set of closed switches. Bit X, Y or Z is that axis's homing switch.
type Inputs uint8

// Limits are the three homing switches, Probe is the contact sensor, and Stop
// is set while the stop switch is pressed, however that is wired.
const (
	Limits Inputs = 1<<Axes - 1
	Probe  Inputs = 1 << Axes
	Stop   Inputs = Probe << 1
)

// Options choose a machine. The seed draws its flaws and where it starts.
type Options struct {
	Seed uint64
	// Machine is "cartesian", the default, "corexy", "delta" or "scara".
	Machine string
	// Stylus is "solenoid", the default, "servo" or "z".
	Stylus     string
	NoSwitches bool
	NoSensor   bool
	Glass      desk.Glass // may be nil
}

// Check says what is wrong with the options, which New does not.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]string{"", "cartesian", "corexy", "delta", "scara"}, o.Machine):
		return fmt.Errorf("unknown machine %q; use cartesian, corexy, delta or scara", o.Machine)
	case !slices.Contains([]string{"", "solenoid", "servo", "z"}, o.Stylus):
		return fmt.Errorf("unknown stylus %q; use solenoid, servo or z", o.Stylus)
	case o.NoSwitches && (o.Machine == "delta" || o.Machine == "scara" || o.Stylus == "z"):
		return errors.New("a delta, a SCARA and a Z axis need their switches; leave them on, or choose a gantry with a solenoid or a servo")
	}
	return nil
}

// Gantry is one machine. A board calls Advance before each change of a pin.
// It is not safe for concurrent use.
type Gantry struct {
	options    Options
	random     *rand.Rand
	frame      frame
	motors     [Axes]motor
	actuator   actuator
	tip        tip
	enabled    bool
	now        time.Duration
	nextSample time.Duration

	ungrounded, sensorStuck, stopped bool
}

// New builds a machine, with its motors off and its stylus up.
func New(o Options) *Gantry {
	g := &Gantry{options: o, random: rand.New(rand.NewPCG(o.Seed, seedSeparator)), actuator: newActuator(o.Stylus)}
	g.frame = newFrame(g.random, o)
	g.tip.glass = newGlass(rand.New(rand.NewPCG(o.Seed, seedSeparator+1)))
	return g
}

// CoreXY reports whether X and Y share their two motors.
func (g *Gantry) CoreXY() bool { return g.options.Machine == "corexy" }

// Options are what the machine was built from.
func (g *Gantry) Options() Options { return g.options }

// Travel is the length of each joint's range, in millimetres or degrees.
func (g *Gantry) Travel() (travel [Axes]float64) {
	for axis, r := range g.frame.ranges {
		travel[axis] = r.most - r.least
	}
	return travel
}

// Advance runs the mechanics up to a time on the board's clock.
func (g *Gantry) Advance(to time.Duration) {
	for g.nextSample <= to {
		g.moveStylus(g.nextSample)
		g.now = g.nextSample
		g.nextSample += samplePeriod
		for i := range g.motors {
			g.turn(i, g.motors[i].sample())
		}
		g.actuator.sample(g.now)
		if g.settle(g.now); g.tip.down {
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
	for axis, at := range g.frame.joints {
		if at >= g.frame.ranges[axis].most && !g.options.NoSwitches {
			closed |= 1 << axis
		}
	}
	if !g.options.NoSensor && (g.sensorStuck || g.tip.down && !g.ungrounded) {
		closed |= Probe
	}
	if g.stopped {
		closed |= Stop
	}
	return closed
}

// Pose is where the tip truly is.
func (g *Gantry) Pose() desk.Pose {
	tip := g.frame.tip()
	return desk.Pose{Tip: onBed(tip), StylusDown: g.tip.down, Figure: g.frame.body.figure(g.frame.links, tip)}
}

// Wear is the harm done so far.
func (g *Gantry) Wear() desk.Wear {
	return desk.Wear{DeepestMM: g.tip.deepestMM, TooDeep: g.tip.tooDeep, Hottest: g.actuator.hottest}
}

// BedAt is where a gantry homed on its switches puts the tip for machine
// coordinates in mm, which run from minus the travel to 0. Backlash adds up to
// 0.05 mm an axis. It is safe for concurrent use.
func (g *Gantry) BedAt(x, y float64) desk.MM {
	return g.BedAtJoints([Axes]float64{x + desk.TravelXMM, y + desk.TravelYMM})
}

// BedAtJoints is the same for any machine, from the joints' values on its drawing.
func (g *Gantry) BedAtJoints(joints [Axes]float64) desk.MM { return onBed(g.frame.body.tip(joints)) }

// Still reports whether nothing will change until a pin does.
func (g *Gantry) Still() bool { return !g.tip.down && g.actuator.atRest() }

// PressStop holds the stop switch until Mend.
func (g *Gantry) PressStop() { g.stopped = true }

// Shove moves the head over the bed as a hand would, as far as the hard stops allow.
func (g *Gantry) Shove(by desk.MM) { g.frame.shove(by) }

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

// Mend ends the faults, and replaces a burnt solenoid. Steps already lost stay lost until the machine homes.
func (g *Gantry) Mend() {
	g.ungrounded, g.sensorStuck, g.stopped = false, false, false
	g.actuator.burnt = false
	for i := range g.motors {
		g.motors[i].toMiss = 0
	}
}
