// Package firmware declares what the controller needs of a motion board. The
// serial drivers are its sub-packages. A board reports what it did and sensed;
// judging that is left to the controller.
package firmware

import (
	"context"
	"time"

	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Board moves the stylus. Check, Position, Placed and Abilities may be called at
// any time; the other methods from one goroutine at a time. Cancelling a context
// lifts and halts. However a call ends, the stylus is left up or on its way up.
type Board interface {
	// Prepare makes the board ready: it connects, checks the settings and
	// homes, as far as each is needed. On a ready board it only confirms that
	// the board still answers, which takes a few milliseconds. It clears
	// ErrStopped once the stop input is released.
	Prepare(ctx context.Context) error
	// Check says why the board is not ready, or nil. It does no I/O.
	Check() error
	// Position is where the head last came to rest.
	Position() space.ArmMM
	// MoveTo travels with the stylus up, and returns when the board reports
	// that it stands at the point.
	MoveTo(ctx context.Context, to space.ArmMM) error
	// Stroke travels to the stroke's start, makes it, and returns when the
	// stylus is clear of the glass. It never repeats a press. The report is
	// true even when there is an error.
	Stroke(ctx context.Context, s Stroke) (Report, error)
	// Strokes makes them in order, and stops at the first error. The last report
	// is then that stroke's, and none after it was sent.
	Strokes(ctx context.Context, strokes []Stroke) ([]Report, error)
	// Recall is what the board proves of an earlier stroke, or false.
	Recall(ctx context.Context, id uint64) (Report, bool, error)
	// Abilities does no I/O, and needs no connection.
	Abilities() Abilities
	// RestsAt is where a finished stroke leaves the head. A fling brakes beyond its end. It does no I/O.
	RestsAt(Stroke) space.ArmMM
	// Tune replaces any earlier Tuning, from the next move on.
	Tune(kinematics.Tuning)
	// Rehome finds the switches again, after lost steps. A machine with none
	// becomes unplaced.
	Rehome(ctx context.Context) error
	// Declare tells a machine with no switches where its head stands. Any other
	// answers ErrUnsupported.
	Declare(ctx context.Context, at space.ArmMM) error
	// Placed reports whether Position can be trusted. With no switches it is
	// false from any reset until Declare. Strokes then get ErrUnplaced, and MoveTo
	// reckons from the last Position, at first the middle of the bounds.
	Placed() bool
	// Close lifts the stylus and releases the port.
	Close() error
}

// OneByOne is Strokes for a board that queues nothing.
func OneByOne(ctx context.Context, board Board, strokes []Stroke) (reports []Report, err error) {
	for _, s := range strokes {
		report, err := board.Stroke(ctx, s)
		if reports = append(reports, report); err != nil {
			return reports, err
		}
	}
	return reports, nil
}

// Stroke is one gesture on the glass.
type Stroke struct {
	// ID names the stroke for Recall, and is unique over restarts. With zero the
	// driver picks one.
	ID uint64
	At space.ArmMM
	// To, when set, makes a swipe: a straight drag from At that takes Hold, or
	// as little more as the machine needs. See Flings for how it ends.
	To *space.ArmMM
	// Hold is the least time in contact for each press.
	Hold time.Duration
	// Presses is 1, or 2 for a double tap, with about Gap off the glass between them.
	Presses int
	Gap     time.Duration
	// Deadline is the last moment at which the stylus may start down; zero means none.
	Deadline time.Time
	// Permit, when set, is called while the head travels. The stylus descends
	// only after it has returned nil.
	Permit func() error
	// OnArrival, when set, is given Report.Arrived as soon as that is known, which
	// may be ahead of time. It must not block.
	OnArrival func(at time.Time)
}

// flingMMS is the mean speed from which a swipe is a fling.
const flingMMS = 100

// Flings reports whether the stroke is a swipe that is fast enough to lift in
// motion. A slower one rests before it lifts, so that the phone sees a drag.
func (s Stroke) Flings() bool {
	return s.To != nil && space.Distance(s.At, *s.To) >= flingMMS*s.Hold.Seconds()
}

// Abilities are the limits of a board with its machine and stylus.
type Abilities struct {
	// DoubleTap is false when two presses get ErrUnsupported.
	DoubleTap bool
	// Fling is false when a fast swipe stops before it lifts.
	Fling bool
	// LongestHold is the longest contact; a longer one gets ErrUnsupported.
	LongestHold time.Duration
	// FastestSwipeMMS is the top speed of a swipe along X through the middle.
	FastestSwipeMMS float64
}

// Report is what a board knows of a stroke.
type Report struct {
	// Sent is false only when the stylus certainly was not sent down.
	Sent bool
	// Finished is true when the whole stroke ran, the board reported the
	// intended place before and after it, and the stylus is up.
	Finished bool
	// Contacts holds, for each separate closing of the contact sensor, the
	// time for which it is proven to have been closed. It is empty with no sensor.
	Contacts []time.Duration
	// Timed says that the board read the sensor throughout, so that Contacts fall short by a moment at most.
	Timed bool
	// Arrived is a time from which the head surely stood at the stroke's start.
	Arrived time.Time
	// Down is no later than the first contact, and Up no earlier than the last release.
	Down, Up time.Time
	// Duration is how long the stylus was meant to be in contact, as the board ran it.
	Duration time.Duration
	// Lingers is the part of Duration that allows for the tip to leave the glass after its release.
	Lingers time.Duration
}
