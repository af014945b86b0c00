package robot_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/sim/robot"
)

const imageVariable = "ROBOTHAND_GRBL_IMAGE"

func TestTapThroughThePortLandsWhereBedAtSays(t *testing.T) {
	for _, o := range []robot.Options{{Seed: 1}, {Seed: 2, Machine: "corexy", Dialect: "fluidnc"}} {
		t.Run(o.Machine, func(t *testing.T) {
			t.Parallel()
			tapLands(t, o)
		})
	}
}

func tapLands(t *testing.T, o robot.Options) {
	g := &glass{}
	o.Glass = g
	r := start(t, o)
	h := connect(t, r)
	h.do("$H")
	h.do("G0 X-100 Y-60", "M3 S1000", "G4 P0.05", "M5")
	eventually(t, "a whole touch", func() bool { return len(g.felt()) == 2 })
	down, up := g.felt()[0], g.felt()[1]
	if off := distance(down.At, r.BedAt(-100, -60)); off > 0.15 {
		t.Errorf("the tip landed %.3f mm from its place", off)
	}
	if held := up.Time - down.Time; held < 50*time.Millisecond || held > 55*time.Millisecond {
		t.Errorf("a 50 ms dwell held the tip for %v", held)
	}
}

func TestDeadHostLeavesTheStylusDownUntilThePortOpensAgain(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	h.send("$X\nG4 P0.2\nM3 S1000\n")
	h.until("Unlocked")
	h.port.Close()
	eventually(t, "buffered lines press the stylus", func() bool { return r.Pose().StylusDown })

	open(t, r).until("Grbl")
	if r.Pose().StylusDown {
		t.Error("the stylus stayed down through a reset")
	}
}

func TestOpeningThePortCostsTheBootloadersDelay(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	opened := time.Now()
	connect(t, r)
	if took := time.Since(opened); took < 500*time.Millisecond {
		t.Errorf("greeted after %v", took)
	}
}

func TestSecondOpenerDoesNotResetTheBoard(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	h.do("$X")
	open(t, r).port.Close()
	if status := h.status(); !strings.HasPrefix(status, "<Idle") {
		t.Errorf("status %q", status)
	}
}

func TestGrblHALNeverGreets(t *testing.T) {
	t.Parallel()
	h := open(t, start(t, robot.Options{Dialect: "grblhal"}))
	if status := h.status(); !strings.HasPrefix(status, "<Alarm") {
		t.Errorf("first words %q", status)
	}
}

func TestUnplugEndsThePortAndMendBringsItBack(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	fault(t, r, "unplug_serial")
	if _, err := h.lines.ReadByte(); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading an unplugged port: %v", err)
	}
	if _, err := os.Stat(r.Serial()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the unplugged port is still there: %v", err)
	}
	r.Mend()
	connect(t, r).do("$X")
}

func TestResetBoardGreetsUnaskedAndForgetsThePosition(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	h.do("$X", "G0 X-5", "G4 P0")
	fault(t, r, "reset_board")
	h.until("to unlock")
	if status := h.status(); !strings.HasPrefix(status, "<Alarm|MPos:0.000,0.000") {
		t.Errorf("status %q", status)
	}
}

func TestFaultsReachTheSensorAndTheMotors(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	wantClosed := func(want bool) {
		t.Helper()
		if status := h.status(); strings.Contains(status, "Pn:P") != want {
			t.Errorf("want the sensor closed: %v; status %q", want, status)
		}
	}
	fault(t, r, "stuck_sensor")
	wantClosed(true)
	r.Mend()
	wantClosed(false)
	h.do("$X", "M3 S1000", "G4 P0.05")
	wantClosed(true)
	fault(t, r, "lose_ground")
	wantClosed(false)

	before := r.Pose().Tip
	fault(t, r, "lose_steps")
	h.do("M5", "G0 X-10", "G4 P0.05")
	if went := distance(before, r.Pose().Tip); went < 5.8 || went > 8.2 {
		t.Errorf("a 10 mm move went %.2f mm", went)
	}
}

func TestCorruptLinkDamagesSomeRepliesUntilMended(t *testing.T) {
	t.Parallel()
	r := start(t, robot.Options{})
	h := connect(t, r)
	h.send("$$\n")
	sound := h.until("ok")

	fault(t, r, "corrupt_serial")
	// Twenty dumps are 9,000 bytes; read half of them, as some commands will be damaged too.
	h.send(strings.Repeat("$$\n", 20))
	damaged := 0
	for range 10 * strings.Count(sound, "\n") {
		if !strings.Contains(sound, h.until("")) {
			damaged++
		}
	}
	if damaged < 5 || damaged > 60 {
		t.Errorf("%d lines were damaged in 4,500 bytes", damaged)
	}

	r.Mend()
	h.send("\n$G\n$$\n")
	h.until("[GC:")
	h.until("ok")
	if said := h.until("ok"); said != sound {
		t.Errorf("the mended link carried %q", said)
	}
}

func TestBadOptionsSayWhatToUse(t *testing.T) {
	dir := t.TempDir()
	for want, o := range map[string]robot.Options{
		"use cartesian, corexy, delta or scara": {Dir: dir, Machine: "polar"},
		"use grbl, grblhal or fluidnc":          {Dir: dir, Dialect: "marlin"},
		"set Dir":                               {},
		"give one or the other":                 {Dir: dir, Dialect: "fluidnc", Firmware: "grbl.hex"},
		"read the firmware":                     {Dir: dir, Firmware: filepath.Join(dir, "missing.hex")},
		"no such file":                          {Dir: filepath.Join(dir, "missing")},
	} {
		if _, err := robot.Start(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
	if err := start(t, robot.Options{}).Fault("screen_off"); !errors.Is(err, robot.ErrUnknownFault) {
		t.Errorf("a fault of the phone: %v", err)
	}
}

func fault(t *testing.T, r *robot.Robot, kind string) {
	t.Helper()
	if err := r.Fault(kind); err != nil {
		t.Fatal(err)
	}
}

func TestTapThroughRealGRBL(t *testing.T) {
	image := os.Getenv(imageVariable)
	if image == "" {
		t.Skipf("set %s to an image of stock GRBL 1.1h", imageVariable)
	}
	t.Parallel()
	tapLands(t, robot.Options{Seed: 1, Firmware: image})
}

// BenchmarkStatusRoundTrip includes about 4 ms on the wire.
func BenchmarkStatusRoundTrip(b *testing.B) {
	for name, image := range map[string]string{"model": "", "image": os.Getenv(imageVariable)} {
		b.Run(name, func(b *testing.B) {
			if name == "image" && image == "" {
				b.Skipf("%s is not set", imageVariable)
			}
			h := connect(b, start(b, robot.Options{Firmware: image}))
			for b.Loop() {
				h.status()
			}
		})
	}
}
