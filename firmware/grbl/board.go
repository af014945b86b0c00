// Package grbl drives a GRBL 1.1, grblHAL or FluidNC board over a serial port.
//
// The protocol has no checksums, so any surprise takes the same way out: reset
// the board, which cuts the stylus output, and drop the link. Prepare then
// starts again from the beginning. The driver never repeats a press, and never
// unlocks an alarm other than by homing.
package grbl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Options are the sections of the config that concern the board.
type Options struct {
	Board   configs.Board
	Machine configs.Machine
	Stylus  configs.Stylus
	// Log takes connections, faults and written settings; nil discards them.
	Log *slog.Logger
}

// Board is a firmware.Board.
type Board struct {
	options Options
	gantry  *kinematics.Arm

	// turn is held by whoever talks to the board: a caller or the idle watch.
	turn     sync.Mutex
	link     *link // nil until prepared, and after a fault
	closed   bool
	identity identity
	// origin is the arm's zero in the board's machine coordinates.
	origin space.XY
	// switchFaults holds the homing cycles in a row that a switch has failed.
	switchFaults []error

	// known guards what Check and Position read without waiting for a turn.
	known    sync.Mutex
	fault    error
	position space.ArmMM
}

var _ firmware.Board = (*Board)(nil)

var errClosed = fmt.Errorf("%w: it has been closed", firmware.ErrNotReady)

// New does no I/O; Prepare connects.
func New(options Options) *Board {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return &Board{
		options: options,
		gantry:  options.Machine.Arm(options.Stylus),
		fault:   fmt.Errorf("%w: it is not connected yet", firmware.ErrNotReady),
	}
}

// Prepare confirms that a ready board still answers. Any other it connects,
// resets, checks and homes.
func (b *Board) Prepare(ctx context.Context) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.closed {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.link != nil {
		if err := b.confirm(); b.link != nil {
			return err
		}
	}
	if err := b.connect(ctx); err != nil {
		return b.drop(err)
	}
	b.options.Log.Info("board ready", "port", b.options.Board.Port, "firmware", b.identity.dialect)
	b.setFault(nil)
	go b.watchIdle(b.link)
	return nil
}

// Check wraps firmware.ErrNotReady or firmware.ErrSensorBroken, or is nil. A
// broken sensor that is mended clears by itself.
func (b *Board) Check() error {
	b.known.Lock()
	defer b.known.Unlock()
	return b.fault
}

// Position is where the board last reported the head at rest.
func (b *Board) Position() space.ArmMM {
	b.known.Lock()
	defer b.known.Unlock()
	return b.position
}

// Close resets the board, which lifts the stylus, and releases the port for good.
func (b *Board) Close() error {
	b.turn.Lock()
	defer b.turn.Unlock()
	b.closed = true
	b.setFault(errClosed)
	return b.disconnect()
}

// drop is the one way out of every fault. It returns the error for the caller.
func (b *Board) drop(cause error) error {
	err := fmt.Errorf("%w: %w", firmware.ErrNotReady, cause)
	b.setFault(err)
	if b.link != nil {
		// Logging can block, so it waits until the stylus is safe.
		closing := b.disconnect()
		b.options.Log.Warn("board reset and disconnected", "cause", errors.Join(cause, closing))
	}
	return err
}

func (b *Board) disconnect() error {
	if b.link == nil {
		return nil
	}
	link := b.link
	b.link = nil
	link.halt()
	// On return the stylus must be clear, in case a caller homes at once.
	time.Sleep(b.options.Stylus.LiftMS.Duration())
	return link.close()
}

func (b *Board) setFault(err error) {
	b.known.Lock()
	defer b.known.Unlock()
	b.fault = err
}

func (b *Board) setPosition(p space.ArmMM) {
	b.known.Lock()
	defer b.known.Unlock()
	b.position = p
}
