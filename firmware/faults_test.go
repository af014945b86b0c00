package firmware_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// midPress interrupts a long press once the stylus is down.
func (r *rig) midPress(ctx context.Context, hold time.Duration, interrupt func()) outcome {
	r.t.Helper()
	return r.midStroke(ctx, firmware.Stroke{At: here, Hold: hold, Presses: 1}, interrupt)
}

func (r *rig) midStroke(ctx context.Context, s firmware.Stroke, interrupt func()) outcome {
	r.t.Helper()
	done, before := make(chan outcome, 1), len(r.glass.felt())
	go func() {
		report, err := r.Stroke(ctx, s)
		done <- outcome{report, err}
	}()
	// By then the whole stroke has crossed the wire.
	r.eventually("the stylus is down", func() bool { return len(r.glass.felt()) > before })
	interrupt()
	return <-done
}

func TestFaultWhileIdleIsNoticedAndPrepareRecovers(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		for _, fault := range []string{"unplug_serial", "reset_board"} {
			r.must(r.robot.Fault(fault))
			r.eventually("Check notices "+fault, func() bool { return errors.Is(r.Check(), firmware.ErrNotReady) })
			if report, err := r.Stroke(t.Context(), tapAt(here)); report.Sent || !errors.Is(err, firmware.ErrNotReady) {
				t.Errorf("%s: got %+v, %v", fault, report, err)
			}
			r.robot.Mend()
			r.must(r.Prepare(t.Context()))
			r.stroke(tapAt(here))
		}
		if len(r.glass.felt()) != 2 {
			t.Errorf("the glass felt %d touches, want 2", len(r.glass.felt()))
		}
	})
}

func TestFaultInMidPressIsReportedAndTheStylusLifts(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		for i, fault := range []string{"unplug_serial", "reset_board"} {
			got := r.midPress(t.Context(), 2*time.Second, func() { r.must(r.robot.Fault(fault)) })
			if !got.Sent || got.Finished || !errors.Is(got.err, firmware.ErrNotReady) {
				t.Errorf("%s: got %+v", fault, got)
			}
			r.awaitLift()
			r.robot.Mend()
			r.must(r.Prepare(t.Context()))
			if felt := r.glass.felt(); len(felt) != i+1 || felt[i].strayMM(r.onBed(here)) > placeMM {
				t.Fatalf("%s: the glass felt %d touches, or a drag", fault, len(felt))
			}
		}
	})
}

func TestCancellingALongPressLiftsTheStylus(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		got := r.midPress(ctx, 10*time.Second, cancel)
		r.awaitLift()
		if lasted := r.glass.felt()[0].lasted(); !got.Sent || got.Finished || !errors.Is(got.err, context.Canceled) || lasted > 5*time.Second {
			t.Errorf("got %+v after %v", got, lasted)
		}
	})
}

func TestLostGroundProvesNoContact(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		r.must(r.robot.Fault("lose_ground"))
		if report, _ := r.stroke(tapAt(here)); len(report.Contacts) != 0 {
			t.Errorf("proved %v", report.Contacts)
		}
	})
}

func TestStuckSensorRefusesBeforeThePressAndUnfinishesAfterIt(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		stick := func() { r.must(r.robot.Fault("stuck_sensor")) }
		stick()
		if report, err := r.Stroke(t.Context(), tapAt(here)); report.Sent || !errors.Is(err, firmware.ErrSensorBroken) || len(r.glass.felt()) > 0 {
			t.Fatalf("got %+v, %v", report, err)
		}
		r.robot.Mend()
		r.eventually("the mended sensor clears", func() bool { return r.Check() == nil })

		if got := r.midPress(t.Context(), 2*time.Second, stick); !got.Sent || got.Finished || !errors.Is(got.err, firmware.ErrSensorBroken) {
			t.Errorf("got %+v", got)
		}
		// The stylus may really be stuck down, and homing would drag it.
		if err := r.Prepare(t.Context()); !errors.Is(err, firmware.ErrSensorBroken) || apart(r.robot.Pose().Tip, r.onBed(here)) > placeMM {
			t.Errorf("got %v, with the head at %v", err, r.robot.Pose().Tip)
		}
	})
}

func TestReportsStayTrueOnACorruptLink(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		random := rand.New(rand.NewPCG(1, 2))
		for range 3 {
			r.must(r.Prepare(t.Context()))
			r.must(r.robot.Fault("corrupt_serial"))
			for try, err := 0, error(nil); try < 10 && err == nil; try++ {
				at := space.ArmMM{X: 190 + 25*random.Float64(), Y: 110 + 25*random.Float64()}
				before := len(r.glass.felt())
				var report firmware.Report
				report, err = r.Stroke(t.Context(), tapAt(at))
				r.checkTruth(report, at, before)
			}
			r.robot.Mend()
		}
	})
}

// checkTruth compares the report of a tap with what the glass felt.
func (r *rig) checkTruth(report firmware.Report, at space.ArmMM, before int) {
	r.t.Helper()
	r.awaitLift()
	felt := r.glass.felt()[before:]
	switch {
	case len(felt) > 1, len(felt) == 1 && !report.Sent:
		r.t.Errorf("the glass felt %d touches of %+v", len(felt), report)
	case len(felt) == 1 && felt[0].strayMM(r.onBed(at)) > placeMM:
		r.t.Errorf("the touch was %.2f mm off", felt[0].strayMM(r.onBed(at)))
	case proves(report, 1) && (len(felt) == 0 || felt[0].lasted() < report.Contacts[0]):
		r.t.Errorf("proved %v, but the glass felt %v", report.Contacts, felt)
	}
}

func TestClosedBoardMovesNoMore(t *testing.T) {
	onEach(t, drivers, func(t *testing.T, k kind) {
		r := ready(t, k)
		r.must(r.Close())
		for _, err := range []error{r.Check(), r.Prepare(t.Context()), r.MoveTo(t.Context(), here)} {
			if !errors.Is(err, firmware.ErrNotReady) {
				t.Errorf("got %v", err)
			}
		}
	})
}
