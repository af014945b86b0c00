package grbl

import (
	"math"
	"time"

	"github.com/robothand/robothand/sim/gantry"
)

// preparedAhead is how much motion is already cut into segments, and so how
// late a feed hold begins.
const preparedAhead = 45 * time.Millisecond

// shortestStep is all that the step interrupt can do, whatever the settings ask.
const shortestStep = 30 * time.Microsecond

// motion is the queue of moves and the pulses that come of it.
type motion struct {
	queue       []*move
	at, planned steps
	speed       float64
	moving      bool
	ended       bool // and the main program has yet to notice
	nextStep    time.Duration
	brakeAt     time.Duration
	frozen      [gantry.Axes]bool // motors that homing has stopped at their switch
}

// startMoves sets the queue running, if it is not.
func (c *chip) startMoves() {
	if c.state == idle && len(c.motion.queue) > 0 && !c.asked.reset {
		c.state = running
		c.startStepping()
	}
}

func (c *chip) startStepping() {
	if c.compute(costOfStart); c.asked.reset {
		return
	}
	c.pins.Enable(!c.stored.on(setInvertEnable))
	c.motion.moving, c.motion.brakeAt = true, never
	c.scheduleStep()
}

// finishMoves waits until the queue has run out.
func (c *chip) finishMoves() {
	c.startMoves()
	c.await(func() bool { return len(c.motion.queue) == 0 && c.state != running })
}

// dropMoves stops dead, and forgets the queue.
func (c *chip) dropMoves() {
	c.motion = motion{at: c.motion.at, planned: c.motion.at, nextStep: never}
}

// restMotors frees the motors unless $1 keeps them, and returns how long the
// firmware stands still for that.
func (c *chip) restMotors() time.Duration {
	delay := c.stored.settings[setIdleDelay]
	keep := c.state == homing || delay == keepMotorsOn && c.alarm == 0 && c.state != asleep
	c.pins.Enable(keep != c.stored.on(setInvertEnable))
	if keep {
		return 0
	}
	return time.Duration(delay) * time.Millisecond
}

// stride takes the speed as far toward the cruise as a move's next pulse
// allows, and says how long that pulse takes to come.
func (c *chip) stride(m *move, done int, speed float64, at time.Duration) (next float64, takes time.Duration) {
	stepMM, cruise := m.lengthMM/float64(m.ticks), c.cruise(m)
	goal := cruise
	if at >= c.motion.brakeAt {
		goal = 0
	}
	next = max(reach(speed, -m.accel, stepMM), min(goal, reach(speed, m.accel, stepMM)))
	next = min(next, reach(m.exit, m.accel, stepMM*float64(m.ticks-done-1)))
	mean := (speed + next) / 2
	if speed == 0 || next == 0 {
		// The ramp may be shorter than the step.
		mean = max(mean, min(cruise, math.Sqrt(m.accel*stepMM)/2))
	}
	return next, max(shortestStep, time.Duration(stepMM/mean*float64(time.Second)))
}

// preparedSpeed is what a status report gives as the speed: that at the end of
// the prepared motion. It reads 0 while the head still moves.
func (c *chip) preparedSpeed() float64 {
	if !c.motion.moving {
		return 0
	}
	speed, at := c.motion.speed, c.motion.nextStep
	for i, m := range c.motion.queue {
		done := 0
		if i == 0 {
			done = m.done + 1
		}
		for ; done < m.ticks; done++ {
			if at >= c.now+preparedAhead {
				return speed
			}
			var takes time.Duration
			speed, takes = c.stride(m, done, speed, at)
			at += takes
		}
	}
	return 0
}

func (c *chip) scheduleStep() {
	m := c.motion.queue[0]
	next, takes := c.stride(m, m.done, c.motion.speed, c.now)
	c.motion.speed, c.motion.nextStep = next, c.now+takes
	if c.stored.on(setLaser) && c.state != homing {
		rpm := m.rpm
		if m.spindle == spindleCCW {
			rpm *= next / c.cruise(m)
		}
		c.driveSpindle(m.spindle, rpm)
	}
}

// step is the timer's interrupt.
func (c *chip) step() {
	mo := &c.motion
	m := mo.queue[0]
	m.done++
	for motor, delta := range m.delta {
		share := func(done int) int { return int(math.Round(float64(done) * float64(delta) / float64(m.ticks))) }
		direction := share(m.done) - share(m.done-1)
		if direction == 0 || mo.frozen[motor] {
			continue
		}
		mo.at[motor] += direction
		if c.stored.bit(setInvertDir, motor) {
			direction = -direction
		}
		c.pins.Step(motor, direction)
	}
	if m.done == m.ticks {
		mo.queue = mo.queue[1:]
	}
	if len(mo.queue) == 0 || mo.speed == 0 && c.now >= mo.brakeAt {
		mo.moving, mo.ended, mo.speed, mo.nextStep = false, true, 0, never
		c.stopped = c.now + c.restMotors()
	} else {
		c.scheduleStep()
	}
	c.watchSwitches()
}

func (c *chip) watchSwitches() {
	closed := c.inputs()
	c.watchProbe(closed)
	changed := closed&gantry.Limits != c.limits
	c.limits = closed & gantry.Limits
	if changed && c.stored.on(setHardLimits) && c.state != homing && c.state != locked {
		c.softReset()
		c.alarm = alarmHardLimit
	}
}
