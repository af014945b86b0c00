//go:build cgo

package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller"
	"github.com/robothand/robothand/controller/album"
)

func rigCommand() *cobra.Command {
	var (
		flags  hardwareFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "rig",
		Short: "Run one calibrated robot on an MQTT broker, for a ledger that runs elsewhere",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			broker, err := rigBroker(config)
			if err != nil {
				return err
			}
			log := newLogger(cmd)
			rig, err := openCalibrated(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			defer rig.Close()
			if err := rig.serve(cmd.Context(), config, broker, log); err != nil {
				return err
			}
			log.Info("the rig is ready", "phone", config.Rig.Device)
			if asJSON {
				if err := printJSON(cmd, map[string]string{"org": config.Rig.Org, "phone": config.Rig.Device}); err != nil {
					return err
				}
			}
			<-cmd.Context().Done()
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "once ready, print the rig's names as one line of JSON")
	return cmd
}

func upCommand() *cobra.Command {
	var (
		flags  hardwareFlags
		listen string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Run a calibrated robot, the broker and the ledger in one process",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			config.Ledger.Listen = cmp.Or(listen, config.Ledger.Listen)
			log := newLogger(cmd)
			rig, err := openCalibrated(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			defer rig.Close()
			service, err := rig.serveWithLedger(cmd.Context(), config, log)
			if err != nil {
				return err
			}
			log.Info("ready", "api", service.APIURL, "phone", config.Rig.Device, "apiKeyFile", filepath.Join(config.DataDir, apiKeyFile))
			if asJSON {
				if err := printJSON(cmd, map[string]string{"api": service.APIURL, "apiKey": service.APIKey, "phone": config.Rig.Device}); err != nil {
					return err
				}
			}
			return service.Wait(cmd.Context())
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&listen, "listen", "", "the API's `HOST:PORT`, in place of the config's ledger.listen; port 0 picks a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "once ready, print the API's address, its key and the phone's id as one line of JSON")
	return cmd
}

// calibratedRig is hardware with its map. Closing it stops all that was started on it.
type calibratedRig struct {
	*hardware
	model *model.Model
}

func openCalibrated(ctx context.Context, config configs.Config, log *slog.Logger) (calibratedRig, error) {
	fitted, err := model.Load(rigPath(config, calibrationFile))
	if err != nil {
		return calibratedRig{}, err
	}
	parts, err := openHardware(ctx, config, log)
	return calibratedRig{parts, fitted}, err
}

// serve homes the robot and puts it on the broker.
func (r calibratedRig) serve(ctx context.Context, config configs.Config, broker bridge.Broker, log *slog.Logger) error {
	if err := r.camera.Restore(ctx, r.model.Camera.Controls); err != nil {
		return err
	}
	profile, err := configs.LoadPhoneProfile(config.Phone.Profile)
	if err != nil {
		return err
	}
	reader, err := newReader(config)
	if err != nil {
		return err
	}
	r.onClose(reader.Close)
	robot, err := controller.New(ctx, controller.Options{
		Board: r.board, Machine: config.Arm(), Camera: r.camera, Pins: r.pins, Reader: reader, Journal: r.journal, Log: log,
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
	if err != nil {
		return err
	}
	r.onClose(robot.Close)
	end, err := bridge.ServeRig(broker, action.Device{Org: config.Rig.Org, ID: config.Rig.Device}, robot, log)
	if err != nil {
		return err
	}
	r.onClose(end.Close)
	return nil
}

// serveWithLedger starts a ledger, and returns once its API can reach the robot.
func (r calibratedRig) serveWithLedger(ctx context.Context, config configs.Config, log *slog.Logger) (*ledgerService, error) {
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
