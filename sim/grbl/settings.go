package grbl

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/robothand/robothand/sim/gantry"
)

// The settings that change what the model does. The last four are for X, and
// are followed by Y and Z.
const (
	setPulse        = 0
	setIdleDelay    = 1
	setInvertDir    = 3
	setInvertEnable = 4
	setInvertLimits = 5
	setInvertProbe  = 6
	setReport       = 10
	setJunction     = 11
	setInches       = 13
	setSoftLimits   = 20
	setHardLimits   = 21
	setHoming       = 22
	setHomingDir    = 23
	setHomingFeed   = 24
	setHomingSeek   = 25
	setDebounce     = 26
	setPullOff      = 27
	setMaxSpindle   = 30
	setMinSpindle   = 31
	setLaser        = 32
	setStepsPerMM   = 100
	setMaxRate      = 110
	setAccel        = 120
	setTravel       = 130

	keepMotorsOn = 255 // as the idle delay
)

var stockSettings = map[int]float64{
	0: 10, 1: 25, 2: 0, 3: 0, 4: 0, 5: 0, 6: 0, 10: 1, 11: 0.01, 12: 0.002, 13: 0,
	20: 0, 21: 0, 22: 0, 23: 0, 24: 25, 25: 500, 26: 250, 27: 1, 30: 1000, 31: 0, 32: 0,
	100: 250, 101: 250, 102: 250, 110: 500, 111: 500, 112: 500,
	120: 10, 121: 10, 122: 10, 130: 200, 131: 200, 132: 200,
}

var (
	flagSettings    = []int{setInvertEnable, setInvertLimits, setInvertProbe, setInches, setSoftLimits, setHardLimits, setHoming, setLaser}
	decimalSettings = []int{setJunction, 12, setHomingFeed, setHomingSeek, setPullOff}
)

// Setting is one numbered setting and its value.
type Setting struct {
	Number int
	Value  float64
}

// MachineSettings are what the owner of a machine stores on top of
// the stock ones, in an order that GRBL accepts.
func MachineSettings(machine *gantry.Gantry) []Setting {
	homes := 1.0
	if machine.Options().NoSwitches {
		homes = 0
	}
	settings := []Setting{
		{setIdleDelay, keepMotorsOn}, {setHoming, homes}, {setSoftLimits, homes},
		{setHomingFeed, 300}, {setHomingSeek, 4800}, {setDebounce, 25},
	}
	for axis, travel := range machine.Travel() {
		settings = append(settings,
			Setting{setStepsPerMM + axis, gantry.StepsPerMM},
			Setting{setMaxRate + axis, gantry.SpeedMMPerS * 60},
			Setting{setAccel + axis, gantry.AccelMMPerS2},
			Setting{setTravel + axis, travel})
	}
	return settings
}

func isDecimal(number int) bool {
	return number >= setStepsPerMM && number <= setTravel+gantry.Z || slices.Contains(decimalSettings, number)
}

func (c *chip) reportSettings() {
	numbers := c.dialect.listed
	if numbers == nil {
		numbers = slices.Sorted(maps.Keys(c.stored.settings))
	}
	for _, number := range numbers {
		decimals := 0
		if isDecimal(number) {
			decimals = 3
		}
		c.say("$%d=%s", number, strconv.FormatFloat(c.stored.settings[number], 'f', decimals, 64))
	}
}

func (c *chip) changeSetting(number int, value float64) result {
	old, exists := c.stored.settings[number]
	listed := c.dialect.listed
	switch {
	case value < 0:
		return errNegative
	case !exists || listed != nil && !slices.Contains(listed, number):
		return errBadStatement
	case listed != nil && number != setReport:
		return errReadOnly
	}
	switch {
	case slices.Contains(flagSettings, number):
		value = min(1, math.Trunc(value))
	case !isDecimal(number) && number != setMaxSpindle && number != setMinSpindle:
		value = math.Trunc(value)
	}
	switch {
	case number == setPulse && value < 3:
		return errPulseTooShort
	case number == setSoftLimits && value != 0 && !c.stored.on(setHoming):
		return errNeedsHoming
	case number == setHoming && value == 0:
		c.stored.settings[setSoftLimits] = 0
	case number == setInches:
		c.untilWCO = 0
	case number == setMaxSpindle || number == setMinSpindle:
		c.driveSpindle(spindleOff, 0)
	}
	c.stored.settings[number] = value
	changed := changedBytes(old, value)
	if !isDecimal(number) {
		changed = min(changed, 1)
	}
	c.burn(changed)
	return ok
}

// inputs are the switches as the firmware understands them.
func (c *chip) inputs() gantry.Inputs {
	closed := c.pins.Inputs()
	if c.stored.on(setInvertLimits) {
		closed ^= gantry.Limits
	}
	if c.stored.on(setInvertProbe) {
		closed ^= gantry.Probe
	}
	return closed
}
