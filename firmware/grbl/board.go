// Package grbl drives a GRBL 1.1, grblHAL or FluidNC board over a serial port.
//
// The protocol has no checksums, so any surprise takes the same way out: reset
// the board, which cuts the stylus output, and drop the link. Prepare then
// starts again from the beginning. The driver never repeats a press, and never
// trusts a position after an alarm.
package grbl

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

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

	// turn is held by whoever talks to the board: a caller or the idle watch.
	turn     sync.Mutex
	link     *link // nil until prepared, and after a fault
	closed   bool
	identity identity
	settings settings
	// origin is the joints' zero in the board's machine coordinates, and pose where they rest.
	origin, pose kinematics.Joints
	// switchFaults holds the homing cycles in a row that a switch has failed.
	switchFaults []error

	// known guards what is read without waiting for a turn. The mechanics change
	// only with both locks held.
	known     sync.Mutex
	fault     error
	position  space.ArmMM
	placed    bool
	mechanics firmware.Mechanics
}

var _ firmware.Board = (*Board)(nil)

var errClosed = fmt.Errorf("%w: it has been closed", firmware.ErrNotReady)

// New does no I/O; Prepare connects.
func New(options Options) *Board {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return &Board{
		options:   options,
		mechanics: firmware.NewMechanics(options.Machine, options.Stylus, kinematics.Tuning{}),
		position:  options.Machine.Middle(),
		fault:     fmt.Errorf("%w: it is not connected yet", firmware.ErrNotReady),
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
	if err := b.park(ctx); b.link == nil {
		return err
	}
	b.options.Log.Info("board ready", "port", b.options.Board.Port, "firmware", b.identity.dialect)
	go b.watchIdle(b.link)
	return b.Check()
}

// Check wraps firmware.ErrNotReady or firmware.ErrSensorBroken, or is nil.
// After a stop it wraps firmware.ErrStopped too. A broken sensor that is mended clears by itself.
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
	_, err := b.disconnect()
	return err
}

// Abilities follow from the config and the tuning.
func (b *Board) Abilities() firmware.Abilities {
	p := b.tuned()
	_, err := p.plan(firmware.Stroke{At: b.options.Machine.Middle(), Presses: 2})
	return p.Abilities(err == nil, p.flings())
}

// tuned plans with no connection, for questions whose lines are never sent.
func (b *Board) tuned() planner {
	b.known.Lock()
	defer b.known.Unlock()
	return planner{Mechanics: b.mechanics, laser: b.options.Board.LaserMode}
}

// Tune holds until the next call, over reconnections too.
func (b *Board) Tune(tuning kinematics.Tuning) {
	b.turn.Lock()
	defer b.turn.Unlock()
	b.known.Lock()
	defer b.known.Unlock()
	b.mechanics = firmware.NewMechanics(b.options.Machine, b.options.Stylus, tuning)
}

func (b *Board) setFault(err error) {
	b.known.Lock()
	defer b.known.Unlock()
	b.fault = err
}

// rest notes that the joints stand at a pose, which puts the head at p.
func (b *Board) rest(pose kinematics.Joints, p space.ArmMM) {
	b.known.Lock()
	defer b.known.Unlock()
	b.pose, b.position = pose, p
}
