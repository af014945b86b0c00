package grbl

import (
	"math"
	"time"

	"github.com/robothand/robothand/sim/gantry"
)

// home is $H: Z first, then X and Y, together unless they share their motors.
// A build for a delta raises all three at once.
func (c *chip) home() result {
	if !c.stored.on(setHoming) {
		return errHomingOff
	}
	c.state = homing
	cycles := [][]int{{gantry.Z}, {gantry.X, gantry.Y}}
	switch c.pins.Options().Machine {
	case "corexy":
		cycles = [][]int{{gantry.Z}, {gantry.X}, {gantry.Y}}
	case "delta":
		cycles = [][]int{{gantry.X, gantry.Y, gantry.Z}}
	}
	for _, axes := range cycles {
		if !c.homeAxes(axes) {
			break
		}
	}
	if c.attend(); c.aborted {
		return ok
	}
	c.modes.position = c.position()
	c.state, c.mustHome = idle, false
	c.spend(c.restMotors())
	c.runStartupLines()
	return ok
}

// homeAxes finds the switches fast, then slowly, and backs off each time.
func (c *chip) homeAxes(axes []int) bool {
	set := c.stored.settings
	searchMM, pullOffMM := 0.0, set[setPullOff]
	for _, axis := range axes {
		searchMM = max(searchMM, 1.5*set[setTravel+axis])
	}
	for _, pass := range []struct{ mm, feed float64 }{
		{searchMM, set[setHomingSeek]}, {-pullOffMM, set[setHomingSeek]},
		{5 * pullOffMM, set[setHomingFeed]}, {-pullOffMM, set[setHomingSeek]},
	} {
		if c.alarm = c.homingPass(axes, pass.mm, pass.feed); c.alarm != 0 {
			c.softReset()
			return false
		}
		if c.spend(time.Duration(set[setDebounce]) * time.Millisecond); c.asked.reset {
			// A reset between passes also costs the idle delay.
			c.spend(time.Duration(set[setIdleDelay]) * time.Millisecond)
			return false
		}
	}
	place := c.position()
	for _, axis := range axes {
		place[axis] = -pullOffMM
		if c.stored.bit(setHomingDir, axis) {
			place[axis] = pullOffMM - set[setTravel+axis]
		}
	}
	c.motion.at = c.stepsAt(place)
	c.dropMoves()
	return true
}

// homingPass moves toward the switches, or away from them for a negative distance.
func (c *chip) homingPass(axes []int, mm, feed float64) alarm {
	target := c.position()
	var switches gantry.Inputs
	for _, axis := range axes {
		switches |= 1 << axis
		if c.stored.bit(setHomingDir, axis) {
			target[axis] -= mm
		} else {
			target[axis] += mm
		}
	}
	if c.plan(c.stepsAt(target), pace{feed: feed * math.Sqrt(float64(len(axes))), fixed: true}) {
		c.startStepping()
	}
	var reached gantry.Inputs
	c.blockOrReport(c.dialect.alwaysReports, func() bool {
		if mm > 0 {
			reached |= c.inputs() & switches
			for _, axis := range axes {
				c.motion.frozen[axis] = reached>>axis&1 != 0
			}
		}
		return reached == switches || !c.motion.moving || c.asked.reset || c.asked.door
	})
	c.dropMoves()
	switch {
	case c.asked.reset:
		return alarmResetHoming
	case c.asked.door:
		return alarmDoorHoming
	case mm > 0 && reached != switches:
		return alarmNoSwitch
	case mm <= 0 && c.inputs()&switches != 0:
		return alarmStillOnSwitch
	}
	return 0
}
