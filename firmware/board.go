// Package firmware declares what the controller needs of a motion board. The
// serial drivers are its sub-packages. A board reports what it did and sensed;
// judging that is left to the controller.
package firmware

import (
	"context"
	"time"

	"github.com/robothand/robothand/space"
)

// Board moves the stylus. Check may be called at any time; the other methods
// from one goroutine at a time. However a call ends, the stylus is left up or
// on its way up.
type Board interface {
	// Prepare makes the board ready: it connects, checks the settings and
	// homes, as far as each is needed. On a ready board it only confirms that
	// the board still answers, which takes a few milliseconds.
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
	// Close lifts the stylus and releases the port.
	Close() error
}

// Stroke is one gesture on the glass.
type Stroke struct {
	At space.ArmMM
	// To, when set, makes a swipe: a straight drag from At that takes Hold, or
	// as little more as the machine needs.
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
	// Down is no later than the first contact, and Up no earlier than the last release.
	Down, Up time.Time
	// Duration is how long the stylus was meant to be in contact, as the board ran it.
	Duration time.Duration
}
