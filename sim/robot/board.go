package robot

import (
	"errors"
	"fmt"
	"time"

	"github.com/robothand/robothand/sim/avr"
	"github.com/robothand/robothand/sim/grbl"
	"github.com/robothand/robothand/sim/native"
	"github.com/robothand/robothand/sim/uart"
)

// bootloader is how long a board is deaf after a reset.
const bootloader = 500 * time.Millisecond

// board is a microcontroller between the cable and the gantry.
type board interface {
	// Run advances the board and the gantry to a time on the board's clock.
	Run(until time.Duration) error
	// Reset pulls the reset pin; the firmware starts again after the delay.
	Reset(delay time.Duration)
	// Idle reports whether the board will do nothing until it gets a byte.
	Idle() bool
	Close() error
}

// powerUp starts the board, and skips over what it did before any host came.
func (r *Robot) powerUp(o Options) error {
	dialect, err := grbl.DialectNamed(o.Dialect)
	if err != nil {
		return err
	}
	r.resetsOnOpen = dialect.ResetsOnOpen
	ours := o.Board == "native"
	switch {
	case !ours && o.Board != "" && o.Board != "grbl":
		return fmt.Errorf("unknown board %q; use grbl or native", o.Board)
	case (ours || o.Firmware != "") && o.Dialect != "" && o.Dialect != "grbl":
		return fmt.Errorf("dialect %s is the GRBL model's, and a firmware image or the native board replaces the model; give one or the other", o.Dialect)
	case o.Firmware != "":
		if r.board, err = avr.Start(o.Firmware, r.gantry, &r.cable); err != nil {
			return err
		}
	case ours:
		r.board = native.New(r.gantry, &r.cable)
	default:
		r.board = grbl.New(dialect, r.gantry, &r.cable, o.BlankSettings)
	}

	owner := uart.Terminal{Cable: &r.cable, Run: r.board.Run}
	if o.Firmware != "" && !ours && !o.BlankSettings {
		if err := grbl.StoreSettings(&owner, r.gantry); err != nil {
			return errors.Join(err, r.board.Close())
		}
	}
	if r.resetsOnOpen {
		r.board.Reset(bootloader)
	} else {
		owner.Wait(time.Second) // its greeting goes unheard
	}
	r.clock = owner.Now
	return nil
}
