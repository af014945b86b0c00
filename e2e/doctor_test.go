package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/robothand/robothand/doctor"
)

func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	diagnoseFaults(t)
}

func TestDoctorNamesEachFaultOnGRBL(t *testing.T) {
	long(t)
	t.Run("model", func(t *testing.T) { diagnoseFaults(t, "--board", "grbl") })
	t.Run("stock", func(t *testing.T) { diagnoseFaults(t, stockGRBL(t)...) })
}

func diagnoseFaults(t *testing.T, flags ...string) {
	l := newLab(t, flags...)
	l.calibrate()
	l.diagnoseAtRest()
	if thorough {
		l.up()
		l.diagnoseRunning()
	}
}

// diagnoseAtRest pairs faults of different parts, since neither may hide the other.
func (l *lab) diagnoseAtRest() {
	expect := func(faults string, args []string, want ...doctor.Cause) {
		l.t.Helper()
		for kind := range strings.FieldsSeq(faults) {
			l.fault(kind)
		}
		if got := l.diagnose(args...); !sameCauses(got, want) {
			l.t.Errorf("with %q and %v, doctor names %v, want %v", faults, args, got, want)
		}
		must(l.t, l.bench.Mend(l.t.Context()))
	}
	expect("unplug_serial unplug_camera", nil, doctor.SerialUnplugged, doctor.CameraUnavailable)
	expect("corrupt_serial freeze_camera", nil, doctor.SerialCorrupt, doctor.CameraFrozen)
	expect("stuck_sensor screen_off", nil, doctor.SensorStuck, doctor.ScreenOff)
	l.open("launcher")
	if thorough {
		expect("", nil)
		// Homing undoes both.
		expect("reset_board lose_steps", nil)
		l.diagnoseBanner()
		eventually(l.t, "the banner to go", func() bool { return !l.state().Notification })
		expect("heavy_glare", nil, doctor.Glare)
		expect("peel_marker", nil, doctor.MarkerUnseen)
		expect("cover_lens", []string{"--still"}, doctor.CameraCovered)
		expect("press_stop", nil, doctor.Stopped)
		l.bump("bump_phone", 3, -2, 0)
		expect("", nil, doctor.PhoneMoved)
		l.bump("bump_phone", -3, 2, 0)
		l.wantIn(l.faultDuring("found its switches", "lose_steps", "0"), "FAULT    homing       the motors lost steps")
	}
	if presses := l.felt().Stylus.Presses; presses != 0 {
		l.t.Errorf("doctor pressed %d times unasked", presses)
	}
	press := []string{"--press", "--sim", l.bench.URL}
	if thorough {
		expect("", press)
	}
	expect("lose_ground", press, doctor.LostGround)
	l.open("launcher")
	l.bump("bump_camera", 2, 3, 1)
	expect("", nil, doctor.CameraMoved)
	l.startHistory()
}

// faultDuring brings a fault about once doctor has printed the cue, and gives all that it printed.
func (l *lab) faultDuring(cue, kind, watch string) (said string) {
	p := start(l.t, "doctor", "--config", l.config(), "--watch", watch)
	for line, err := "", error(nil); err == nil; said += line {
		if line, err = p.stdout.ReadString('\n'); strings.Contains(line, cue) {
			l.fault(kind)
		}
	}
	return said
}

func (l *lab) diagnoseBanner() {
	l.wantIn(l.faultDuring("the screen is lit", "notification", "1m"), "a notification's banner")
}

// diagnoseRunning wants each cause to be new, since a rig's past faults are still reported.
func (l *lab) diagnoseRunning() {
	var named []doctor.Cause
	expect := func(want doctor.Cause, harm func(), args ...string) {
		l.t.Helper()
		if slices.Contains(named, want) {
			l.t.Errorf("doctor named %s before it happened", want)
		}
		harm()
		eventually(l.t, "doctor to name "+string(want), func() bool {
			named = l.diagnose(args...)
			return slices.Contains(named, want)
		})
		l.mend()
	}
	fault := func(kind string) func() { return func() { l.fault(kind) } }
	tapAfter := func(kind string) func() {
		return func() {
			l.fault(kind)
			l.astray = true
			l.send(l.newKey(), tapAt(900, 700), "")
		}
	}
	// The rig has just mended the camera's bump.
	eventually(l.t, "doctor to find nothing else", func() bool {
		named = l.diagnose()
		return sameCauses(named, []doctor.Cause{doctor.CameraMoved})
	})
	expect(doctor.BoardReset, fault("reset_board"), "--still")
	expect(doctor.PhoneMoved, func() { l.bump("bump_phone", -2, 2, 1) })
	l.showBlank()
	expect(doctor.LostSteps, tapAfter("lose_steps"))
	expect(doctor.LostGround, tapAfter("lose_ground"), "--still")
	l.commit(tapAt(500, 900))
	l.open("launcher")
	l.awaitReady()
	l.diagnoseBanner()
	expect(doctor.ScreenOff, fault("screen_off"))
	l.open("launcher")
	expect(doctor.SensorStuck, fault("stuck_sensor"))
	expect(doctor.CameraFrozen, fault("freeze_camera"))
	expect(doctor.CameraUnavailable, fault("unplug_camera"))
	expect(doctor.SerialUnplugged, fault("unplug_serial"))
	expect(doctor.SerialCorrupt, fault("corrupt_serial"))
}

// diagnose gives the causes that doctor names, but for those that a busy host brings about.
func (l *lab) diagnose(args ...string) (causes []doctor.Cause) {
	l.t.Helper()
	stdout, stderr, err := run(l.t, append([]string{"doctor", "--json", "--config", l.config(), "--watch", "0"}, args...)...)
	var report doctor.Report
	if json.Unmarshal([]byte(stdout), &report) != nil || report.OK != (err == nil) {
		l.t.Fatalf("doctor: %v\n%s%s", err, stdout, stderr)
	}
	l.t.Cleanup(func() {
		if l.t.Failed() {
			l.t.Logf("doctor %v: %s", args, stdout)
		}
	})
	for _, f := range report.Findings {
		stalled := !f.At.IsZero() && (f.Cause == doctor.CameraUnavailable || f.Cause == doctor.BoardSilent)
		if f.Cause != "" && f.Cause != doctor.CameraSlow && f.Cause != doctor.BrokerSlow && !stalled {
			causes = append(causes, f.Cause)
		}
	}
	return causes
}

func sameCauses(a, b []doctor.Cause) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
