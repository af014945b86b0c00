package native

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/robothand/robothand/firmware"
)

// leg is one stroke on its way. It is two jobs: the travel goes to the board at
// once, and the touch only with its permit.
type leg struct {
	firmware.Stroke
	travel  motion
	gesture gesture
	// job and touch are the board's counts once the travel is done, and once the touch has begun.
	job, touch uint8
	// sent is when the touch was handed to the link, and sentAt the board's last known time then.
	sent    time.Time
	sentAt  uint32
	arrived time.Time
}

// batch keeps the board's queue filled from a list of strokes.
type batch struct {
	*Board
	waiting []firmware.Stroke
	// next is planned, and waits for room on the board.
	next *leg
	// legs are on the board, oldest first.
	legs []*leg
	// permit brings the answer for the last leg, and is nil when none is asked.
	permit chan error
	// refusal ends the batch, once the legs before the refused stroke are done.
	refusal error
	reports []firmware.Report
}

// Strokes keeps the next stroke queued on the board while one runs. So when the
// link dies, the last two reports may both be sent and unfinished. Each Permit
// runs on a goroutine of its own, one at a time, and has returned when Strokes does.
func (b *Board) Strokes(ctx context.Context, strokes []firmware.Stroke) ([]firmware.Report, error) {
	if len(strokes) == 0 {
		return nil, nil
	}
	err := b.ready(ctx)
	if err == nil && !b.placed {
		err = firmware.ErrUnplaced
	}
	if err != nil {
		return []firmware.Report{{}}, err
	}
	b.link.forget()
	q := batch{Board: b, waiting: strokes}
	err = q.run(ctx)
	if q.permit != nil {
		q.refusal = <-q.permit // too late to matter: the batch ended for another cause
	}
	return q.reports, err
}

func (q *batch) run(ctx context.Context) error {
	for {
		v := q.link.look()
		q.collect(v)
		switch {
		case len(q.legs) == 0 && len(q.waiting) == 0 && q.refusal == nil:
			return nil
		case v.err != nil:
			return q.lose(q.disconnect(v.err))
		case v.Halt != haltNone || ctx.Err() != nil:
			return q.stop(ctx)
		}
		q.feed(v)
		if q.refusal != nil && (len(q.legs) == 0 || q.legs[0].sent.IsZero() && reached(v.JobsDone, q.legs[0].job)) {
			return q.refuse()
		}
		select {
		case <-q.link.changed:
		case <-ctx.Done():
		case q.refusal = <-q.permit:
			q.permit = nil
		}
	}
}

// reached compares two counts that wrap.
func reached(count, goal uint8) bool { return int8(count-goal) >= 0 }

// feed sends all that is permitted and has room.
func (q *batch) feed(v view) {
	for q.refusal == nil && q.permit == nil {
		if last := len(q.legs) - 1; last >= 0 && q.legs[last].sent.IsZero() {
			if !q.hasRoom(v, q.legs[last].gesture.motion) {
				return
			}
			q.refusal = q.sendTouch(v, q.legs[last])
			continue
		}
		if len(q.waiting) == 0 || 2*len(q.legs) == queueJobs {
			return
		}
		if q.next == nil {
			q.next, q.refusal = q.plan(q.waiting[0])
		}
		if q.refusal != nil || !q.hasRoom(v, q.next.travel) {
			return
		}
		q.sendTravel(q.next)
		q.next, q.waiting = nil, q.waiting[1:]
	}
}

func (q *batch) hasRoom(v view, m motion) bool {
	pieces := len(m.pieces)
	for _, l := range q.legs {
		if !reached(v.JobsDone, l.job) {
			pieces += len(l.travel.pieces)
		}
		if !l.sent.IsZero() {
			pieces += len(l.gesture.pieces)
		}
	}
	return pieces <= queuePieces
}

func (q *batch) plan(s firmware.Stroke) (*leg, error) {
	s, err := q.planner.Admit(s)
	switch {
	case err != nil:
		return nil, err
	case expired(s.Deadline):
		return nil, firmware.ErrExpired
	case s.ID == 0:
		s.ID = 1 + rand.Uint64N(math.MaxUint64)
	case slices.ContainsFunc(q.legs, func(l *leg) bool { return l.ID == s.ID }):
		return nil, errSpentID
	}
	l := &leg{Stroke: s}
	var lead time.Duration
	if l.travel, lead, err = q.planner.approach(q.at, s.At); err != nil {
		return nil, err
	}
	l.gesture, err = q.planner.gesture(s, l.travel.end, lead)
	return l, err
}

func expired(deadline time.Time) bool { return !deadline.IsZero() && !time.Now().Before(deadline) }

// sendTravel also puts the stroke's id on the board's record, which can then prove that it never started.
func (q *batch) sendTravel(l *leg) {
	q.jobs++
	q.at, l.job, q.legs = l.travel.end, q.jobs, append(q.legs, l)
	q.link.send(l.travel.commands(kindMove, l.ID)...)
	if l.Permit != nil {
		permit := make(chan error, 1)
		q.permit = permit
		go func() { permit <- l.Permit() }()
	}
}

func (q *batch) sendTouch(v view, l *leg) error {
	if expired(l.Deadline) {
		return firmware.ErrExpired
	}
	q.jobs++
	q.touches++
	q.at, l.touch, l.sent, l.sentAt = l.gesture.end, q.touches, time.Now(), v.Now
	l.gesture.timing.Expires = v.clock.expiry(l.Deadline)
	q.link.send(l.gesture.commands(kindTouch, l.ID, l.gesture.timing)...)
	return nil
}
