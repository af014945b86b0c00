package grbl

import "strings"

// system runs a $ command, given without its $.
func (c *chip) system(command string) result {
	switch command {
	case "":
		c.say("[HLP:$$ $# $G $I $N $x=val $Nx=line $J=line $SLP $C $X $H ~ ! ? ctrl-x]")
		return ok
	case "G":
		c.reportModes()
		return ok
	case "$":
		if c.state == running || c.state == holding {
			return errNotIdle
		}
		c.reportSettings()
		return ok
	case "X":
		return c.unlock()
	case "C":
		return c.toggleCheck()
	}
	switch {
	case command[0] == 'J':
		return c.jog(command[1:])
	case strings.Contains("G$XC", command[:1]):
		return errBadStatement
	case c.state != idle && c.state != locked:
		return errNotIdle
	}
	return c.systemAtRest(command)
}

func (c *chip) systemAtRest(command string) result {
	switch command {
	case "H":
		return c.home()
	case "#":
		c.reportPlaces()
	case "I":
		c.reportBuild()
	case "N":
		for i, line := range c.stored.startup {
			c.say("$N%d=%s", i, line)
		}
	case "SLP":
		c.asked.sleep = true
	case "RST=$", "RST=#", "RST=*":
		c.restore(command[len(command)-1])
		c.say("[MSG:Restoring defaults]")
		c.softReset()
	default:
		return c.assign(command)
	}
	return ok
}

// assign stores a setting, a startup line or the build's name.
func (c *chip) assign(command string) result {
	if info, found := strings.CutPrefix(command, "I="); found {
		c.stored.info = info
		c.burnLine()
		return ok
	}
	if strings.Contains("H#ISR", command[:1]) {
		if command[0] == 'H' && c.dialect.badHomeSticks && c.stored.on(setHoming) {
			c.state = homing
		}
		return errBadStatement
	}
	command, isStartup := strings.CutPrefix(command, "N")
	if isStartup && c.state != idle {
		return errNotIdle
	}
	number, rest, found := cutNumber(command)
	if !found {
		return errBadNumber
	}
	rest, found = strings.CutPrefix(rest, "=")
	if !found {
		return errBadStatement
	}
	if isStartup {
		return c.storeStartup(int(number), rest)
	}
	value, rest, found := cutNumber(rest)
	switch {
	case !found:
		return errBadNumber
	case rest != "":
		return errBadStatement
	}
	return c.changeSetting(int(number), value)
}

// storeStartup tries the line by running it, moves and all.
func (c *chip) storeStartup(index int, line string) result {
	if index < 0 || index >= len(c.stored.startup) {
		return errBadStatement
	}
	if r := c.execute(line); r != ok {
		return r
	}
	c.finishMoves()
	c.stored.startup[index] = line
	c.burnLine()
	return ok
}

func (c *chip) unlock() result {
	switch {
	case c.state != locked:
	case c.mustHome && c.dialect.refusesUnlock:
		return errMustHome
	default:
		c.say("[MSG:Caution: Unlocked]")
		c.state, c.mustHome = idle, false
	}
	return ok
}

func (c *chip) toggleCheck() result {
	switch c.state {
	case checking:
		c.softReset()
		c.say("[MSG:Disabled]")
	case idle:
		c.state = checking
		c.say("[MSG:Enabled]")
	default:
		return errNotIdle
	}
	return ok
}
