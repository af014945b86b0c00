//go:build cgo

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/doctor"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
	"github.com/robothand/robothand/firmware/grbl"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/vision"
)

// What a rig keeps in its own folder of the data directory.
const (
	calibrationFile = "calibration.json"
	healthFile      = "health.json"
	journalFile     = "journal"
	pinLatchFile    = "pin-rejected"
	iconDir         = "icons"
	stopFile        = "stopped"
)

func rigPath(config configs.Config, name string) string {
	return filepath.Join(config.DataDir, "rigs", config.Rig.Org, config.Rig.Device, name)
}

// hardwareFlags choose a configuration, and override where its parts are plugged in.
type hardwareFlags struct {
	configFlags
	serial, camera string
}

func (f *hardwareFlags) register(cmd *cobra.Command) {
	f.configFlags.register(cmd)
	cmd.Flags().StringVar(&f.serial, "serial", "", "the board's serial `PORT`, in place of the config's board.port")
	cmd.Flags().StringVar(&f.camera, "camera", "", "a V4L2 `DEVICE` or a stream URL, in place of the config's camera.source")
}

func (f *hardwareFlags) load() (configs.Config, error) {
	config, err := f.configFlags.load()
	if err != nil {
		return config, err
	}
	config.Board.Port, config.Camera.Source = cmp.Or(f.serial, config.Board.Port), cmp.Or(f.camera, config.Camera.Source)
	err = config.Validate()
	if f.file() == "" {
		config.Board.Port = f.serial // the default may be any device, and opening a port can restart it
	}
	return config, err
}

// hardware is a rig's parts, held by this process alone. The board is not yet connected, so nothing has moved.
type hardware struct {
	journal *journal.Journal
	camera  *vision.Camera
	board   firmware.Board
	pins    *gpio.Pins
	// log also keeps faults for `robothand doctor`.
	log *slog.Logger
	closers
}

func openHardware(ctx context.Context, config configs.Config, log *slog.Logger) (_ *hardware, err error) {
	if config.Board.Port == "" {
		return nil, errors.New("no config names a board; run `robothand init`, or give --config FILE")
	}
	// A rig's heap is mostly pictures, which hold no pointers and so cost little to collect often.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30)
	}
	h := &hardware{}
	defer h.closeIf(&err)
	if err := os.MkdirAll(rigPath(config, ""), 0o700); err != nil {
		return nil, fmt.Errorf("data directory: %w; choose another with --data", err)
	}
	// The journal comes first, because its lock covers the rest of the rig.
	if h.journal, err = journal.Open(rigPath(config, journalFile)); err != nil {
		return nil, err
	}
	h.onClose(func() { warn(log, "closing the journal", h.journal.Close()) })
	if h.pins, err = gpio.Open(config.GPIO); err != nil {
		return nil, err
	}
	h.onClose(func() { warn(log, "turning the pins off", h.pins.Close()) })
	if h.camera, err = vision.OpenCamera(ctx, vision.Options(config.Camera)); err != nil {
		return nil, err
	}
	h.onClose(h.camera.Close)
	recorder := doctor.NewRecorder(rigPath(config, healthFile), log)
	h.log = recorder.Log()
	driver := newBoard(config, h.log)
	if h.board = h.pins.Sensing(driver); config.Stylus.Sensor {
		h.board = recorder.Sensed(h.board)
	}
	h.onClose(func() { warn(log, "closing the board", h.board.Close()) })
	parts := doctor.Parts{Board: h.board.Check, Camera: h.camera.Check}
	if ours, ok := driver.(*native.Board); ok {
		parts.Damaged = ours.Damaged
	}
	h.onClose(recorder.Watch(parts))
	return h, nil
}

// untilStopped is for work that moves the arm with no controller to keep the emergency stop.
func (h *hardware) untilStopped(ctx context.Context, config configs.Config) (context.Context, error) {
	if _, err := os.Stat(rigPath(config, stopFile)); err == nil {
		return nil, errors.New("an emergency stop is in force; when the desk is safe, start the rig and run `robothand clear`, or remove " + rigPath(config, stopFile))
	}
	ctx, cancel := context.WithCancel(ctx)
	h.onClose(cancel)
	h.onClose(h.pins.OnStop(cancel))
	if h.pins.Stopped() {
		return nil, errors.New("the stop switch is open; close it, or check its wire")
	}
	return ctx, nil
}

func newBoard(config configs.Config, log *slog.Logger) firmware.Board {
	// A sensor on the host's pin is not on the board's.
	config.Stylus.Sensor = config.Stylus.Sensor && config.GPIO.Sensor == ""
	if config.Board.Kind == configs.Native {
		return native.New(native.Options{Board: config.Board, Machine: config.Machine, Stylus: config.Stylus, Log: log})
	}
	return grbl.New(grbl.Options{Board: config.Board, Machine: config.Machine, Stylus: config.Stylus, Log: log})
}
