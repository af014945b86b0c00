package doctor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/login"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/setup"
	"github.com/robothand/robothand/space"
)

// fakeDesk has a board that answers, no camera and no ledger. Its test fails if the board is driven.
func fakeDesk(t *testing.T) Desk {
	dir, config := t.TempDir(), configs.Default()
	in := func(name string) string { return filepath.Join(dir, name) }
	config.DataDir, config.Board.Port, config.Camera.Source = dir, in("serial"), in("video")
	config.Broker.Listen, config.Ledger.Listen = "127.0.0.1:0", "127.0.0.1:0"
	return Desk{
		Config: config, Files: Files{in("journal"), in("calibration"), in("stop"), in("health"), in("ledger.db")},
		Probe:  func(context.Context, configs.Board) (probe.Board, error) { return probe.Board{Kind: configs.GRBL}, nil },
		Board:  func(*gpio.Pins) firmware.Board { t.Fatal("the board was driven"); return nil },
		Ledger: func() (*client.Client, error) { return nil, nil },
	}
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func find(report Report, cause Cause) (Finding, bool) {
	i := slices.IndexFunc(report.Findings, func(f Finding) bool { return f.Cause == cause })
	if i < 0 {
		return Finding{}, false
	}
	return report.Findings[i], true
}

type unreadyBoard struct {
	firmware.Board
	err error
}

func (b unreadyBoard) Prepare(context.Context) error { return b.err }
func (b unreadyBoard) Close() error                  { return nil }

func TestEachFaultIsNamedWithItsRemedyAndNothingIsPressed(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	unready := func(text string) func(*testing.T, *Desk, *Options) {
		return func(_ *testing.T, d *Desk, o *Options) {
			o.Still, d.Board = false, func(*gpio.Pins) firmware.Board { return unreadyBoard{err: errors.New(text)} }
		}
	}
	for _, c := range []struct {
		want   Cause
		remedy string
		spoil  func(*testing.T, *Desk, *Options)
	}{
		{NoConfig, "robothand init", func(_ *testing.T, d *Desk, _ *Options) { d.Config.Board.Port, d.Probe = "", nil }},
		{BadConfig, `did you mean "hold_ms"`, func(t *testing.T, d *Desk, _ *Options) {
			d.ConfigFile, d.Probe = filepath.Join(d.Config.DataDir, "rig.yaml"), nil
			write(t, d.ConfigFile, "version: 1\nstylus: {hodl_ms: 40}")
			_, d.ConfigErr = configs.Load(d.ConfigFile)
		}},
		{UnstableName, "stable name", func(_ *testing.T, d *Desk, _ *Options) {
			d.Devices.Serial = []setup.Device{{Path: "by-path/usb-1", Node: d.Config.Board.Port}}
		}},
		{NoAccess, "data_dir", func(t *testing.T, d *Desk, _ *Options) {
			write(t, d.Files.Stop, "")
			d.Files.Journal, d.Probe = filepath.Join(d.Files.Stop, "rig", "journal"), nil
		}},
		{WrongFirmware, "board.kind", func(_ *testing.T, d *Desk, o *Options) { d.Config.Board.Kind, o.Still = configs.Native, false }},
		{SerialUnplugged, "plug", func(_ *testing.T, d *Desk, o *Options) { d.Probe, o.Still = probe.Port, false }},
		{Stopped, "robothand clear", func(t *testing.T, d *Desk, o *Options) { write(t, d.Files.Stop, "why"); o.Still = false }},
		{BoardFault, "one at a time:\n$100=80", unready("its settings differ from the config; send these lines one at a time:\n$100=80")},
		{HomingFailed, "check the switches", unready("homing found no switch; check the switches")},
		{CameraUnavailable, "camera.source", func(*testing.T, *Desk, *Options) {}},
		{CalibrationLost, "robothand calibrate", func(t *testing.T, d *Desk, _ *Options) { write(t, d.Files.Calibration, "{") }},
		{BrokerFault, "broker.listen", func(_ *testing.T, d *Desk, _ *Options) { d.Config.Broker.Listen = taken.Addr().String() }},
		{LedgerFault, "ledger.listen", func(_ *testing.T, d *Desk, _ *Options) { d.Config.Ledger.Listen = taken.Addr().String() }},
		{LedgerFault, "", func(t *testing.T, d *Desk, _ *Options) { write(t, d.Files.Store, strings.Repeat("damaged ", 100)) }},
	} {
		t.Run(string(c.want), func(t *testing.T) {
			desk := fakeDesk(t)
			options := Options{Still: true, Press: func(context.Context, calibration.Rig) error { t.Error("it pressed"); return nil }}
			c.spoil(t, &desk, &options)
			report := Check(t.Context(), desk, options)
			if f, ok := find(report, c.want); !ok || report.OK || f.Remedy == "" || !strings.Contains(f.Remedy, c.remedy) {
				t.Errorf("got %v", report.Findings)
			}
		})
	}
}

func TestTheHeadStaysWhereItProvesAnInterruptedTap(t *testing.T) {
	desk := fakeDesk(t)
	book := must(journal.Open(desk.Files.Journal))
	if err := errors.Join(book.Begin("cmd_1", book.Now(), &journal.Stroke{ID: 1}), book.Close()); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(Check(t.Context(), desk, Options{}).Findings); !strings.Contains(got, "interrupted tap") {
		t.Errorf("got %s", got)
	}
	book = must(journal.Open(desk.Files.Journal))
	defer book.Close()
	if len(book.Doubtful()) != 1 {
		t.Error("the doubt is gone")
	}
}

func TestARunningRigIsJudgedByItsNotesAndNoDeviceIsOpened(t *testing.T) {
	desk := fakeDesk(t)
	desk.Probe = nil
	book := must(journal.Open(desk.Files.Journal))
	defer book.Close()
	recorder := NewRecorder(desk.Files.Health, slog.New(slog.DiscardHandler))
	if report := Check(t.Context(), desk, Options{}); !report.OK {
		t.Errorf("with no fault: %v", report.Findings)
	}

	recorder.Log().Warn("any words", "cause", fmt.Errorf("wrapped: %w", serialport.ErrRestarted))
	recorder.Log().Info("any words", "moved", model.CameraMoved)
	defer recorder.Watch(Parts{
		Board: func() error { return firmware.ErrSensorBroken }, Camera: func() error { return errors.New("camera: it stopped sending; check its cable") },
		Damaged: func() int { return leastDamaged },
	})()
	want := map[Cause]Severity{BoardReset: Warning, CameraMoved: Warning, SensorStuck: Fault, CameraUnavailable: Fault, SerialCorrupt: Fault}
	for giveUp := time.Now().Add(20 * time.Second); len(want) > 0; {
		report := Check(t.Context(), desk, Options{})
		for cause, severity := range want {
			if f, _ := find(report, cause); f.Severity == severity {
				delete(want, cause)
			}
		}
		if time.Now().After(giveUp) {
			t.Fatalf("%v lacks %v", report.Findings, want)
		}
	}
}

func TestALineCutShortByAPulledCableIsNotKeptAsACorruptLink(t *testing.T) {
	path := filepath.Join(t.TempDir(), "health")
	log := NewRecorder(path, slog.New(slog.DiscardHandler)).Log()
	log.Warn("first", "cause", serialport.ErrDamaged)
	log.Warn("then", "cause", serialport.ErrMissing)
	if past := readHealth(path).Past; len(past) != 1 || past[0].Cause != SerialUnplugged {
		t.Errorf("kept %v", past)
	}
}

func TestAnOutsideBrokerIsTimedWithOnlyTheRigsOwnRights(t *testing.T) {
	desk := fakeDesk(t)
	device := action.Device{Org: desk.Config.Rig.Org, ID: desk.Config.Rig.Device}
	passwords, access := login.MosquittoFiles("ledger", "other", []login.Rig{{Device: device, Hash: login.NewHash("right")}})
	url := mosquittotest.StartGuarded(t, passwords, access).Broker.URL
	for password, says := range map[string]string{"right": "round trip of", "wrong": "username and password"} {
		desk.Config.Broker.URL = url
		desk.Broker = func() (bridge.Broker, error) {
			return bridge.Broker{URL: url, Username: login.Username(device), Password: password}, nil
		}
		if got := fmt.Sprint(Check(t.Context(), desk, Options{Still: true}).Findings); !strings.Contains(got, says) {
			t.Errorf("with the %s password: %s", password, got)
		}
	}
}

func TestLostStepsAreJudgedInMillimetresUnderAnyCamera(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pxPerMM, turn := rapid.Float64Range(2, 20).Draw(t, "scale"), rapid.Float64Range(0, 2*math.Pi).Draw(t, "turn")
		offMM := rapid.OneOf(rapid.Float64Range(0, 0.3), rapid.Float64Range(0.4, 30)).Draw(t, "off")
		sight := func(x, trulyY float64) model.MarkerSighting {
			sin, cos := math.Sincos(turn)
			return model.MarkerSighting{Tip: space.ArmMM{X: x}, Seen: space.CameraPx{X: pxPerMM * (x*cos - trulyY*sin), Y: pxPerMM * (x*sin + trulyY*cos)}}
		}
		if got := judgeSteps([]model.MarkerSighting{sight(80, 0), sight(130, 0), sight(130, offMM)}, true); (got.Cause == LostSteps) != (offMM > strayMM) {
			t.Errorf("got %v", got)
		}
	})
}

func TestEveryCauseIsInTheManual(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/setup.md")))
	for cause := range causes {
		if !strings.Contains(manual, "`"+string(cause)+"`") {
			t.Errorf("docs/setup.md lacks %s", cause)
		}
	}
}

func TestRecordedBoardStillKnowsWhereAFlingRests(t *testing.T) {
	config := configs.Default()
	driver := native.New(native.Options{Board: config.Board, Machine: config.Machine, Stylus: config.Stylus})
	from := config.Machine.Middle()
	fling := firmware.Stroke{At: from, To: &space.ArmMM{X: from.X + 30, Y: from.Y}, Hold: 150 * time.Millisecond}
	recorder := NewRecorder(filepath.Join(t.TempDir(), "health"), slog.New(slog.DiscardHandler))
	if got, want := recorder.Sensed(driver).RestsAt(fling), driver.RestsAt(fling); got != want || got.X < fling.To.X+1 {
		t.Errorf("a fling to %v rests at %v, and the driver says %v", *fling.To, got, want)
	}
}
