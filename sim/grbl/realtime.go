package grbl

import "time"

// requests are real-time commands that have come in and wait for the main program.
type requests struct {
	reset, status, hold, resume, door, cancelJog, sleep bool
	overrides                                           []byte
}

// overrides are percentages.
type overrides struct{ feed, rapid, spindle int }

var noOverrides = overrides{100, 100, 100}

// pause is why motion is braking or held. No line is read meanwhile.
type pause int

const (
	notPaused pause = iota
	untilResumed
	untilStopped
)

// doorSpinUp is how long the spindle runs before motion resumes after a door.
const doorSpinUp = 4 * time.Second

// request takes a real-time command out of the stream, in the receive interrupt.
func (c *chip) request(b byte) bool {
	switch b {
	case 0x18:
		c.softReset()
	case '?':
		c.asked.status = true
	case '!':
		c.asked.hold = true
	case '~':
		c.asked.resume = true
	case 0x84:
		c.asked.door = true
	case 0x85:
		c.asked.cancelJog = c.state == jogging
	default:
		if b < 0x80 {
			return false
		}
		c.asked.overrides = append(c.asked.overrides, b)
	}
	return true
}

// softReset cuts the outputs at once. The main program notices later.
func (c *chip) softReset() {
	if c.asked.reset {
		return
	}
	c.asked.reset = true
	c.driveSpindle(spindleOff, 0)
	switch {
	case c.state == homing:
		c.dropMoves()
		if c.alarm == 0 {
			c.alarm = alarmResetHoming
		}
	case c.motion.moving:
		c.dropMoves()
		c.alarm = alarmResetMoving
		c.stopped = c.now + c.restMotors()
		c.deaf = c.stopped
	}
}

// wanted reports whether serve has anything to do.
func (c *chip) wanted() bool {
	a := &c.asked
	return a.reset || a.status || a.hold || a.resume || a.door || a.cancelJog || a.sleep ||
		len(a.overrides) > 0 || c.alarm != 0 || c.motion.ended
}

// attend serves the requests, and stays for as long as motion is paused.
func (c *chip) attend() {
	for c.serve(); c.pause != notPaused && !c.aborted; c.serve() {
		c.block(c.wanted)
	}
}

func (c *chip) serve() {
	if c.alarm != 0 {
		c.raiseAlarm()
	}
	if c.asked.reset {
		c.aborted = true
		return
	}
	if c.asked.status {
		c.reportStatus()
	}
	asked := c.asked
	c.asked = requests{reset: asked.reset}
	c.interrupt(asked)
	if c.motion.ended {
		c.motion.ended = false
		c.cameToRest()
	}
	for _, command := range asked.overrides {
		c.override(command)
	}
}

func (c *chip) raiseAlarm() {
	raised := c.alarm
	c.state = locked
	if raised != alarmSoftLimit && raised != alarmProbeAtStart && raised != alarmProbeMissed {
		c.mustHome = c.stored.on(setHoming)
	}
	c.say("ALARM:%d", raised)
	c.spend(c.dialect.alarmPause)
	if raised == alarmHardLimit || raised == alarmSoftLimit {
		c.say("[MSG:Reset to continue]")
		c.asked.reset = false
		c.blockOrReport(c.dialect.reportsInAlarm, func() bool { return c.asked.reset })
	}
	if raised == alarmSoftLimit && c.dialect.forgivesSoftLimit && !c.mustHome {
		c.state = idle
	}
	c.alarm = 0
}

// blockOrReport waits where stock GRBL is mute, and some dialects answer ?.
func (c *chip) blockOrReport(reports bool, until func() bool) {
	for !until() {
		c.block(func() bool { return until() || reports && c.asked.status })
		if reports && c.asked.status {
			c.reportStatus()
		}
	}
}

// interrupt pauses or resumes motion.
func (c *chip) interrupt(asked requests) {
	switch {
	case asked.sleep:
		c.state, c.pause = asleep, untilResumed
		c.cutSpindle()
		c.say("[MSG:Sleeping]")
		c.spend(c.restMotors())
	case c.state == locked || c.state == checking || c.state == asleep:
	case asked.door:
		c.say("[MSG:Check Door]")
		c.brake(doorOpen, untilResumed)
	case c.state == jogging && (asked.hold || asked.cancelJog):
		c.brake(jogging, untilStopped)
	case asked.hold && c.state != doorOpen:
		c.brake(holding, untilResumed)
	case asked.resume && c.pause == untilResumed && !c.motion.moving:
		c.resume()
	}
}

func (c *chip) brake(s state, p pause) {
	c.state, c.pause = s, p
	if !c.motion.moving {
		c.cameToRest()
	} else if c.motion.brakeAt == never {
		c.motion.brakeAt = c.now + preparedAhead
	}
}

func (c *chip) cameToRest() {
	switch {
	case c.pause == untilStopped:
		c.dropMoves()
		c.modes.position = c.position()
		c.state, c.pause = idle, notPaused
	case c.state == doorOpen || c.state == holding && c.stored.on(setLaser):
		c.cutSpindle()
	case c.state == running || c.state == jogging:
		c.state = idle
		c.startMoves()
	}
}

func (c *chip) resume() {
	if c.modes.spindle != spindleOff && !c.stored.on(setLaser) {
		c.driveSpindle(c.modes.spindle, c.modes.rpm)
		if c.state == doorOpen {
			c.delay(doorSpinUp.Seconds(), c.serve)
		}
	}
	if !c.aborted {
		c.state, c.pause = idle, notPaused
		c.startMoves()
	}
}

func (c *chip) override(command byte) {
	nudge := func(percent, way int) int {
		return max(10, min(200, [...]int{100, percent + 10, percent - 10, percent + 1, percent - 1}[way]))
	}
	o, before := &c.overrides, c.overrides
	switch {
	case command >= 0x90 && command <= 0x94:
		o.feed = nudge(o.feed, int(command-0x90))
	case command >= 0x95 && command <= 0x97:
		o.rapid = 100 >> (command - 0x95)
	case command >= 0x99 && command <= 0x9d:
		o.spindle = nudge(o.spindle, int(command-0x99))
		if c.spindle.output != spindleOff {
			c.driveSpindle(c.spindle.output, c.modes.rpm)
		}
	case command == 0x9e && c.state == holding && c.spindle.output != spindleOff:
		c.cutSpindle()
	}
	if *o != before {
		c.untilOv = 0
	}
}
