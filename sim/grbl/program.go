package grbl

import (
	"cmp"
	"strings"
	"time"

	"github.com/robothand/robothand/sim/gantry"
)

// program is the firmware's life: every soft reset re-enters the loop.
func (c *chip) program() {
	for _, line := range c.dialect.bootLog {
		c.say("%s", line)
	}
	if c.stored.blank {
		c.answer(errSettingsUnread)
		c.restore('*')
		c.reportSettings()
	}
	c.booted = true
	if c.mustHome = c.stored.on(setHoming); c.mustHome {
		c.state = locked
	}
	for {
		c.greet()
		c.serveLines()
	}
}

func (c *chip) greet() {
	c.volatile = volatile{modes: defaultModes, overrides: noOverrides}
	c.driveSpindle(spindleOff, 0)
	c.dropMoves()
	c.spend(c.restMotors())
	c.modes.position = c.position()
	c.say("\r\n%s", c.dialect.banner)
	if c.stored.on(setHardLimits) && c.inputs()&gantry.Limits != 0 {
		c.state = locked
		c.say("[MSG:Check Limits]")
	}
	if c.state == locked || c.state == asleep {
		c.state = locked
		hint := c.dialect.unlockHint
		if c.mustHome {
			hint = cmp.Or(c.dialect.unhomed, hint)
		}
		if hint != "" {
			c.say("%s", hint)
		}
		return
	}
	c.state = idle
	c.runStartupLines()
}

func (c *chip) runStartupLines() {
	for _, line := range c.stored.startup {
		if c.stored.startupUnread {
			c.burnLine()
			c.say(">:%s", errSettingsUnread)
		}
		if line != "" {
			c.say(">%s:%s", line, c.execute(line))
		}
	}
	c.stored.startupUnread = false
}

// serveLines answers lines until a reset.
func (c *chip) serveLines() {
	var raw []byte
	var last result
	var ending byte
	for {
		if len(c.received) == 0 {
			// Queued moves start only when the host pauses for breath.
			c.startMoves()
			c.await(func() bool { return len(c.received) > 0 })
		}
		if c.aborted {
			return
		}
		b := c.received[0]
		c.received = c.received[1:]
		switch {
		case b != '\n' && b != '\r':
			raw = append(raw, b)
		case c.dialect.joinsCRLF && len(raw) == 0 && ending != 0 && ending != b:
			ending = 0
		default:
			if c.attend(); c.aborted {
				return
			}
			last = c.dispatch(tidy(raw), last)
			if !c.aborted || !c.dialect.dropsAbortedOK {
				c.answer(last)
			}
			raw, ending = raw[:0], b
		}
	}
}

func (c *chip) dispatch(line string, last result) result {
	c.compute(time.Duration(len(line)) * costPerChar)
	c.longest = max(c.longest, min(len(line), c.dialect.longestLine))
	switch {
	case len(line) > c.dialect.longestLine:
		return errLineTooLong
	case line == "":
		return ok
	case line[0] == '$':
		return c.system(line[1:])
	case c.state == locked || c.state == jogging:
		return errLocked
	case c.dialect.stickyErrors && last != ok:
		return last
	}
	return c.execute(line)
}

func (c *chip) answer(r result) {
	c.say("%s", r)
	if r != ok && c.dialect.explains {
		c.say("[MSG:ERR: %s]", meanings[r])
	}
}

// tidy drops blanks and comments, and raises the case.
func tidy(raw []byte) string {
	var line strings.Builder
	inComment := false
	for _, b := range raw {
		switch {
		case inComment:
			inComment = b != ')'
		case b == '(':
			inComment = true
		case b == ';':
			return strings.ToUpper(line.String())
		case b > ' ' && b != '/':
			line.WriteByte(b)
		}
	}
	return strings.ToUpper(line.String())
}
