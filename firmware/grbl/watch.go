package grbl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/space"
)

const (
	// A query unanswered for this long was lost, or merged with another.
	requeryTime = 3 * tick
	// overrunTime is how late a line may be before the stylus is cut. It stops a
	// damaged tap short of a long press.
	overrunTime = 100 * time.Millisecond
	// stuckTime is how long after its lift time the sensor may stay closed.
	stuckTime = 200 * time.Millisecond
	// strayMM is how far a stylus that is down may be from its path.
	strayMM = 0.5
)

// watch follows a script from its write until the stylus is clear. It judges
// lateness by when a query was sent, never by when its answer was read, so a
// host that stalls does not blame the board.
type watch struct {
	board   *Board
	script  script
	started time.Time
	stream
	ackedAt time.Time
	// sentAt is when each step was written, and late the most that any was after it was due.
	sentAt []time.Time
	late   time.Duration
	// queries holds the send times of unanswered queries, oldest first. When
	// the board merges two, later answers get too early a time, which is safe.
	queries []time.Time
	samples []sample
}

// start writes as much of the script as the board holds, and reports whether any of it left.
func (w *watch) start() (left bool, err error) {
	b, lines := w.board, w.next()
	if b.identity.skipsFiller && b.options.Stylus.Sensor {
		lines = w.script.withTimedQueries(w.sent, b.options.Board.Baud)
	}
	w.started = time.Now()
	w.ackedAt, w.sentAt = w.started, slices.Repeat([]time.Time{w.started}, w.sent)
	w.queries = slices.Repeat([]time.Time{w.started}, strings.Count(lines, queryByte))
	return b.link.send(lines)
}

// refill writes what the board has made room for.
func (w *watch) refill() error {
	lines, now := w.next(), time.Now()
	for _, s := range w.steps[len(w.sentAt):w.sent] {
		if s.due > 0 {
			w.late = max(w.late, now.Sub(w.started)-s.due)
		}
		if s.presses && w.late > w.script.spareGap {
			return errLate
		}
		w.sentAt = append(w.sentAt, now)
	}
	if lines == "" {
		return nil
	}
	_, err := w.board.link.send(lines)
	return err
}

// follow returns nil when the whole script ran and the head rests at its end,
// clear of the glass.
func (w *watch) follow(ctx context.Context) error {
	link, lastHeard := w.board.link, w.started
	giveUp := w.started.Add(2*w.script.takes() + 4*answerTime)
	for ask := len(w.queries) == 0; time.Now().Before(giveUp); {
		if ask {
			w.queries = append(w.queries, time.Now())
			if _, err := link.send(queryByte); err != nil {
				return err
			}
		}
		h, err := link.next(ctx, time.Now().Add(requeryTime))
		if errors.Is(err, serialport.ErrSilent) && time.Since(lastHeard) < answerTime {
			ask = true
			continue
		}
		if err != nil {
			return err
		}
		if done, err := w.take(h); done || err != nil {
			return err
		}
		lastHeard = h.at
		ask = h.kind == replyStatus
	}
	return errOverrun
}

func (w *watch) take(h heard) (done bool, err error) {
	switch {
	case h.kind == replyOK && w.acked == w.sent:
		return false, serialport.ErrDamaged
	case h.kind == replyOK:
		w.acked, w.ackedAt = w.acked+1, h.at
		return false, w.refill()
	case h.kind == replyStatus:
		return w.judge(h)
	}
	return false, nil
}

func (w *watch) judge(h heard) (done bool, err error) {
	b, s := w.board, h.status
	// A report before the first ok may answer a query from before the stroke.
	asked := w.started
	if w.acked > 0 && len(w.queries) > 0 {
		asked, w.queries = w.queries[0], w.queries[1:]
	}
	w.samples = append(w.samples, sample{closed: b.touching(s), acked: w.acked, asked: asked, heard: h.at})
	tip := b.mechanics.Forward(b.poseAt(s))
	if onPath := offPath(tip.At, w.script.from, w.script.to) <= strayMM && tip.HeightMM >= b.mechanics.Pressed(tip.At).HeightMM-strayMM; !onPath {
		return false, errMisplace
	}
	since := asked.Sub(w.ackedAt)
	if w.acked < len(w.script.steps) {
		next := w.steps[w.acked]
		if takes := next.takes + next.slack; min(since, asked.Sub(w.sentAt[w.acked])) > takes+takes/8+overrunTime {
			return false, errOverrun
		}
		return false, nil
	}

	// A dwell that was damaged into a shorter one earns its ok all the same.
	if w.ackedAt.Sub(w.started) < w.script.provenBetween(0, w.acked) {
		return false, serialport.ErrDamaged
	}
	if err := b.standsAt(s, w.script.end); err != nil {
		return false, err
	}
	lift := b.mechanics.Lift
	if b.touching(s) && since > lift+stuckTime {
		return false, firmware.ErrSensorBroken
	}
	return !b.touching(s) && time.Since(w.ackedAt) >= lift, nil
}

// offPath is the distance from p to the segment between from and to.
func offPath(p, from, to space.ArmMM) float64 {
	dx, dy := to.X-from.X, to.Y-from.Y
	share := 0.0
	if from != to {
		share = min(1, max(0, ((p.X-from.X)*dx+(p.Y-from.Y)*dy)/(dx*dx+dy*dy)))
	}
	return space.Distance(p, space.Between(from, to, share))
}
