package firmware_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

func spliced(t *testing.T, k kind) (*rig, *wire) {
	t.Helper()
	r := powerUp(t, k)
	w := r.splice()
	r.must(r.connect())
	return r, w
}

var coordinate = regexp.MustCompile(`\d\.\d`)

// In machine coordinates, here is Y-19.300.
func TestDamagedLinesNeverTouchTheWrongPlace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		toBoard, toHost damage
		sent            bool
	}{
		"move loses a digit":      {toBoard: damage{old: "X-29.6", new: "X-2.6"}},
		"move loses its sign":     {toBoard: damage{old: "X-29.6", new: "X29.6"}},
		"move is rejected":        {toBoard: damage{old: "G53G0", new: "G5G0"}},
		"move gains an override":  {toBoard: damage{old: "G53G0", new: "\x9bG53G0"}},
		"move gains a feed hold":  {toBoard: damage{old: "G53G0", new: "!G53G0"}},
		"report loses a digit":    {toHost: damage{old: "MPos:-29.6", new: "MPos:-2.6", always: true}},
		"press becomes a move":    {toBoard: damage{old: "M3S1000", new: "M3S1X-9"}, sent: true},
		"dwell loses its point":   {toBoard: damage{old: "G4P.049", new: "G4P049"}, sent: true},
		"release is rejected":     {toBoard: damage{old: "M5S0", new: "5S0"}, sent: true},
		"both releases are lost":  {toBoard: damage{old: "M5S0\n\nM5S0\n"}, sent: true},
		"both releases are blank": {toBoard: damage{old: "M5S0", always: true}, sent: true},
	} {
		t.Run(name, func(t *testing.T) {
			onEach(t, stockGRBL, func(t *testing.T, k kind) {
				r, w := spliced(t, k)
				w.damage(c.toBoard, c.toHost)
				report, err := r.Stroke(t.Context(), tapAt(here))
				if report.Sent != c.sent || report.Finished || !errors.Is(err, firmware.ErrNotReady) || r.Check() == nil {
					t.Fatalf("got %+v, %v", report, err)
				}
				if coordinate.MatchString(err.Error()) {
					t.Errorf("the error names a position: %v", err)
				}
				r.checkTruth(report, here, 0)

				w.damage(damage{}, damage{})
				r.must(r.Prepare(t.Context()))
				r.stroke(tapAt(there))
				if strings.Contains(w.sentByDriver(), "$X") {
					t.Error("unlocked an alarm")
				}
			})
		})
	}
}

func TestDwellDamagedToNothingProvesNoLongPress(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		w.damage(damage{old: "G4P9.949", new: "G4P.0t9"}, damage{})
		report, err := r.Stroke(t.Context(), firmware.Stroke{At: here, Hold: 10 * time.Second, Presses: 1})
		if report.Finished || err == nil {
			t.Errorf("got %+v, %v", report, err)
		}
		r.checkTruth(report, here, 0)
	})
}

func TestSwipeThatStraysIsCutShort(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		from, to := space.ArmMM{X: 100, Y: 120}, space.ArmMM{X: 80, Y: 120}
		w.damage(damage{old: "G1X-140.", new: "G1X-14."}, damage{})
		report, err := r.Stroke(t.Context(), firmware.Stroke{At: from, To: &to, Hold: 2 * time.Second, Presses: 1})
		r.awaitLift()
		// Left alone, it would drag 106 mm the wrong way.
		if strayed := r.glass.felt()[0].strayMM(r.onBed(from)); report.Finished || err == nil || strayed > 15 {
			t.Errorf("strayed %.1f mm, and got %+v, %v", strayed, report, err)
		}
	})
}

func TestTapIsProvenWhenNoLaterQueryArrives(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		r.must(r.MoveTo(t.Context(), here))
		// Holding the wire's lock is a host that stalls right after its write.
		stalled := make(chan struct{})
		go func() {
			defer close(stalled)
			for !strings.Contains(w.sentByDriver(), "M3") && t.Context().Err() == nil {
				time.Sleep(ms)
			}
			w.mu.Lock()
			defer w.mu.Unlock()
			time.Sleep(130 * ms)
		}()
		if report, _ := r.stroke(tapAt(here)); !proves(report, 1) {
			t.Errorf("proved %v", report.Contacts)
		}
		<-stalled
	})
}

func TestHomingDamagedIntoAnUnlockIsNotTrusted(t *testing.T) {
	onEach(t, everyGRBL, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.splice().damage(damage{old: "$H", new: "$X"}, damage{})
		if err := r.connect(); !errors.Is(err, firmware.ErrNotReady) {
			t.Fatalf("got %v", err)
		}
		r.must(r.Prepare(t.Context()))
		r.stroke(tapAt(here))
	})
}

func TestStylusLeftDownByAKilledHostIsLiftedBeforeHoming(t *testing.T) {
	onEach(t, everyGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		r.must(r.MoveTo(t.Context(), here))
		r.must(r.Close())
		r.tell(w, "M3S1000")
		r.eventually("the stylus is down", func() bool { return r.robot.Pose().StylusDown })

		r.must(r.connect())
		if dragged := r.glass.felt()[0].strayMM(r.onBed(here)); r.robot.Pose().StylusDown || dragged > placeMM {
			t.Errorf("the stylus is still down, or dragged %.1f mm", dragged)
		}
	})
}

func TestBoardThatNeverGreetsStillWorks(t *testing.T) {
	onEach(t, []kind{model, hal}, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.splice().damage(damage{}, damage{old: "Grbl", new: "Acme", always: true})
		r.must(r.connect())
		r.stroke(tapAt(here))
	})
}
