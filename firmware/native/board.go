// Package native drives a board that runs our own firmware, whose source is in
// package mcu. The board knows motors and time only, so the driver plans every
// move, and sends it as pieces of constant acceleration.
//
// A damaged line costs time and nothing else. A halt keeps the position, and the
// board stays ready. Only a reset or a dead link calls for Prepare again.
package native

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Options are the sections of the config that concern the board.
type Options struct {
	Board   configs.Board
	Machine configs.Machine
	Stylus  configs.Stylus
	// Log takes connections and faults; nil discards them.
	Log *slog.Logger
}

// Board is a firmware.Board.
type Board struct {
	options Options
	open    func() (io.ReadWriteCloser, error)

	// cutOff is when the last link died.
	cutOff time.Time
	// configured is what the board was last told.
	configured settings
	// at and the counts are what the board will report once it has done all that it was sent.
	at            steps
	jobs, touches uint8

	// known guards what may be read at any time. Only the caller's turn writes it.
	known   sync.Mutex
	planner planner
	link    *link
	// unready is why the board must be prepared, whatever its link says.
	unready  error
	placed   bool
	position space.ArmMM
}

var _ firmware.Board = (*Board)(nil)

// New does no I/O; Prepare connects.
func New(options Options) *Board {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	b := &Board{
		options:  options,
		open:     func() (io.ReadWriteCloser, error) { return serialport.Open(options.Board) },
		unready:  notReady(errors.New("it is not connected yet")),
		position: options.Machine.Middle(),
	}
	b.Tune(kinematics.Tuning{})
	return b
}

func (b *Board) set(change func()) {
	b.known.Lock()
	defer b.known.Unlock()
	change()
}

// Tune replaces any earlier Tuning, from the next move on.
func (b *Board) Tune(tuning kinematics.Tuning) {
	p := newPlanner(b.options.Machine, b.options.Stylus, tuning)
	b.set(func() { b.planner = p })
}

// tuned is the planner, for a method that may be called at any time.
func (b *Board) tuned() planner {
	b.known.Lock()
	defer b.known.Unlock()
	return b.planner
}

// Abilities does no I/O.
func (b *Board) Abilities() firmware.Abilities {
	p := b.tuned()
	return p.Abilities(p.doubleTaps(), p.flings())
}

// Check wraps firmware.ErrNotReady, ErrStopped or ErrSensorBroken, or is nil. A
// sensor that is mended, or a board that answers again, clears by itself.
func (b *Board) Check() error {
	b.known.Lock()
	defer b.known.Unlock()
	if b.link == nil {
		return b.unready
	}
	switch v := b.link.look(); {
	case v.err != nil:
		return notReady(v.err)
	case v.Halt == haltStopInput:
		return firmware.ErrStopped
	case b.unready != nil:
		return b.unready
	case v.silent > doubtAfter:
		return notReady(serialport.ErrSilent)
	case v.Inputs&inputSensor != 0:
		return firmware.ErrSensorBroken
	default:
		return nil
	}
}

// Damaged counts the frames that this connection has had to throw away. It does no I/O.
func (b *Board) Damaged() int {
	b.known.Lock()
	defer b.known.Unlock()
	if b.link == nil {
		return 0
	}
	return b.link.look().damaged
}

// Position is where the head last came to rest.
func (b *Board) Position() space.ArmMM {
	b.known.Lock()
	defer b.known.Unlock()
	return b.position
}

// Placed reports whether Position can be trusted.
func (b *Board) Placed() bool {
	if errors.Is(b.Check(), firmware.ErrNotReady) {
		return false
	}
	b.known.Lock()
	defer b.known.Unlock()
	return b.placed
}

// MoveTo travels with the stylus up.
func (b *Board) MoveTo(ctx context.Context, to space.ArmMM) error {
	if err := b.ready(ctx); err != nil {
		return err
	}
	return b.moveTo(ctx, to)
}

// Stroke makes one gesture. An error that is not firmware.ErrNotReady or
// ErrStopped leaves the board ready; a Permit's error comes back as it is.
func (b *Board) Stroke(ctx context.Context, s firmware.Stroke) (firmware.Report, error) {
	reports, err := b.Strokes(ctx, []firmware.Stroke{s})
	return reports[0], err
}

// Recall asks the board's record, which holds the last 16 strokes until the
// power fails. It connects if it must, and does not home. The report has no times of day.
func (b *Board) Recall(ctx context.Context, id uint64) (firmware.Report, bool, error) {
	if err := b.reach(ctx); err != nil {
		return firmware.Report{}, false, err
	}
	defer b.link.forget()
	r, err := b.askRecord(ctx, id)
	if err != nil {
		return firmware.Report{}, false, err
	}
	return b.planner.report(r), r.Fate != fateAbsent, nil
}

// askRecord takes no copy that the board sent earlier.
func (b *Board) askRecord(ctx context.Context, id uint64) (r record, err error) {
	b.link.forget()
	_, err = b.await(ctx, func(view) (told bool) { r, told = b.link.record(id, true); return told })
	return r, err
}

// Close halts the board, which lifts the stylus, and releases the port for good.
func (b *Board) Close() error {
	_ = b.disconnect(errClosed) // what later calls get
	return nil
}
