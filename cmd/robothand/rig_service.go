//go:build cgo

package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/remote"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller"
	"github.com/robothand/robothand/controller/album"
)

// calibratedRig is hardware with its map. Closing it stops all that was started on it.
type calibratedRig struct {
	*hardware
	model *model.Model
	// phone is nil unless the calibration page can be opened with no hands.
	phone remote.Phone
	// robot is set by serve.
	robot *controller.Controller
}

func openCalibrated(ctx context.Context, config configs.Config, log *slog.Logger) (calibratedRig, error) {
	fitted, err := model.Load(rigPath(config, calibrationFile))
	if err != nil {
		return calibratedRig{}, err
	}
	parts, err := openHardware(ctx, config, log)
	return calibratedRig{hardware: parts, model: fitted}, err
}

// control homes the robot, and gives its controller, which the caller closes before the rig.
func (r *calibratedRig) control(ctx context.Context, config configs.Config, log *slog.Logger) (*controller.Controller, error) {
	if err := r.camera.Restore(ctx, r.model.Camera.Controls); err != nil {
		return nil, err
	}
	profile, err := configs.LoadPhoneProfile(config.Phone.Profile)
	if err != nil {
		return nil, err
	}
	reader, err := newReader(config)
	if err != nil {
		return nil, err
	}
	r.onClose(reader.Close)
	return controller.New(ctx, controller.Options{
		Board: r.board, Machine: config.Arm(), Camera: r.camera, Pins: r.pins, Reader: reader, Journal: r.journal, Log: r.log,
		Calibration: r.model, Save: func(m *model.Model) error { return m.Save(rigPath(config, calibrationFile)) },
		StopFile: rigPath(config, stopFile), Profile: profile, PINFile: rigPath(config, pinLatchFile),
		Pictures: album.Options{
			Dir: rigPath(config, "pictures"), KeepFor: time.Duration(config.Pictures.KeepHours) * time.Hour, KeepBytes: int64(config.Pictures.KeepMB) << 20,
			Settle: config.Phone.ReactionMS.Duration(), AfterSecrets: config.Pictures.AfterSecrets, Log: log,
		},
		PressAndLift: (config.Stylus.PressMS + config.Stylus.LiftMS).Duration(),
		Switches:     config.Machine.Homing == configs.Switches, Sensor: config.Stylus.Sensor, Hold: config.Stylus.HoldMS.Duration(),
		Reaction: config.Phone.ReactionMS.Duration(), StatusBarMM: config.Phone.StatusBarMM,
	})
}

// serve homes the robot and puts it on the broker.
func (r *calibratedRig) serve(ctx context.Context, config configs.Config, broker bridge.Broker, log *slog.Logger) error {
	robot, err := r.control(ctx, config, log)
	if err != nil {
		return err
	}
	r.robot = robot
	r.onClose(robot.Close)
	desk := r.newDesk(config, robot)
	r.onClose(desk.Close)
	end, err := bridge.ServeRig(broker, action.Device{Org: config.Rig.Org, ID: config.Rig.Device}, servedRig{robot, desk}, log)
	if err != nil {
		return err
	}
	r.onClose(end.Close)
	return nil
}

// serveWithLedger starts a ledger, and returns once its API can reach the robot.
func (r *calibratedRig) serveWithLedger(ctx context.Context, config configs.Config, log *slog.Logger) (*ledgerService, error) {
	service, err := startLedger(ctx, config, log)
	if err != nil {
		return nil, err
	}
	r.onClose(service.Close)
	if err := r.serve(ctx, config, service.Broker, log); err != nil {
		return nil, err
	}
	// The ledger drains before the rig closes, since the rig has still to answer an action in flight.
	r.onClose(service.Drain)
	phone, err := service.Client(config.Rig.Device)
	if err != nil {
		return nil, err
	}
	for giveUp := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		_, err = phone.Observe(ctx, false)
		// A stop or a lost calibration is the rig's own answer, and is mended while it serves.
		if refusal, ok := errors.AsType[*action.Error](err); err == nil || ok && (refusal.Code == action.RigStopped || refusal.Code == action.CalibrationLost) {
			return service, nil
		}
		if ctx.Err() != nil || time.Now().After(giveUp) {
			return nil, err
		}
	}
}
