package firmware_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const (
	ms          = time.Millisecond
	leastProven = 25 * ms
	// liftOffMM is how far from its target a fling may leave the glass: 5 ms at full speed.
	liftOffMM = 2
)

func proves(r firmware.Report, presses int) bool {
	return len(r.Contacts) == presses && slices.Min(r.Contacts) >= leastProven
}

func TestTapsLandAcrossTheBedWithoutDragging(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		for _, p := range []space.ArmMM{{X: 219, Y: 139}, here, here, {X: 190.41, Y: 120.7}, there, {X: 1, Y: 1}} {
			began := time.Now()
			report, touches := r.stroke(tapAt(p))
			if k.timesItself && !proves(report, 1) {
				t.Errorf("proved %v", report.Contacts)
			}
			if report.Down.Before(began) || report.Up.Sub(report.Down) < touches[0].lasted() || touches[0].lasted() > 150*ms {
				t.Errorf("reported %v from down to up, of a touch of %v", report.Up.Sub(report.Down), touches[0].lasted())
			}
			if r.Position() != p {
				t.Errorf("stands at %v, want %v", r.Position(), p)
			}
		}
	})
}

func TestDoubleTapKeepsItsGapInAndroidsRange(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		for _, asked := range []time.Duration{0, 100 * ms, time.Second} {
			report, touches := r.stroke(firmware.Stroke{At: here, Hold: 40 * ms, Presses: 2, Gap: asked})
			if gap := touches[1].down - touches[0].up; gap < 40*ms || gap > 300*ms {
				t.Errorf("asked for a gap of %v, got %v", asked, gap)
			}
			if k.timesItself && asked < time.Second && !proves(report, 2) {
				t.Errorf("proved %v", report.Contacts)
			}
		}
	})
}

func TestLongPressHoldsAtTheHoldingPower(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.config.Stylus.HoldPower = 300
		r.must(r.connect())
		report, touches := r.stroke(firmware.Stroke{At: here, Hold: 800 * ms, Presses: 1})
		if !proves(report, 1) || (touches[0].lasted()-report.Duration).Abs() > 50*ms {
			t.Errorf("got %+v for a touch of %v", report, touches[0].lasted())
		}
	})
}

func TestSwipeIsStraightAndReportsItsTrueDuration(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		from, to := r.onBed(here), r.onBed(there)
		fastest := r.config.Arm().MoveTime(here, there)
		for _, asked := range []time.Duration{50 * ms, 900 * ms} {
			stroke := firmware.Stroke{At: here, To: &there, Hold: asked, Presses: 1}
			report, touches := r.stroke(stroke)
			swipe := touches[0]
			endMM := placeMM
			if stroke.Flings() && r.Abilities().Fling {
				endMM = liftOffMM
			}
			if apart(swipe.path[0], from) > placeMM || apart(swipe.path[len(swipe.path)-1], to) > endMM {
				t.Errorf("went from %v to %v, want %v to %v", swipe.path[0], swipe.path[len(swipe.path)-1], from, to)
			}
			if bow := swipe.bowMM(from, to); bow > placeMM {
				t.Errorf("left the line by %.2f mm", bow)
			}
			if (report.Duration-max(asked, fastest)).Abs() > 50*ms || (swipe.lasted()-report.Duration).Abs() > 50*ms {
				t.Errorf("asked for %v, reported %v, lasted %v", asked, report.Duration, swipe.lasted())
			}
			if asked > fastest && !proves(report, 1) {
				t.Errorf("proved %v", report.Contacts)
			}
		}
	})
}

func TestRigWithNoSensorFinishesAndProvesNothing(t *testing.T) {
	onEach(t, append([]kind{image}, drivers...), func(t *testing.T, k kind) {
		k.robot.NoSensor = true
		r := powerUp(t, k)
		r.config.Stylus.LiftMS = 250
		r.must(r.connect())
		report, touches := r.stroke(tapAt(here))
		if len(report.Contacts) != 0 {
			t.Errorf("proved %v", report.Contacts)
		}
		// The glass feels the tip until the end of its true lift of 15 ms.
		if waited := report.Up.Sub(report.Down) - touches[0].lasted(); waited < 250*ms {
			t.Errorf("left the stylus %v to lift", waited)
		}
	})
}

func TestRefusedStrokesTouchNothingAndLeaveTheBoardReady(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, k kind) {
		r := ready(t, k)
		denied := errors.New("denied")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		soon := time.Now().Add(200 * ms)
		for _, c := range []struct {
			stroke firmware.Stroke
			want   error
		}{
			{firmware.Stroke{At: here, Deadline: soon, Permit: func() error { time.Sleep(time.Until(soon)); return nil }}, firmware.ErrExpired},
			{firmware.Stroke{At: here, Deadline: soon}, firmware.ErrExpired},
			{firmware.Stroke{At: space.ArmMM{X: 219.5, Y: 70}}, firmware.ErrUnreachable},
			{firmware.Stroke{At: here, To: &space.ArmMM{X: math.NaN()}}, firmware.ErrUnreachable},
			{firmware.Stroke{At: here, Presses: 3}, firmware.ErrUnsupported},
			{firmware.Stroke{At: here, Hold: time.Minute}, firmware.ErrUnsupported},
			{firmware.Stroke{At: there, Permit: func() error { return denied }}, denied},
			{firmware.Stroke{At: here, Permit: func() error { cancel(); return nil }}, context.Canceled},
		} {
			if report, err := r.Stroke(ctx, c.stroke); report.Sent || !errors.Is(err, c.want) {
				t.Errorf("got %+v, %v; want %v", report, err, c.want)
			}
		}
		if r.stroke(tapAt(there)); len(r.glass.felt()) != 1 {
			t.Errorf("the glass felt %d touches, want only the last", len(r.glass.felt()))
		}
	})
}

func TestPermitIsAskedWhileTheHeadTravels(t *testing.T) {
	onEach(t, append([]kind{image}, drivers...), func(t *testing.T, k kind) {
		r := ready(t, k)
		stroke := tapAt(there)
		stroke.Permit = func() error {
			r.eventually("the head arrives", func() bool { return apart(r.robot.Pose().Tip, r.onBed(there)) < placeMM })
			time.Sleep(100 * ms)
			if len(r.glass.felt()) > 0 {
				t.Error("pressed before the permit")
			}
			return nil
		}
		r.stroke(stroke)
	})
}
