//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/sim"
)

const (
	// calibrateWithin bounds how long the page is open to the network.
	calibrateWithin = 10 * time.Minute
	// layDownWithin is how long a person has, from opening the page, to lay the phone down.
	layDownWithin = 30 * time.Second

	// A failed run has a report of its own, so that the other still describes the calibration in force.
	reportFile, failedReportFile = "calibration.html", "calibration-failed.html"
)

// opener has the calibration page opened on the phone, at one of its addresses.
type opener func(ctx context.Context, urls []string) error

// procedure is calibration.Run or calibration.Verify.
type procedure func(context.Context, calibration.Rig, *page.Server, func() error) *calibration.Result

// calibrateFlags are those that calibrating and verifying share.
type calibrateFlags struct {
	hardwareFlags
	simURL string
	wait   time.Duration
	asJSON bool
}

func (f *calibrateFlags) register(cmd *cobra.Command) {
	f.hardwareFlags.register(cmd)
	cmd.Flags().StringVar(&f.simURL, "sim", "", "use the virtual bench at this control `URL`, and open the page on its phone")
	cmd.Flags().DurationVar(&f.wait, "wait", layDownWithin, "how long the phone may take to be laid down, once the page has opened")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as one line of JSON")
}

func (f *calibrateFlags) load(cmd *cobra.Command) (configs.Config, opener, error) {
	config, err := f.hardwareFlags.load()
	if err != nil || f.simURL == "" {
		return config, showQRCode(cmd.ErrOrStderr()), err
	}
	bench, port := sim.Client{URL: f.simURL}, config.Board.Port
	config, err = pluggedInto(cmd.Context(), config, bench)
	if err == nil && f.path == "" && f.dataDir == "" && port != "" && port != config.Board.Port {
		err = fmt.Errorf("%s describes another rig than this bench, whose calibration would replace that rig's; give the bench its own --config or --data", f.file())
	}
	return config, openOn(bench), err
}

func calibrateCommand() *cobra.Command {
	var (
		flags    calibrateFlags
		screen   sizeFlag
		lensPath string
		guided   bool
	)
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Learn how the screen, the camera and the arm line up, from a page that the phone opens",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
			if guided && screen.X == 0 {
				return errors.New("--guided needs the screen's size in pixels, as in --screen 720x1280")
			}
			lens, err := readLens(lensPath)
			if err != nil {
				return err
			}
			config, open, err := flags.load(cmd)
			if err != nil {
				return err
			}
			parts, err := openHardware(ctx, config, newLogger(cmd))
			if err != nil {
				return err
			}
			defer parts.Close()
			if ctx, err = parts.untilStopped(ctx, config); err != nil {
				return err
			}
			rig := parts.toCalibrate(config)
			rig.Lens, rig.Screen, rig.Patience = lens, screen.Point, flags.wait
			var result *calibration.Result
			if guided {
				result = guideInTerminal(ctx, rig, cmd.InOrStdin(), stderr)
			} else if result, err = withPage(ctx, calibration.Run, rig, open, stderr); err != nil {
				return err
			}
			if err := keep(config, result); err != nil {
				return err
			}
			return printResult(cmd, flags.asJSON, result, rigPath(config, calibrationFile), rigPath(config, reportFile))
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&guided, "guided", false, "for a device with no browser: outline its screen, and jog the tip onto five points")
	cmd.Flags().Var(&screen, "screen", "the screen's size in pixels; the page finds it by itself")
	cmd.Flags().StringVar(&lensPath, "lens", "", "use the lens in this `FILE`, in OpenCV's YAML, in place of a fitted one")
	cmd.AddCommand(calibrateVerifyCommand(), calibrateLensCommand(), calibrateMarkerCommand())
	return cmd
}

func (h *hardware) toCalibrate(config configs.Config) calibration.Rig {
	return calibration.Rig{Config: config, Board: h.board, Camera: h.camera, Patience: layDownWithin}
}

// calibrate runs the hands-free procedure as it comes, and saves the model if it is good.
func calibrate(ctx context.Context, config configs.Config, parts *hardware, open opener, progress io.Writer) (*model.Model, error) {
	ctx, err := parts.untilStopped(ctx, config)
	if err != nil {
		return nil, err
	}
	result, err := withPage(ctx, calibration.Run, parts.toCalibrate(config), open, progress)
	if err != nil {
		return nil, err
	}
	return result.Model, keep(config, result)
}

// withPage serves the page for as long as the procedure runs.
func withPage(ctx context.Context, run procedure, rig calibration.Rig, open opener, progress io.Writer) (*calibration.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, calibrateWithin)
	defer cancel()
	server, err := page.Listen(rig.Config.Calibration.Listen)
	if err != nil {
		return nil, err
	}
	meter := newMeter(progress)
	rig.Progress = meter.show
	result := run(ctx, rig, server, func() error {
		meter.clear()
		return open(ctx, server.URLs())
	})
	meter.clear()
	if result.Err != nil {
		server.Close("That failed. The terminal says why.")
	} else {
		server.Close("Done. You can close this page.")
	}
	return result, nil
}

// keep saves a calibration that passed, and the report of any.
func keep(config configs.Config, result *calibration.Result) error {
	if result.Err != nil {
		path := rigPath(config, failedReportFile)
		if err := writeReport(path, result); err != nil {
			return errors.Join(result.Err, err)
		}
		return fmt.Errorf("calibration %w\nAny earlier calibration stays in place. The report is in %s", result.Err, path)
	}
	if err := result.Model.Save(rigPath(config, calibrationFile)); err != nil {
		return err
	}
	return writeReport(rigPath(config, reportFile), result)
}

func writeReport(path string, result *calibration.Result) error {
	report, err := result.Report()
	if err == nil {
		err = renameio.WriteFile(path, report, 0o600)
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func printResult(cmd *cobra.Command, asJSON bool, result *calibration.Result, file, report string) error {
	m := result.Model
	if asJSON {
		return printJSON(cmd, map[string]any{
			"file": file, "report": report, "screen": m.Screen, "accuracy": m.Accuracy, "cameraDelayMs": m.Camera.DelayMs,
			"backlashMm": m.Arm.BacklashMM, "stylus": m.Stylus, "seconds": result.Took.Seconds(), "notes": append([]string{}, result.Notes...),
		})
	}
	text := fmt.Sprintln(describe(m))
	for _, note := range result.Notes {
		text += fmt.Sprintln("Note:", note)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%sSaved in %s\nThe report is in %s\n", text, file, report)
	return err
}

func describe(m *model.Model) string {
	return fmt.Sprintf("Calibrated a %d × %d screen. %s The camera is %d ms late.", m.Screen.Width, m.Screen.Height, describeError(m.Accuracy), m.Camera.DelayMs)
}

func describeError(a model.Accuracy) string {
	if a.HeldOut == 1 {
		return fmt.Sprintf("On a fresh place the error was %.2f mm.", a.WorstMM)
	}
	return fmt.Sprintf("On %d fresh taps the error was %.2f mm on average and %.2f mm at worst.", a.HeldOut, a.MeanMM, a.WorstMM)
}
