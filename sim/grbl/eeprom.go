package grbl

import (
	"maps"
	"math"

	"github.com/robothand/robothand/sim/gantry"
)

// vector is a place or an offset in mm.
type vector [gantry.Axes]float64

// The stored places are G54 to G59, then those of G28 and G30.
const (
	workSystems = 6
	placeG28    = workSystems
	placeG30    = workSystems + 1
)

type eeprom struct {
	blank    bool
	settings map[int]float64
	places   [workSystems + 2]vector
	startup  [2]string
	info     string
	// startupUnread is set from a first start until the startup lines are first tried.
	startupUnread bool
}

func newEEPROM(d *Dialect, machine *gantry.Gantry, blank bool) eeprom {
	e := eeprom{blank: blank && d.eepromByte > 0, settings: d.factorySettings()}
	if !blank {
		for _, s := range MachineSettings(machine) {
			e.settings[s.Number] = s.Value
		}
	}
	return e
}

func (d *Dialect) factorySettings() map[int]float64 {
	settings := maps.Clone(stockSettings)
	maps.Copy(settings, d.defaults)
	return settings
}

func (e *eeprom) on(number int) bool { return e.settings[number] != 0 }

// bit reads one bit of a setting that is a mask.
func (e *eeprom) bit(number, bit int) bool { return int(e.settings[number])>>bit&1 != 0 }

// firstStartWrites is the time that filling a blank EEPROM takes, in whole writes.
const firstStartWrites = 102

// restore is $RST: '$' for the settings, '#' for the places, '*' for everything.
func (c *chip) restore(what byte) {
	e := &c.stored
	if what != '#' {
		e.settings = c.dialect.factorySettings()
	}
	if what != '$' {
		clear(e.places[:])
	}
	if what == '*' {
		e.startup, e.info = [2]string{}, ""
	}
	if e.blank {
		c.burn(firstStartWrites)
		e.startupUnread = true
	}
	e.blank = false
}

func (c *chip) storePlace(index int, place vector) {
	c.finishMoves()
	changed := 0
	for axis, old := range c.stored.places[index] {
		changed += changedBytes(old, place[axis])
	}
	c.stored.places[index] = place
	c.burn(changed)
}

// burn writes bytes of EEPROM. Interrupts are off while each but the last is
// written, and the last is the checksum, so serial bytes are lost.
func (c *chip) burn(bytes int) {
	for range bytes {
		c.deaf = c.now + c.dialect.eepromByte
		c.spend(c.dialect.eepromByte)
	}
}

// burnLine stores the whole line buffer, with what longer lines left in it.
// Cells that were never written take half the time.
func (c *chip) burnLine() { c.burn(c.longest/2 + 1) }

// changedBytes counts the bytes that differ between two 32-bit floats.
func changedBytes(before, after float64) int {
	n := 0
	for diff := math.Float32bits(float32(before)) ^ math.Float32bits(float32(after)); diff != 0; diff >>= 8 {
		if diff&0xff != 0 {
			n++
		}
	}
	return n
}
