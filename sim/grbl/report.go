package grbl

import (
	"fmt"
	"math"
	"strings"

	"github.com/robothand/robothand/sim/gantry"
)

const mmPerInch = 25.4

// reportStatus answers ?. The offset and the overrides come only now and then,
// and never together.
func (c *chip) reportStatus() {
	c.asked.status = false
	at, state := c.position(), c.stateWord()
	c.compute(costOfQuery)
	offset, kind := c.workOffset(c.modes.system), "MPos"
	if !c.stored.bit(setReport, 0) {
		kind = "WPos"
		for axis := range at {
			at[axis] -= offset[axis]
		}
	}
	fields := []string{state, kind + ":" + c.formatPlace(at)}
	if c.stored.bit(setReport, 1) {
		fields = append(fields, fmt.Sprintf("Bf:%d,%d",
			c.dialect.plannerBlocks-len(c.motion.queue), c.dialect.rxBuffer-len(c.received)))
	}
	fields = append(fields, fmt.Sprintf("FS:%s,%.0f", c.formatRate(c.preparedSpeed()*60), c.spindle.rpm))
	if pins := c.pinLetters(); pins != "" {
		fields = append(fields, "Pn:"+pins)
	}
	if c.due(&c.untilWCO, 30) {
		fields = append(fields, "WCO:"+c.formatPlace(offset))
		c.untilOv = max(c.untilOv, 1)
	}
	if c.due(&c.untilOv, 20) {
		fields = append(fields, fmt.Sprintf("Ov:%d,%d,%d", c.overrides.feed, c.overrides.rapid, c.overrides.spindle))
		if on := c.accessoryLetters(); on != "" {
			fields = append(fields, "A:"+on)
		}
	}
	c.say("<%s>", strings.Join(fields, "|"))
	// A ? that came while this report was written is lost.
	c.asked.status = false
}

// due counts a report off, and says whether this one carries the field.
func (c *chip) due(left *int, everyWhenBusy int) bool {
	if *left--; *left >= 0 {
		return false
	}
	switch c.state {
	case idle, locked, checking, asleep:
		*left = 9
	default:
		*left = everyWhenBusy - 1
	}
	return true
}

func (c *chip) stateWord() string {
	switch {
	case c.state == holding && c.motion.moving:
		return "Hold:1"
	case c.state == doorOpen && c.motion.moving:
		return "Door:2"
	case c.state == holding || c.state == doorOpen:
		return string(c.state) + ":0"
	}
	return string(c.state)
}

func (c *chip) pinLetters() string {
	closed, letters := c.inputs(), ""
	if closed&gantry.Probe != 0 {
		letters = "P"
	}
	for axis, letter := range axisLetters {
		if closed>>axis&1 != 0 {
			letters += string(letter)
		}
	}
	if closed&gantry.Stop != 0 {
		letters += "R"
	}
	return letters
}

func (c *chip) accessoryLetters() string {
	letters := map[code]string{spindleCW: "S", spindleCCW: "C"}[c.spindle.output]
	if c.modes.coolant == coolantOn {
		letters += "F"
	}
	return letters
}

func (c *chip) formatLength(mm float64) string {
	if c.stored.on(setInches) {
		return fmt.Sprintf("%.4f", mm/mmPerInch)
	}
	// Half a step at 80 steps/mm is a tie, which goes away from zero.
	return fmt.Sprintf("%.3f", mm+math.Copysign(1e-7, mm))
}

func (c *chip) formatPlace(v vector) string {
	return c.formatLength(v[gantry.X]) + "," + c.formatLength(v[gantry.Y]) + "," + c.formatLength(v[gantry.Z])
}

func (c *chip) formatRate(mmPerMin float64) string {
	if c.stored.on(setInches) {
		return fmt.Sprintf("%.1f", mmPerMin/mmPerInch)
	}
	return fmt.Sprintf("%.0f", mmPerMin)
}

func (c *chip) reportModes() {
	m := c.modes
	c.say("[GC:%s G%d %s %s %s %s %s %s T%.0f F%s S%.0f]", m.motion, 54+m.system, m.plane, m.units,
		m.distance, m.feedMode, m.spindle, m.coolant, m.tool, c.formatRate(m.feed), m.rpm)
}

func (c *chip) reportPlaces() {
	for i, name := range []int{54, 55, 56, 57, 58, 59, 28, 30} {
		c.say("[G%d:%s]", name, c.formatPlace(c.stored.places[i]))
	}
	c.say("[G92:%s]", c.formatPlace(c.modes.shift))
	c.say("[TLO:%s]", c.formatLength(0))
	c.reportProbe()
}

func (c *chip) reportBuild() {
	c.say(c.dialect.version, c.stored.info)
	letters := ""
	if c.pins.CoreXY() && c.dialect.listed == nil {
		letters = "C"
	}
	c.say(c.dialect.options, letters)
	for _, line := range c.dialect.moreInfo {
		c.say("%s", line)
	}
}
