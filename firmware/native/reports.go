package native

import (
	"context"
	"time"

	"github.com/robothand/robothand/firmware"
)

// collect reports the legs that have finished, and tells of arrivals.
func (q *batch) collect(v view) {
	for _, l := range q.legs {
		if reached(v.JobsDone, l.job) {
			l.arrive(v.clock.latest(v.Now))
		} else if v.JobsDone+1 == l.job && v.Flags&flagTravelling != 0 && v.Halt == haltNone {
			l.arrive(v.clock.latest(v.Now + uint32(v.TravelLeftMS)))
		}
	}
	for len(q.legs) > 0 && !q.legs[0].sent.IsZero() {
		l := q.legs[0]
		// The board sends a record unasked as the stylus clears, ahead of the status that counts the job.
		r, told := q.link.record(l.ID, reached(v.JobsDone, l.job+1))
		if !told || r.Fate != fateFinished || int32(r.Began-l.sentAt) < 0 {
			return
		}
		q.conclude(v, r)
	}
}

func (l *leg) arrive(at time.Time) {
	if !l.arrived.IsZero() {
		return
	}
	l.arrived = at
	if l.OnArrival != nil {
		l.OnArrival(at)
	}
}

// conclude reports the oldest leg, whose touch has begun and ended.
func (q *batch) conclude(v view, r record) {
	l, report := q.legs[0], q.planner.report(r)
	report.Sent = true
	report.Down, report.Up = v.clock.earliest(r.Began), v.clock.latest(r.Began+uint32(r.TookMS))
	if report.Down.Before(l.sent) {
		report.Down = l.sent
	}
	if report.Finished {
		l.arrive(v.clock.latest(r.Began + uint32(l.gesture.timing.LeadMS)))
		if q.planner.PressesByZ() { // whose descent the record does not tell from its contact
			report.Duration = l.gesture.contact
		}
		rests := l.At
		if l.To != nil {
			rests = *l.To
		}
		if l.Flings() && q.planner.flings() {
			rests = q.planner.place(l.gesture.end)
		}
		q.set(func() { q.position = rests })
	}
	if report.Finished || reached(v.JobsDone, l.job) {
		report.Arrived = l.arrived
	}
	q.reports, q.legs = append(q.reports, report), q.legs[1:]
}

// refuse reports a stroke that was not sent down, on a board at rest.
func (q *batch) refuse() error {
	var report firmware.Report
	if len(q.legs) > 0 {
		report.Arrived = q.legs[0].arrived
		q.set(func() { q.position = q.legs[0].At })
	}
	q.reports = append(q.reports, report)
	return q.refusal
}

// stop ends a batch that the board or the context has halted. The board then
// knows exactly which touches began, and no other ever will.
func (q *batch) stop(ctx context.Context) error {
	v, err := q.halted(ctx)
	if err != nil {
		return q.lose(err)
	}
	cut := false
	for len(q.legs) > 0 && !q.legs[0].sent.IsZero() && reached(v.TouchesBegun, q.legs[0].touch) {
		r, err := q.askRecord(context.WithoutCancel(ctx), q.legs[0].ID)
		if err != nil {
			return q.lose(err)
		}
		q.conclude(v, r)
		cut = r.Fate != fateFinished
	}
	cause := q.carryOn(ctx, v)
	switch {
	case cut:
		return cause
	case len(q.legs) == 0 && len(q.waiting) == 0:
		return nil
	default:
		q.reports = append(q.reports, firmware.Report{})
		return cause
	}
}

// lose reports what may have become of the legs on a board that is out of reach.
func (q *batch) lose(err error) error {
	before := len(q.reports)
	for _, l := range q.legs {
		if !l.sent.IsZero() {
			// By then the board has lifted the stylus by itself, even if it had to restart first.
			q.reports = append(q.reports, firmware.Report{Sent: true, Down: l.sent, Up: time.Now().Add(deadAfter + q.planner.lift)})
		}
	}
	if len(q.reports) == before {
		q.reports = append(q.reports, firmware.Report{})
	}
	return err
}
