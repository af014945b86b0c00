package robot

import (
	"time"

	"github.com/robothand/robothand/sim/grbl"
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

func (r *Robot) powerUp(o Options) error {
	dialect, err := grbl.DialectNamed(o.Dialect)
	if err != nil {
		return err
	}
	r.resetsOnOpen = dialect.ResetsOnOpen
	r.board = grbl.New(dialect, r.gantry, &r.cable, o.BlankSettings)
	if !r.resetsOnOpen {
		// It greeted when it was powered, long before anyone listened.
		r.clock = time.Second
		err = r.board.Run(r.clock)
		r.cable.ToHost.Take(r.clock)
	} else {
		r.board.Reset(bootloader)
	}
	return err
}
