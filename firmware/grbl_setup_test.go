package firmware_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !errors.Is(err, firmware.ErrNotReady) || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v\nwant %q", err, part)
		}
	}
}

func TestBadPortsGetTheirOwnErrors(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	device := func(says string) string {
		master, path := openPTY(t)
		go func() {
			for buffer := make([]byte, 64); ; {
				if _, err := master.Read(buffer); err != nil {
					return
				}
				if _, err := io.WriteString(master, says); err != nil {
					return
				}
			}
		}()
		return path
	}
	for name, c := range map[string]struct{ port, want string }{
		"unset":   {"", "board.port: is empty"},
		"missing": {file + ".absent", "does not exist"},
		"file":    {file, "can't be opened as a serial port"},
		"silent":  {device(""), "does not answer as GRBL 1.1"},
		"printer": {device("echo:Unknown command\nok\n"), "does not answer as GRBL 1.1"},
		"old":     {device("Grbl 0.9j ['$' for help]\r\n"), "older than 1.1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := configs.Default()
			config.Board.Port = c.port
			board := driveGRBL(config)
			defer board.Close()
			wantError(t, board.Prepare(t.Context()), c.want)
			wantError(t, board.Check(), c.want)
		})
	}
}

func TestSecondDriverIsRefusedAndDisturbsNothing(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r := ready(t, k)
		second := driveGRBL(r.config)
		defer second.Close()
		wantError(t, second.Prepare(t.Context()), "is in use")
		r.stroke(tapAt(here))
	})
}

func TestWrongSettingsAreListedAndNothingMoves(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		k.robot.BlankSettings = true
		r := powerUp(t, k)
		before := r.robot.Pose()
		wantError(t, r.connect(), "board.write_settings", "\n$1=255\n$22=1\n$20=1\n$100=80\n$101=80\n$110=18000\n$111=18000\n$120=5000\n$121=5000\n$130=220\n$131=140")
		if r.robot.Pose() != before {
			t.Errorf("moved from %v to %v", before, r.robot.Pose())
		}
	})
}

func TestWrittenSettingsLast(t *testing.T) {
	onEach(t, []kind{model, image, hal}, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.config.Machine.SpeedMMS, r.config.Machine.AccelMMS2, r.config.Machine.MarginMM = 123.4567, 2500, 2
		for _, write := range []bool{true, false} {
			r.config.Board.WriteSettings = write
			r.must(r.connect())
		}
		r.stroke(tapAt(here))
	})
}

func TestSettingWrittenToTheWrongNumberIsReported(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.config.Machine.AccelMMS2, r.config.Board.WriteSettings = 2500, true
		r.splice().damage(damage{old: "$120=", new: "$12="}, damage{})
		wantError(t, r.connect(), "read back wrong", "\n$12=0.002\n$120=2500")
	})
}

func TestFluidNCIsOnlyChecked(t *testing.T) {
	t.Parallel()
	r := powerUp(t, fluid)
	r.config.Machine.AccelMMS2, r.config.Board.WriteSettings = 2500, true
	wantError(t, r.connect(), "config.yaml", "\n$120=2500\n$121=2500")
}

func TestGeometryMustMatchTheFirmware(t *testing.T) {
	onEach(t, []kind{model, image, coreXY}, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		r.config.Machine.Kind = map[string]string{configs.Cartesian: configs.CoreXY, configs.CoreXY: configs.Cartesian}[r.config.Machine.Kind]
		wantError(t, r.connect(), "built for CoreXY")
	})
}

func TestWhatOtherSendersLeftBehindDoesNotMislead(t *testing.T) {
	onEach(t, []kind{model, image, hal}, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		r.must(r.Close())
		for _, line := range []string{"G10L2P1X-50Y-30", "$N0=G20G91G93", "$10=0", "$13=1", "$32=1"} {
			r.tell(w, line)
		}
		wantError(t, r.connect(), "\n$10=1", "\n$13=0\n$32=0")
		r.config.Board.WriteSettings = true
		r.must(r.connect())
		r.stroke(tapAt(here))
		if _, touches := r.stroke(firmware.Stroke{At: here, To: &there, Hold: 500 * ms, Presses: 1}); (touches[0].lasted() - 500*ms).Abs() > 50*ms {
			t.Errorf("the swipe lasted %v", touches[0].lasted())
		}

		r.must(r.Close())
		r.tell(w, "$N1=M3S1000")
		wantError(t, r.connect(), "startup lines", "\n$N1=")
		r.awaitLift()
	})
}

func TestHomingToTheLowEndGivesTheLowCorner(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		r.must(r.Close())
		// The bench's switches can't move, so its X axis is turned round instead.
		r.tell(w, "$3=1")
		r.tell(w, "$23=1")
		r.must(r.connect())
		if got := r.Position(); got != (space.ArmMM{X: 1, Y: 139}) {
			t.Errorf("homed to %v", got)
		}
		r.must(r.MoveTo(t.Context(), space.ArmMM{X: 220 - here.X, Y: here.Y}))
		if off := apart(r.robot.Pose().Tip, r.onBed(here)); off > placeMM {
			t.Errorf("stands %.2f mm off", off)
		}
	})
}

func TestHomingWithNoSwitchIsGivenUp(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r, w := spliced(t, k)
		r.must(r.Close())
		r.tell(w, "$23=1")
		wantError(t, r.connect(), "ALARM:9", "found no switch")
		wantError(t, r.Prepare(t.Context()), "ALARM:9")
		before := w.sentByDriver()
		wantError(t, r.Prepare(t.Context()), "given up", "found no switch")
		if strings.Count(w.sentByDriver(), "$H") != strings.Count(before, "$H") {
			t.Error("homed again")
		}
	})
}

func TestCancellingPrepareStopsHoming(t *testing.T) {
	onEach(t, stockGRBL, func(t *testing.T, k kind) {
		r := powerUp(t, k)
		start := r.robot.Pose()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		board, done := driveGRBL(r.config), make(chan error)
		defer board.Close()
		go func() { done <- board.Prepare(ctx) }()
		r.eventually("the head moves", func() bool { return r.robot.Pose() != start })
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) || board.Check() == nil {
			t.Errorf("got %v", err)
		}
		r.must(board.Prepare(t.Context()))
	})
}
