package grbl

import "github.com/robothand/robothand/sim/gantry"

// probe is the state of G38.
type probe struct {
	armed, seeksOpen, found bool
	at                      steps
}

// probeToward moves until the probe input changes. Both of its alarms are followed by ok.
func (c *chip) probeToward(target vector, p pace, kind code) {
	if c.state == checking {
		return
	}
	if c.finishMoves(); c.aborted {
		return
	}
	c.probe.found, c.probe.seeksOpen = false, kind == "G38.4" || kind == "G38.5"
	if c.probe.tripped(c.inputs()) {
		c.alarm = alarmProbeAtStart
		c.attend()
		return
	}
	p.fixed = true
	c.travel(target, p)
	c.probe.armed = true
	if c.finishMoves(); c.aborted {
		return
	}
	c.probe.armed = false
	switch {
	case c.probe.found:
	case kind == "G38.3" || kind == "G38.5":
		c.probe.at = c.motion.at
	default:
		c.alarm = alarmProbeMissed
		c.attend()
	}
	c.reportProbe()
}

func (p *probe) tripped(closed gantry.Inputs) bool { return (closed&gantry.Probe == 0) == p.seeksOpen }

func (c *chip) watchProbe(closed gantry.Inputs) {
	if c.probe.armed && c.probe.tripped(closed) {
		c.probe.armed, c.probe.found, c.probe.at = false, true, c.motion.at
		c.pause, c.motion.brakeAt = untilStopped, c.now+preparedAhead
	}
}

func (c *chip) reportProbe() {
	found := 0
	if c.probe.found {
		found = 1
	}
	c.say("[PRB:%s:%d]", c.formatPlace(c.placeAt(c.probe.at)), found)
}
