//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/doctor"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/setup"
)

// bannerLasts is about how long a phone shows a notification.
const bannerLasts = 5 * time.Second

func doctorCommand() *cobra.Command {
	var (
		flags   calibrateFlags
		options doctor.Options
		press   bool
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the rig stage by stage, say how to mend each fault, and exit with 1 if there is any",
		Long: "Checks the config, permissions, board, homing, stylus, camera, calibration, broker and ledger.\n" +
			"It homes and moves the arm with the stylus up, and presses nothing without --press.\n" +
			"A rig that is running keeps its hardware: doctor then reports what that rig has seen.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, open, err := flags.load(cmd)
			if press {
				options.Press = func(ctx context.Context, rig calibration.Rig) error {
					return pressPage(ctx, cmd, rig, open, flags.wait)
				}
			}
			if !flags.asJSON {
				options.Tell = func(f doctor.Finding) { fmt.Fprintln(cmd.OutOrStdout(), f) }
			}
			report := doctor.Check(cmd.Context(), deskOf(flags.configFlags, config, err), options)
			if cmd.Context().Err() != nil {
				return errors.New("the checks were interrupted")
			}
			return conclude(cmd, report, flags.asJSON)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&options.Still, "still", false, "move nothing")
	cmd.Flags().BoolVar(&press, "press", false, "also test the tip's ground, by tapping the calibration page once you have opened it on the phone")
	cmd.Flags().DurationVar(&options.Watch, "watch", bannerLasts, "watch the screen for notifications for at least this long")
	cmd.MarkFlagsMutuallyExclusive("still", "press")
	return cmd
}

func deskOf(flags configFlags, config configs.Config, err error) doctor.Desk {
	if err == nil {
		err = openNamedFiles(config)
	}
	return doctor.Desk{
		Config: config, ConfigFile: flags.file(), ConfigErr: err, Devices: setup.List(deviceDir),
		Files: doctor.Files{
			Journal: rigPath(config, journalFile), Calibration: rigPath(config, calibrationFile),
			Stop: rigPath(config, stopFile), Health: rigPath(config, healthFile), Store: storeLocation(config),
		},
		Probe: probe.Port,
		Board: func(pins *gpio.Pins) firmware.Board {
			return pins.Sensing(newBoard(config, slog.New(slog.DiscardHandler)))
		},
		Broker: func() (bridge.Broker, error) { return rigBroker(config) },
		Ledger: func() (*client.Client, error) { return runningLedger(flags, config) },
	}
}

// openNamedFiles tries what the config names, and the rig would load as it starts.
func openNamedFiles(config configs.Config) error {
	_, profileErr := configs.LoadPhoneProfile(config.Phone.Profile)
	_, certErr := serverTLS(config.TLS)
	_, authorityErr := trustAuthority(config.TLS)
	reader, readerErr := newReader(config)
	if readerErr == nil {
		reader.Close()
	} else if errors.Is(readerErr, os.ErrPermission) {
		readerErr = nil // its icons are in the data directory, which the next stage checks
	}
	return errors.Join(profileErr, certErr, authorityErr, readerErr)
}

// runningLedger is nil unless a ledger holds the data directory, or the environment names one.
func runningLedger(flags configFlags, config configs.Config) (*client.Client, error) {
	if unlock, err := lockDataDir(config.DataDir); err == nil {
		if err := unlock(); err != nil || os.Getenv("ROBOTHAND_URL") == "" {
			return nil, err
		}
	} else if errors.Is(err, os.ErrNotExist) && os.Getenv("ROBOTHAND_URL") == "" {
		return nil, nil
	}
	api, err := (&clientFlags{configFlags: flags}).connect()
	if err != nil {
		return nil, err
	}
	return api.On(config.Rig.Device)
}

// pressPage verifies a calibration, or with none, makes one that it does not keep.
func pressPage(ctx context.Context, cmd *cobra.Command, rig calibration.Rig, open opener, patience time.Duration) error {
	run := calibration.Verify
	if rig.Patience = patience; rig.Earlier == nil {
		run = calibration.Run
	}
	result, err := withPage(ctx, run, rig, open, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	return result.Err
}

func conclude(cmd *cobra.Command, report doctor.Report, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd, report)
	} else if report.OK {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "\nNo fault found. Warnings: %d.\n", report.Warnings)
	}
	if !report.OK {
		err = errors.Join(err, fmt.Errorf("faults found: %d; mend the first, and run this again", report.Faults))
	}
	return err
}
