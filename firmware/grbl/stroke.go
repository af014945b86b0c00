package grbl

import (
	"context"
	"time"

	"github.com/robothand/robothand/firmware"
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
	sc, err := b.plan(s)
	if err != nil {
		return firmware.Report{}, err
	}
	if expired(s.Deadline) {
		return firmware.Report{}, firmware.ErrExpired
	}
	if err := b.travel(ctx, s.At, s.Permit); err != nil {
		return firmware.Report{}, err
	}
	text := sc.text()
	if b.identity.skipsFiller && b.options.Stylus.Sensor {
		text = sc.withTimedQueries(b.options.Board.Baud)
	}
	if expired(s.Deadline) {
		return firmware.Report{}, firmware.ErrExpired
	}
	return b.perform(unless(ctx, sc.takes() <= briefStroke), sc, text)
}

func expired(deadline time.Time) bool {
	return !deadline.IsZero() && time.Until(deadline) < sendTime
}

func (b *Board) perform(ctx context.Context, sc script, text string) (firmware.Report, error) {
	w := newWatch(b, sc, text)
	sent, err := b.link.send(text)
	if !sent {
		return firmware.Report{}, b.drop(err)
	}
	if err == nil {
		err = w.follow(ctx)
	}
	report := firmware.Report{Sent: true, Finished: err == nil, Down: w.started, Duration: sc.contact}
	report.Contacts = contacts(sc, w.samples, report.Finished)
	if err != nil {
		err = b.drop(err)
	} else {
		b.setPosition(sc.to)
	}
	report.Up = time.Now()
	return report, err
}
