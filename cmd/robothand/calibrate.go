//go:build cgo

package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/sim"
)

// calibrateWithin bounds how long the page is open to the network.
const calibrateWithin = 10 * time.Minute

func calibrateCommand() *cobra.Command {
	var (
		flags  hardwareFlags
		simURL string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Learn how the screen, the camera and the arm line up, from a page that the phone opens",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			open := func(_ context.Context, urls []string) error {
				fmt.Fprintf(cmd.ErrOrStderr(), "Open this page on the phone, and lay the phone on the bed:\n  %s\n", strings.Join(urls, "\n  "))
				return nil
			}
			if simURL != "" {
				bench := sim.Client{URL: simURL}
				if config, err = pluggedInto(cmd.Context(), config, bench); err != nil {
					return err
				}
				open = openOn(bench)
			}
			parts, err := openHardware(cmd.Context(), config, newLogger(cmd))
			if err != nil {
				return err
			}
			defer parts.Close()
			fitted, err := calibrate(cmd.Context(), config, parts, open, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			path := rigPath(config, calibrationFile)
			if asJSON {
				return printJSON(cmd, map[string]any{"file": path, "screen": fitted.Screen, "accuracy": fitted.Accuracy, "cameraDelayMs": fitted.Camera.DelayMs})
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nSaved in %s\n", describe(fitted), path)
			return err
		},
	}
	flags.register(cmd)
	cmd.AddCommand(calibrateLensCommand(), calibrateMarkerCommand())
	cmd.Flags().StringVar(&simURL, "sim", "", "calibrate the virtual bench at this control `URL`, and open the page on its phone")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one line of JSON")
	return cmd
}

// calibrate serves the page, has it opened, and saves the model if it is good.
func calibrate(ctx context.Context, config configs.Config, parts *hardware, open func(context.Context, []string) error, progress io.Writer) (*model.Model, error) {
	ctx, cancel := context.WithTimeout(ctx, calibrateWithin)
	defer cancel()
	server, err := page.Listen(config.Calibration.Listen)
	if err != nil {
		return nil, err
	}
	message := "The calibration failed. The terminal says why."
	defer func() { server.Close(message) }()
	// A fault in the board shows now, before anyone has fetched the phone.
	fmt.Fprintln(progress, "Calibration: homing")
	if err := parts.board.Prepare(ctx); err != nil {
		return nil, err
	}
	if err := open(ctx, server.URLs()); err != nil {
		return nil, err
	}
	fitted, err := calibration.Run(ctx, calibration.Rig{
		Board: parts.board, Machine: config.Arm(), Camera: parts.camera, Page: server,
		Start: config.CalibrationStart(), Hold: config.Stylus.HoldMS.Duration(), Sensor: config.Stylus.Sensor,
		MaxErrorMM: config.Calibration.MaxErrorMM,
		Progress:   func(stage string) { fmt.Fprintln(progress, "Calibration:", stage) },
	})
	if err == nil {
		err = fitted.Save(rigPath(config, calibrationFile))
	}
	if err != nil {
		return nil, err
	}
	message = "Calibrated. You can close this page."
	return fitted, nil
}

func describe(m *model.Model) string {
	return fmt.Sprintf("Calibrated a %d × %d screen. On %d fresh taps the error was %.2f mm on average and %.2f mm at worst. The camera is %d ms late.",
		m.Screen.Width, m.Screen.Height, m.Accuracy.HeldOut, m.Accuracy.MeanMM, m.Accuracy.WorstMM, m.Camera.DelayMs)
}
