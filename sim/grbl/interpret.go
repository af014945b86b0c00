package grbl

import (
	"cmp"
	"strings"

	"github.com/robothand/robothand/sim/gantry"
)

// modes are what one line of G-code leaves for the next.
type modes struct {
	motion, plane, units, distance, feedMode, spindle, coolant code

	system          int // 0 for G54
	feed, rpm, tool float64
	shift           vector // of G92
	position        vector // where the last move will end, in machine coordinates
}

var defaultModes = modes{
	motion: rapidMove, plane: "G17", units: "G21", distance: "G90", feedMode: "G94", spindle: spindleOff, coolant: "M9",
}

// order is a line that has passed every check. Making one changes nothing.
type order struct {
	modes      modes
	once, flow code
	moves      bool
	hasAxes    bool
	axes       [gantry.Axes]bool // that the line names
	target     vector            // in machine coordinates, or the new offset for G10 and G92
	seconds    float64
	place      int // that G10 stores
}

// axisWords are a line's X, Y and Z, in mm.
type axisWords map[int]float64

func (c *chip) interpret(w words) (order, result) {
	o := order{modes: c.nextModes(&w), once: w.codes[groupOnce], flow: w.codes[groupFlow]}
	axes := axisWords{}
	for axis, letter := range axisLetters {
		if value, given := w.take(letter); given {
			axes[axis], o.axes[axis] = value*o.modes.mmPerUnit(), true
		}
	}
	o.hasAxes = len(axes) > 0
	o.target = c.destination(o, axes)
	if r := c.interpretOnce(&o, &w, axes); r != ok {
		return o, r
	}
	if wantsMotion := w.claim == o.modes.motion || w.claim == "" && o.hasAxes; wantsMotion {
		probing := strings.HasPrefix(string(o.modes.motion), "G38")
		switch {
		case o.modes.motion == noMove:
			return o, errStrayAxes
		case o.modes.motion != rapidMove && o.modes.feed == 0:
			return o, errNoFeed
		case probing && !o.hasAxes:
			return o, errNoAxes
		case probing && o.target == c.modes.position:
			return o, errBadTarget
		}
		o.moves = o.hasAxes
	}
	if len(w.values) > 0 {
		return o, errUnusedWord
	}
	return o, ok
}

func (m modes) mmPerUnit() float64 {
	if m.units == inches {
		return mmPerInch
	}
	return 1
}

func (c *chip) nextModes(w *words) modes {
	m := c.modes
	for g, mode := range map[group]*code{
		groupMotion: &m.motion, groupPlane: &m.plane, groupUnits: &m.units, groupDistance: &m.distance,
		groupFeedMode: &m.feedMode, groupSpindle: &m.spindle, groupCoolant: &m.coolant,
	} {
		*mode = cmp.Or(w.codes[g], *mode)
	}
	if system := w.codes[groupSystem]; system != "" {
		m.system = int(system[2] - '4')
	}
	switch feed, given := w.take('F'); {
	case m.feedMode == inverseTime:
		m.feed = feed
	case given:
		m.feed = feed * m.mmPerUnit()
	case c.modes.feedMode == inverseTime:
		m.feed = 0
	}
	for letter, mode := range map[rune]*float64{'S': &m.rpm, 'T': &m.tool} {
		if value, given := w.take(letter); given {
			*mode = value
		}
	}
	w.take('N')
	return m
}

func (c *chip) workOffset(system int) vector {
	offset := c.stored.places[system]
	for axis := range offset {
		offset[axis] += c.modes.shift[axis]
	}
	return offset
}

func (c *chip) destination(o order, axes axisWords) vector {
	target, origin := c.modes.position, c.workOffset(o.modes.system)
	switch {
	case o.once == "G53":
		origin = vector{}
	case o.modes.distance == relative:
		origin = target
	}
	for axis, value := range axes {
		target[axis] = origin[axis] + value
	}
	return target
}

// interpretOnce checks the command that holds for this line alone.
func (c *chip) interpretOnce(o *order, w *words, axes axisWords) result {
	switch o.once {
	case "G4":
		var given bool
		if o.seconds, given = w.take('P'); !given {
			return errMissingWord
		}
	case "G53":
		if o.modes.motion != rapidMove && o.modes.motion != feedMove {
			return errG53NeedsLine
		}
	case "G92":
		if !o.hasAxes {
			return errNoAxes
		}
		o.target = c.offsetToRead(axes, c.modes.shift, c.stored.places[o.modes.system])
	case "G10":
		return c.interpretG10(o, w, axes)
	}
	return ok
}

func (c *chip) interpretG10(o *order, w *words, axes axisWords) result {
	kind, hasKind := w.take('L')
	number, hasNumber := w.take('P')
	switch {
	case !o.hasAxes:
		return errNoAxes
	case !hasKind && !hasNumber:
		return errMissingWord
	case number >= workSystems+1:
		return errNoSuchOffsets
	case kind != 2 && kind != 20:
		return errUnsupported
	}
	if o.place = int(number) - 1; o.place < 0 {
		o.place = o.modes.system
	}
	o.target = c.stored.places[o.place]
	if kind == 20 {
		o.target = c.offsetToRead(axes, o.target, c.modes.shift)
		return ok
	}
	for axis, value := range axes {
		o.target[axis] = value
	}
	return ok
}

// offsetToRead changes an offset so that, with the other one, the present
// position reads as the axis words.
func (c *chip) offsetToRead(axes axisWords, offset, other vector) vector {
	for axis := range gantry.Axes {
		if value, given := axes[axis]; given {
			offset[axis] = c.modes.position[axis] - other[axis] - value
		}
	}
	return offset
}
