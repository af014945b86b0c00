package grbl

import (
	"math"

	"github.com/robothand/robothand/sim/gantry"
)

// steps counts the pulses of each motor.
type steps = [gantry.Axes]int

// pace is how a move is to be made.
type pace struct {
	feed    float64 // mm/min, or moves/min when inverse
	inverse bool
	rapid   bool
	fixed   bool // overrides do not apply
	rpm     float64
}

// move is a straight line in the space of the motors, so on a CoreXY the limits
// hold for the belts, not for the head. Speeds are in mm/s.
type move struct {
	pace
	delta     steps
	ticks     int // pulses of the busiest motor
	done      int
	lengthMM  float64
	direction vector
	top       float64
	accel     float64
	corner    float64 // the fastest way in from the move before
	exit      float64
	spindle   code
}

// minSpeed keeps a move with an absurd feed or setting from lasting for ever.
const minSpeed = 1.0 / 60

// travel queues a move to a place in machine coordinates, waiting for room.
func (c *chip) travel(target vector, p pace) {
	if c.outOfBounds(target) && !c.aborted {
		if c.state == running {
			c.brake(holding, untilStopped)
			c.attend()
		}
		if !c.aborted {
			c.softReset()
			c.alarm = alarmSoftLimit
			c.attend()
		}
	}
	c.modes.position = target
	if c.state == checking {
		return
	}
	hasRoom := func() bool { return len(c.motion.queue) < c.dialect.plannerBlocks }
	if !hasRoom() {
		c.startMoves()
	}
	if c.await(hasRoom); c.aborted {
		return
	}
	c.compute(costOfPlan)
	if !c.plan(c.stepsAt(target), p) && c.stored.on(setLaser) && c.modes.spindle == spindleCW {
		c.switchSpindle(spindleCW, p.rpm)
	}
}

func (c *chip) outOfBounds(target vector) bool {
	for axis, at := range target {
		if at > 0 || float32(at) < -float32(c.stored.settings[setTravel+axis]) {
			return c.stored.on(setSoftLimits)
		}
	}
	return false
}

func (c *chip) stepsAt(place vector) steps {
	var axes steps
	for axis, mm := range place {
		axes[axis] = int(math.Round(float64(float32(mm) * float32(c.stored.settings[setStepsPerMM+axis]))))
	}
	return gantry.MotorSteps(c.pins.CoreXY(), axes)
}

// position is where the board believes the head to be, in machine coordinates.
func (c *chip) position() vector { return c.placeAt(c.motion.at) }

func (c *chip) placeAt(motors steps) vector {
	place := gantry.AxisSteps(c.pins.CoreXY(), motors)
	for axis := range place {
		place[axis] = math.Trunc(place[axis]) / c.stored.settings[setStepsPerMM+axis]
	}
	return place
}

func (c *chip) between(from, to steps) vector {
	start, way := c.placeAt(from), c.placeAt(to)
	for axis := range way {
		way[axis] -= start[axis]
	}
	return way
}

// plan queues a move, and reports whether it is as long as a step.
func (c *chip) plan(to steps, p pace) bool {
	m := &move{pace: p, spindle: c.modes.spindle}
	for motor := range to {
		delta := to[motor] - c.motion.planned[motor]
		m.delta[motor], m.ticks = delta, max(m.ticks, delta, -delta)
		if delta != 0 {
			m.direction[motor] = float64(delta) / max(c.stored.settings[setStepsPerMM+motor], 1e-3)
		}
	}
	if m.ticks == 0 {
		return false
	}
	m.direction, m.lengthMM = unit(m.direction)
	m.top = c.limitAlong(m.direction, setMaxRate) / 60
	m.accel = c.limitAlong(m.direction, setAccel)
	switch {
	case p.inverse:
		m.feed *= m.lengthMM
	case c.dialect.feedsHead:
		_, headMM := unit(c.between(c.motion.planned, to))
		m.feed *= m.lengthMM / max(headMM, m.lengthMM/math.Sqrt2)
	}
	// A stop that is already prepared is made, whatever comes after it.
	if queue := c.motion.queue; len(queue) > 0 && (!c.motion.moving || c.preparedSpeed() > 0) {
		m.corner = c.cornerSpeed(queue[len(queue)-1].direction, m.direction)
	}
	c.motion.planned = to
	c.motion.queue = append(c.motion.queue, m)
	c.lookAhead()
	return true
}

// lookAhead lets each move end as fast as those after it can still stop from.
func (c *chip) lookAhead() {
	queue := c.motion.queue
	for i := len(queue) - 1; i > 0; i-- {
		before, after := queue[i-1], queue[i]
		before.exit = min(after.corner, c.cruise(before), c.cruise(after), reach(after.exit, after.accel, after.lengthMM))
	}
}

func (c *chip) cruise(m *move) float64 {
	speed := m.feed / 60
	switch {
	case m.rapid:
		speed = m.top * float64(c.overrides.rapid) / 100
	case !m.fixed:
		speed *= float64(c.overrides.feed) / 100
	}
	return max(minSpeed, min(speed, m.top))
}

// cornerSpeed is the speed on a circle that touches both moves and passes the
// corner at the distance that $11 allows.
func (c *chip) cornerSpeed(in, out vector) float64 {
	var turn vector
	for motor := range turn {
		turn[motor] = out[motor] - in[motor]
	}
	turn, chord := unit(turn)
	if chord < 1e-3 {
		return math.Inf(1)
	}
	cosHalf := math.Sqrt(max(0, 1-chord*chord/4))
	radius := c.stored.settings[setJunction] * cosHalf / (1 - cosHalf)
	return math.Sqrt(c.limitAlong(turn, setAccel) * radius)
}

// limitAlong is the most that a direction allows before one motor passes its setting.
func (c *chip) limitAlong(direction vector, setting int) float64 {
	limit := math.Inf(1)
	for motor, share := range direction {
		if share != 0 {
			limit = min(limit, c.stored.settings[setting+motor]/math.Abs(share))
		}
	}
	return max(limit, minSpeed)
}

// reach is the speed after accelerating over a distance, or 0 if it stops first.
func reach(speed, accel, mm float64) float64 { return math.Sqrt(max(0, speed*speed+2*accel*mm)) }

func unit(v vector) (vector, float64) {
	length := math.Hypot(math.Hypot(v[gantry.X], v[gantry.Y]), v[gantry.Z])
	for i := range v {
		v[i] /= length
	}
	return v, length
}
