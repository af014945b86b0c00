package grbl

import (
	"math"
	"strings"
	"time"
)

// execute runs a line of G-code. Its ok means only that the line was accepted:
// a move is still queued, and a reset or an alarm may have cut the line short.
func (c *chip) execute(line string) result {
	c.compute(costOfBlock)
	w, r := splitWords(line)
	if r != ok {
		return r
	}
	o, r := c.interpret(w)
	if r != ok {
		return r
	}
	rpm := c.updateSpindle(o.modes, o.moves)
	before := c.modes
	c.modes = o.modes
	if o.modes.coolant != before.coolant {
		c.finishMoves()
		c.untilOv = 0
	}
	if o.once == "G4" && c.state != checking {
		c.finishMoves()
		c.delay(o.seconds, c.attend)
	}
	if o.modes.system != before.system {
		c.offsetChanged()
	}
	c.executeOnce(o, rpm)
	if o.moves {
		c.executeMove(o, rpm)
	}
	c.executeFlow(o.flow)
	return ok
}

// delay rounds up to whole steps, and serves requests only between them.
func (c *chip) delay(seconds float64, serve func()) {
	step := c.dialect.dwellStep
	steps := math.Ceil(float64(float32(time.Second/step) * float32(seconds)))
	for ; steps > 0 && !c.aborted; steps-- {
		serve()
		c.spend(step)
	}
}

func (c *chip) offsetChanged() {
	c.finishMoves()
	c.untilWCO = 0
}

func (c *chip) executeOnce(o order, rpm float64) {
	place := placeG28
	if strings.HasPrefix(string(o.once), "G30") {
		place = placeG30
	}
	switch o.once {
	case "G10":
		c.storePlace(o.place, o.target)
		if o.place == c.modes.system {
			c.offsetChanged()
		}
	case "G92":
		c.modes.shift = o.target
		c.offsetChanged()
	case "G92.1":
		c.modes.shift = vector{}
		c.offsetChanged()
	case "G28.1", "G30.1":
		c.storePlace(place, c.modes.position)
	case "G28", "G30":
		end := c.stored.places[place]
		for axis := range end {
			if o.hasAxes && !o.axes[axis] {
				end[axis] = c.modes.position[axis]
			}
		}
		c.travel(o.target, pace{rapid: true, rpm: rpm})
		c.travel(end, pace{rapid: true, rpm: rpm})
	}
}

func (c *chip) executeMove(o order, rpm float64) {
	p := pace{feed: o.modes.feed, inverse: o.modes.feedMode == inverseTime, rpm: rpm}
	switch o.modes.motion {
	case rapidMove, feedMove:
		p.rapid = o.modes.motion == rapidMove
		c.travel(o.target, p)
	default:
		c.probeToward(o.target, p, o.modes.motion)
	}
}

func (c *chip) executeFlow(flow code) {
	switch flow {
	case "M0":
		c.finishMoves()
		c.asked.hold = true
		c.attend()
	case "M2", "M30":
		m := &c.modes
		m.motion, m.plane, m.distance, m.feedMode, m.system = feedMove, "G17", "G90", "G94", 0
		m.spindle, m.coolant = spindleOff, "M9"
		c.offsetChanged()
		c.overrides = noOverrides
		c.switchSpindle(spindleOff, 0)
		c.say("[MSG:Pgm End]")
	}
}

// jog is $J: a move that can be cancelled, and that leaves the modes alone.
func (c *chip) jog(line string) result {
	if c.state != idle && c.state != jogging {
		return errNotIdle
	}
	line, found := strings.CutPrefix(line, "=")
	if !found {
		return errBadStatement
	}
	w, r := splitWords(line)
	if r != ok {
		return r
	}
	for g, name := range w.codes {
		if name != "" && name != "G53" && group(g) != groupUnits && group(g) != groupDistance {
			return errBadJog
		}
	}
	if _, given := w.values['F']; !given {
		return errNoFeed
	}
	w.codes[groupMotion], w.codes[groupFeedMode] = feedMove, "G94"
	o, r := c.interpret(w)
	switch {
	case r != ok:
		return r
	case c.outOfBounds(o.target):
		return errJogTooFar
	}
	c.travel(o.target, pace{feed: o.modes.feed, fixed: true, rpm: c.modes.rpm})
	if c.startMoves(); c.state == running {
		c.state = jogging
	}
	return ok
}
