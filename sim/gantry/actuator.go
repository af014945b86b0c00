package gantry

import (
	"math"
	"time"
)

const (
	// strokeTime runs from energising a solenoid to contact, and from release to clear.
	strokeTime = 15 * time.Millisecond
	// The plunger needs more current to cross its gap than to stay across it.
	strikeDuty = 0.5
	holdDuty   = 0.2
	// The coil's heat follows the square of its current, and burns it out after
	// 42 s at full duty.
	coolingTime  = time.Minute
	burningShare = 0.5

	// A servo reads one pulse a frame, and its horn slews towards that width.
	servoFrame   = 20 * time.Millisecond
	servoUp      = 1000 * time.Microsecond
	servoTouches = 1600 * time.Microsecond
	servoSlew    = 5 * time.Microsecond // a sample
)

// actuator is a solenoid with a return spring or a hobby servo. A Z stylus has neither.
type actuator struct {
	kind string
	// out is true while the tip is pushed far enough to touch.
	out bool

	// A change of current that lasts less than strokeTime never reaches the glass.
	pulled              bool
	since               time.Duration
	duty, heat, hottest float64
	burnt               bool

	pulse, aim, horn time.Duration
}

func newActuator(stylus string) actuator {
	if stylus == "" {
		stylus = "solenoid"
	}
	return actuator{kind: stylus, aim: servoUp, horn: servoUp}
}

// Energise sets the share of the time, 0 to 1, for which a solenoid's coil has
// current. It does nothing to another stylus.
func (g *Gantry) Energise(duty float64) {
	if g.actuator.kind == "solenoid" {
		g.actuator.energise(duty, g.now)
	}
}

// Servo sets the width of the pulses that a servo gets from now on. With zero
// they stop, and its horn stays where it is. It does nothing to another stylus.
func (g *Gantry) Servo(width time.Duration) {
	if g.actuator.kind == "servo" {
		g.actuator.pulse = width
	}
}

func (a *actuator) energise(duty float64, now time.Duration) {
	if a.burnt {
		duty = 0
	}
	a.duty = duty
	if pulled := duty >= strikeDuty || a.pulled && a.out && duty >= holdDuty; pulled != a.pulled {
		a.pulled, a.since = pulled, now
	}
}

func (a *actuator) sample(now time.Duration) {
	if a.kind == "servo" {
		if now%servoFrame == 0 {
			if a.aim = a.pulse; a.pulse == 0 {
				a.aim = a.horn
			}
		}
		a.horn += max(-servoSlew, min(servoSlew, a.aim-a.horn))
		a.out = a.horn >= servoTouches
		return
	}
	a.heat += (a.duty*a.duty/burningShare - a.heat) * float64(samplePeriod) / float64(coolingTime)
	if a.hottest = math.Max(a.hottest, a.heat); a.heat >= 1 {
		a.burnt = true
		a.energise(0, now)
	}
}

func (a *actuator) atRest() bool { return !a.pulled && !a.out && (a.pulse == 0 || a.pulse == a.horn) }

// moveStylus lets a plunger arrive, at its exact time.
func (g *Gantry) moveStylus(to time.Duration) {
	a := &g.actuator
	if at := a.since + strokeTime; a.kind == "solenoid" && a.pulled != a.out && at <= to {
		a.out = a.pulled
		g.settle(at)
	}
}
