package native

import (
	"errors"
	"testing"
	"time"

	"github.com/robothand/robothand/firmware"
	hosted "github.com/robothand/robothand/sim/native"
)

func (b *bench) checkRecall(id uint64, sent, finished bool) firmware.Report {
	b.t.Helper()
	report, known, err := b.Recall(b.t.Context(), id)
	if err != nil || !known || report.Sent != sent || report.Finished != finished {
		b.t.Errorf("stroke %d: recalled %+v, %v, %v", id, report, known, err)
	}
	return report
}

func (b *bench) checkForgotten(id uint64) {
	b.t.Helper()
	if report, known, err := b.Recall(b.t.Context(), id); err != nil || known {
		b.t.Errorf("stroke %d: recalled %+v, %v, %v", id, report, known, err)
	}
}

func (b *bench) tapNamed(id uint64) firmware.Stroke {
	s := tapAt(b.onScreen(float64(id%3)/10, 0))
	s.ID = id
	return s
}

func TestNewHostLearnsWhatBecameOfEachStrokeBeforeItHomes(t *testing.T) {
	onBoth(t, build{}, func(b *bench) {
		// The host dies as the first tap lands, with the second queued and permitted.
		b.onceDown(0, func() { b.mute = true })
		far := b.tapNamed(2)
		far.At = b.onScreen(-0.5, 0)
		reports, err := b.Strokes(b.t.Context(), []firmware.Stroke{b.tapNamed(1), far, b.tapNamed(3), b.tapNamed(4)})
		if !errors.Is(err, firmware.ErrNotReady) || len(reports) < 2 || !reports[1].Sent || reports[1].Finished {
			b.t.Fatalf("got %+v, %v", reports, err)
		}
		b.newHost()
		rested := b.pose()
		if report := b.checkRecall(1, true, true); len(report.Contacts) != 1 || report.Contacts[0] < 50*ms {
			b.t.Errorf("recalled the contacts %v", report.Contacts)
		}
		b.checkRecall(2, false, false)
		b.checkForgotten(4)
		if b.pose() != rested || b.Placed() || !errors.Is(b.Check(), firmware.ErrNotReady) {
			b.t.Error("asking moved the head, or passed for homing")
		}

		b.must(b.Prepare(b.t.Context()))
		for _, id := range []uint64{1, 2} {
			if report, err := b.Stroke(b.t.Context(), b.tapNamed(id)); report.Sent || !errors.Is(err, errSpentID) {
				b.t.Errorf("stroke %d, sent again, got %+v, %v", id, report, err)
			}
		}
		if len(b.felt()) != 1 {
			b.t.Errorf("the glass felt %d touches, want only the first", len(b.felt()))
		}
	})
}

func TestStrokeRefusedItsPermitMayBeTriedAgainUntilItIsRecalled(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		denied := errors.New("denied")
		for id, recalled := range map[uint64]bool{1: false, 2: true} {
			s := b.tapNamed(id)
			s.Permit = func() error { return denied }
			if report, err := b.Stroke(b.t.Context(), s); report.Sent || !errors.Is(err, denied) || b.Position() != s.At {
				b.t.Fatalf("got %+v, %v", report, err)
			}
			if recalled {
				b.checkRecall(id, false, false)
			}
			if report, err := b.Stroke(b.t.Context(), b.tapNamed(id)); report.Sent == recalled {
				b.t.Errorf("recalled: %v; then got %+v, %v", recalled, report, err)
			}
		}
		if len(b.felt()) != 1 {
			b.t.Errorf("the glass felt %d touches", len(b.felt()))
		}
	})
}

func TestRecordProvesNothingBeyondItsReachOrAfterAPowerCut(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		var strokes []firmware.Stroke
		for id := range uint64(17) {
			strokes = append(strokes, b.tapNamed(id+1))
		}
		_, err := b.Strokes(b.t.Context(), strokes)
		b.must(err)
		b.damageOneIn(50)
		b.checkForgotten(1)
		b.checkRecall(2, true, true)
		b.with(func() { b.chip.(*hosted.Board).LosePower(bootloader) })
		b.checkForgotten(17)
	})
}

func TestRecordIsTrueWhereverAResetFalls(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		for id := uint64(1); id < 75; id++ {
			b.must(b.Prepare(b.t.Context()))
			s, before := b.tapNamed(id), len(b.felt())
			s.At = b.Position()
			s.At.X -= 5
			reset := time.AfterFunc(time.Duration(2*id)*ms, func() { b.with(func() { b.chip.Reset(bootloader) }) })
			told, _ := b.Stroke(b.t.Context(), s)
			time.Sleep(200 * ms)
			reset.Stop()
			report, known, err := b.Recall(b.t.Context(), id)
			b.must(err)
			felt := b.felt()[before:]
			owned := told.Sent && known && report.Sent
			if len(felt) > 0 && !owned || len(report.Contacts) > 0 && felt[0].lasted() < report.Contacts[0] ||
				report.Finished && len(report.Contacts) != 1 || told.Finished && !report.Finished {
				b.t.Errorf("reset after %d ms: told %+v, recalled %+v, %v, and the glass felt %d touches", 2*id, told, report, known, len(felt))
			}
		}
	})
}

func TestArrivalIsToldAheadAndIsNeverEarly(t *testing.T) {
	onBoth(t, build{}, func(b *bench) {
		s := tapAt(b.onScreen(0, 0))
		began, takes := time.Now(), b.planner.MoveTime(b.Position(), s.At)
		var toldAfter time.Duration
		stood := make(chan bool, 1)
		s.Permit = func() error { time.Sleep(110 * ms); return nil }
		s.OnArrival = func(at time.Time) {
			toldAfter = time.Since(began)
			time.AfterFunc(time.Until(at), func() { stood <- apart(b.pose().Tip, b.onBed(s.At)) < 0.08 })
		}
		report, err := b.Stroke(b.t.Context(), s)
		b.must(err)
		if late := report.Arrived.Sub(began) - takes; toldAfter > 20*ms || late < 0 || late > 20*ms || !<-stood {
			b.t.Errorf("told after %v of an arrival %v after the least time", toldAfter, late)
		}
	})
}
