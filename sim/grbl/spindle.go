package grbl

import (
	"math"
	"time"
)

// spindle is the PWM output, which drives the stylus.
type spindle struct {
	output code // spindleOff when there is no current
	rpm    float64
}

// driveSpindle sets the output at once. At S0 there is no current, even after M3.
func (c *chip) driveSpindle(mode code, rpm float64) {
	least, most := c.stored.settings[setMinSpindle], c.stored.settings[setMaxSpindle]
	rpm *= float64(c.overrides.spindle) / 100
	level := 255.0
	switch {
	case mode == spindleOff || rpm == 0 && least < most:
		mode, rpm, level = spindleOff, 0, 0
	case rpm >= most || least >= most:
		rpm = most
	default:
		rpm = max(rpm, least)
		level = 1 + math.Floor(254*(rpm-least)/(most-least))
	}
	c.spindle = spindle{mode, rpm}
	c.pins.Energise(level / 255)
	// A servo needs a build made for it, whose pulses run from 1 ms when off to 2 ms.
	c.pins.Servo(time.Millisecond + time.Duration(level/255*float64(time.Millisecond)))
}

// cutSpindle ends the output during a pause, and has the next report show it.
func (c *chip) cutSpindle() {
	c.driveSpindle(spindleOff, 0)
	c.untilOv = 0
}

// switchSpindle sets the output once the queued moves have ended.
func (c *chip) switchSpindle(mode code, rpm float64) {
	if c.state == checking {
		return
	}
	if c.finishMoves(); c.aborted {
		return
	}
	if mode == spindleCCW && c.stored.on(setLaser) {
		rpm = 0 // M4 gives power in proportion to speed
	}
	c.driveSpindle(mode, rpm)
	c.untilOv = 0
}

// updateSpindle carries out a line's S and M words, and returns the S for its
// move. In laser mode there is power only under G1, and a move brings its own S.
func (c *chip) updateSpindle(next modes, moves bool) float64 {
	laser, rpm := c.stored.on(setLaser), next.rpm
	if laser && next.motion != feedMove {
		rpm = 0
	}
	now := c.modes
	changed := next.rpm != now.rpm ||
		laser && now.spindle == spindleCW && (now.motion == feedMove) != (next.motion == feedMove)
	if changed && now.spindle != spindleOff && (!laser || !moves) {
		c.switchSpindle(now.spindle, rpm)
	}
	if next.spindle != now.spindle {
		c.switchSpindle(next.spindle, rpm)
	}
	return rpm
}
