//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/vision"
)

func calibrateVerifyCommand() *cobra.Command {
	var (
		flags      calibrateFlags
		cameraOnly bool
		report     string
	)
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the calibration without changing it, and exit with 1 unless it holds",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, open, err := flags.load(cmd)
			if err != nil {
				return err
			}
			stored, err := model.Load(rigPath(config, calibrationFile))
			if err != nil {
				return err
			}
			var result *calibration.Result
			if cameraOnly {
				result, err = verifyByCamera(cmd.Context(), config, stored)
			} else {
				result, err = verifyByTaps(cmd, config, stored, open, flags)
			}
			if err != nil {
				return err
			}
			if report != "" {
				err = writeReport(report, result)
			}
			return errors.Join(printVerdict(cmd, flags.asJSON, cameraOnly, result), err)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&cameraOnly, "camera-only", false, "only look: no page is needed, and the board is not opened")
	cmd.Flags().StringVar(&report, "report", "", "write an HTML report to this `FILE`")
	return cmd
}

func verifyByCamera(ctx context.Context, config configs.Config, stored *model.Model) (*calibration.Result, error) {
	camera, err := vision.OpenCamera(ctx, vision.Options(config.Camera))
	if err != nil {
		return nil, err
	}
	defer camera.Close()
	if err := camera.Restore(ctx, stored.Camera.Controls); err != nil {
		return nil, err
	}
	return calibration.VerifyCamera(ctx, camera, stored), nil
}

func verifyByTaps(cmd *cobra.Command, config configs.Config, stored *model.Model, open opener, flags calibrateFlags) (*calibration.Result, error) {
	parts, err := openHardware(cmd.Context(), config, newLogger(cmd))
	if err != nil {
		return nil, err
	}
	defer parts.Close()
	rig := calibratedRig{hardware: parts, model: stored}
	return rig.revisit(cmd, config, calibration.Verify, open, flags)
}

// revisit runs a procedure that starts from the calibration in force.
func (r *calibratedRig) revisit(cmd *cobra.Command, config configs.Config, run procedure, open opener, flags calibrateFlags) (*calibration.Result, error) {
	ctx, err := r.untilStopped(cmd.Context(), config)
	if err != nil {
		return nil, err
	}
	rig := r.toCalibrate(config)
	rig.Earlier, rig.Patience = r.model, flags.wait
	return withPage(ctx, run, rig, open, cmd.ErrOrStderr())
}

// printVerdict gives back the check's own error, if it failed.
func printVerdict(cmd *cobra.Command, asJSON, cameraOnly bool, result *calibration.Result) (err error) {
	verdict, text := map[string]any{"ok": result.Err == nil}, "The phone and the camera are where they were."
	if result.Err != nil {
		verdict["error"], err = result.Err.Error(), fmt.Errorf("the check failed: %w", result.Err)
	} else if !cameraOnly {
		verdict["accuracy"], text = result.Model.Accuracy, text+" "+describeError(result.Model.Accuracy)
	}
	if asJSON {
		return errors.Join(err, printJSON(cmd, verdict))
	}
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	}
	return err
}
