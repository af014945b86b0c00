package grbl

import (
	"context"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const (
	// sendTime is allowed for a press to reach the board.
	sendTime = 3 * time.Millisecond
	// A cancelled stroke no longer than this runs out: its outcome is then
	// known, and the stylus is up about as soon as after a reset.
	briefStroke = 2 * tick
)

// Stroke makes one gesture. An error before the press that is not
// firmware.ErrNotReady leaves the board ready; a Permit's error comes back as it is.
func (b *Board) Stroke(ctx context.Context, s firmware.Stroke) (firmware.Report, error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	sc, err := b.planner().plan(s)
	switch {
	case err != nil:
		return firmware.Report{}, err
	case expired(s.Deadline):
		return firmware.Report{}, firmware.ErrExpired
	case b.link != nil && !b.Placed():
		return firmware.Report{}, firmware.ErrUnplaced
	}
	arrived, err := b.travel(ctx, s.At, s.Permit)
	if err != nil {
		return firmware.Report{}, err
	}
	if s.OnArrival != nil {
		s.OnArrival(arrived)
	}
	if expired(s.Deadline) {
		return firmware.Report{}, firmware.ErrExpired
	}
	report, err := b.perform(unless(ctx, sc.takes() <= briefStroke), sc)
	report.Arrived = arrived
	return report, err
}

// Strokes makes one after the other.
func (b *Board) Strokes(ctx context.Context, strokes []firmware.Stroke) ([]firmware.Report, error) {
	return firmware.OneByOne(ctx, b, strokes)
}

// RestsAt is where a finished stroke leaves the head.
func (b *Board) RestsAt(s firmware.Stroke) space.ArmMM {
	sc, _ := b.tuned().plan(s) // a stroke that is refused never finishes
	return sc.to
}

// Recall proves nothing, as GRBL keeps no record of a stroke.
func (b *Board) Recall(context.Context, uint64) (firmware.Report, bool, error) {
	return firmware.Report{}, false, nil
}

func (b *Board) planner() planner {
	return planner{Mechanics: b.mechanics, origin: b.origin, laser: b.options.Board.LaserMode, feedsMotors: b.identity.dialect == stock}
}

func expired(deadline time.Time) bool {
	return !deadline.IsZero() && time.Until(deadline) < sendTime
}

func (b *Board) perform(ctx context.Context, sc script) (firmware.Report, error) {
	w := &watch{board: b, script: sc, stream: stream{steps: sc.steps}}
	sent, err := w.start()
	if !sent {
		return firmware.Report{}, b.drop(err)
	}
	if err == nil {
		err = w.follow(ctx)
	}
	report := firmware.Report{Sent: true, Finished: err == nil, Down: w.started, Duration: sc.contact + sc.lingers, Lingers: sc.lingers}
	if sc.from != sc.to {
		report.Duration += w.late
	}
	report.Contacts = contacts(sc, w.samples, report.Finished)
	if err != nil {
		err = b.drop(err)
	} else {
		b.rest(sc.end, sc.to)
		if sc.liftsEarly && w.late > 0 {
			report.Finished, err = false, errStarved
		}
	}
	report.Up = time.Now()
	return report, err
}
