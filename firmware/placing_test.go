package firmware_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// sight stands in for the camera: it is the arm's name for where the head truly is.
func (r *rig) sight() space.ArmMM {
	tip, at := r.robot.Pose().Tip, r.near(0, 0)
	for range 5 {
		guess := r.onBed(at)
		at.X, at.Y = at.X+tip.X-guess.X, at.Y+tip.Y-guess.Y
	}
	return at
}

func TestHeadWithNoSwitchesTouchesNothingUntilItIsDeclared(t *testing.T) {
	kinds := append(fitted([]string{configs.Cartesian, configs.CoreXY}, []string{configs.Solenoid}), image, hal, fluid)
	onEach(t, kinds, func(t *testing.T, k kind) {
		k.robot.NoSwitches = true
		r := powerUp(t, k)
		start := r.robot.Pose()
		r.must(r.connect())
		for round := range 2 {
			if report, err := r.Stroke(t.Context(), tapAt(here)); r.Placed() || report.Sent || !errors.Is(err, firmware.ErrUnplaced) || r.robot.Pose() != start {
				t.Fatalf("round %d: got %+v, %v", round, report, err)
			}
			r.must(r.MoveTo(t.Context(), space.ArmMM{X: r.Position().X - 5, Y: r.Position().Y}))
			if went := apart(start.Tip, r.robot.Pose().Tip); math.Abs(went-5) > placeMM {
				t.Errorf("a blind move of 5 mm went %.2f mm", went)
			}
			if err := r.Declare(t.Context(), space.ArmMM{X: math.NaN()}); !errors.Is(err, firmware.ErrUnreachable) || r.Placed() {
				t.Errorf("got %v", err)
			}
			r.must(r.Declare(t.Context(), r.sight()))
			r.stroke(tapAt(there))

			r.must(r.robot.Fault("reset_board"))
			r.must(r.robot.Shove(desk.MM{X: -20, Y: 7}))
			r.eventually("the reset is noticed", func() bool { return !r.Placed() })
			r.must(r.Prepare(t.Context()))
			start = r.robot.Pose()
		}
	})
}

func TestRehomeMendsAShovedHead(t *testing.T) {
	onEach(t, fitted([]string{configs.CoreXY, configs.Delta, configs.SCARA}, []string{configs.Solenoid}), func(t *testing.T, k kind) {
		r := ready(t, k)
		at := r.near(30, 10)
		r.must(r.MoveTo(t.Context(), at))
		r.must(r.robot.Shove(desk.MM{X: 3, Y: -4}))
		if off := apart(r.robot.Pose().Tip, r.onBed(at)); math.Abs(off-5) > placeMM {
			t.Errorf("a shove of 5 mm left the head %.2f mm off", off)
		}
		if err := r.Declare(t.Context(), at); !errors.Is(err, firmware.ErrUnsupported) {
			t.Errorf("a machine with switches took a declaration: %v", err)
		}
		r.must(r.Rehome(t.Context()))
		if r.stroke(tapAt(at)); !r.Placed() || len(r.glass.felt()) != 1 {
			t.Errorf("placed: %v, after %d touches", r.Placed(), len(r.glass.felt()))
		}
	})
}

func TestStopInputLiftsAndLatchesUntilItIsReleasedAndPrepared(t *testing.T) {
	onEach(t, append([]kind{image, hal, fluid}, drivers...), func(t *testing.T, k kind) {
		r := ready(t, k)
		press := func() { r.must(r.robot.Fault("press_stop")) }
		stopped := func() bool { return errors.Is(r.Check(), firmware.ErrStopped) }
		got := r.midPress(t.Context(), 10*time.Second, press)
		r.awaitLift()
		if !got.Sent || got.Finished || !errors.Is(got.err, firmware.ErrStopped) || !stopped() || r.glass.felt()[0].lasted() > 5*time.Second {
			t.Fatalf("got %+v", got)
		}
		halted := r.robot.Pose()
		if err := r.Prepare(t.Context()); !errors.Is(err, firmware.ErrStopped) {
			t.Errorf("prepared with the stop held: %v", err)
		}
		r.robot.Mend()
		if report, err := r.Stroke(t.Context(), tapAt(there)); report.Sent || !errors.Is(err, firmware.ErrStopped) || r.robot.Pose() != halted {
			t.Errorf("after the release, got %+v, %v", report, err)
		}
		r.must(r.Prepare(t.Context()))
		r.stroke(tapAt(there))

		press()
		time.Sleep(30 * ms)
		r.robot.Mend()
		r.eventually("a brief press at rest is noticed", stopped)
	})
}

func TestStrokesRunInOrderTellTheirArrivalAndEndAtARefusal(t *testing.T) {
	onEach(t, drivers, func(t *testing.T, k kind) {
		r := ready(t, k)
		told := make(chan time.Time, 1)
		first := tapAt(there)
		first.OnArrival = func(at time.Time) { told <- at }
		began, least := time.Now(), r.config.Arm().MoveTime(r.Position(), there)
		reports, err := r.Strokes(t.Context(), []firmware.Stroke{first, tapAt(here), tapAt(space.ArmMM{X: -5}), tapAt(there)})
		felt := r.glass.felt()
		if !errors.Is(err, firmware.ErrUnreachable) || len(reports) != 3 || !reports[1].Finished || reports[2].Sent || len(felt) != 2 {
			t.Fatalf("got %+v, %v, and %d touches", reports, err, len(felt))
		}
		if felt[0].strayMM(r.onBed(there)) > placeMM || felt[1].strayMM(r.onBed(here)) > placeMM {
			t.Error("the taps were out of order")
		}
		if at := <-told; min(at.Sub(began), reports[0].Arrived.Sub(began)) < least || reports[0].Arrived.After(reports[0].Up) {
			t.Errorf("told %v and reported %v, for a move of %v", at.Sub(began), reports[0].Arrived.Sub(began), least)
		}
	})
}
