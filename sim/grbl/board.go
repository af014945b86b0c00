// Package grbl models a board that runs GRBL 1.1h, grblHAL or FluidNC, as seen
// from its serial cable and its pins, bad habits included. It runs on its own
// clock; pacing that clock to real time is left to the caller.
package grbl

import (
	"math"
	"time"

	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

const never = time.Duration(math.MaxInt64)

// Board is what outlasts a reset: the wiring, the clock and the EEPROM. It is
// not safe for concurrent use.
type Board struct {
	dialect *Dialect
	pins    *gantry.Gantry
	cable   *uart.Cable
	stored  eeprom
	now     time.Duration
	chip    *chip
}

// New powers a board up. With blank set, its EEPROM has never been written;
// otherwise it holds MachineSettings.
func New(dialect *Dialect, pins *gantry.Gantry, cable *uart.Cable, blank bool) *Board {
	b := &Board{dialect: dialect, pins: pins, cable: cable, stored: newEEPROM(dialect, pins, blank)}
	b.chip = startChip(b, 0)
	return b
}

// Reset pulls the reset pin. The firmware starts again after the bootloader's
// delay, in which bytes are lost.
func (b *Board) Reset(bootloader time.Duration) {
	b.chip.main.halt()
	b.cable.ToHost.Cut(b.now)
	b.pins.Energise(0)
	b.pins.Servo(0)
	b.pins.Enable(false)
	b.chip = startChip(b, bootloader)
}

// Run advances the board and the gantry to a time on the board's clock. The
// error is always nil: it is there for boards that live in another process.
func (b *Board) Run(until time.Duration) error {
	for {
		next := b.chip.nextEvent()
		b.now = max(b.now, min(next, until))
		b.pins.Advance(b.now)
		b.chip.act()
		if next >= until {
			return nil
		}
	}
}

// Idle reports whether the board will do nothing until it gets a byte.
func (b *Board) Idle() bool { return b.chip.nextEvent() == never }

// Close stops the firmware.
func (b *Board) Close() error {
	b.chip.main.halt()
	return nil
}
