//go:build cgo

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration"
	"github.com/robothand/robothand/measure"
)

const (
	plotFile = "measure.svg"
	// mostTaps, with the other gestures, fit the page's life on a rig that takes 1.5 s over each.
	mostTaps = 200
)

type measureFlags struct {
	calibrateFlags
	taps int
	seed uint64
	plot string
}

func measureCommand() *cobra.Command {
	var flags measureFlags
	cmd := &cobra.Command{
		Use:   "measure",
		Short: "Report the tap error and the time of each gesture, with a plot, from a page that the phone opens",
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
			if flags.taps < 1 || flags.taps > mostTaps {
				return fmt.Errorf("--taps takes 1 to %d, not %d", mostTaps, flags.taps)
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, _ []string) error { return runMeasure(cmd, flags) },
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&flags.taps, "taps", 50, "how many taps to make; each other gesture is made a fifth as often")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 0, "draw the same places as an earlier run (default: a new seed)")
	cmd.Flags().StringVar(&flags.plot, "plot", "", "write the plot to this SVG `FILE` (default: "+plotFile+" in the rig's folder)")
	return cmd
}

func runMeasure(cmd *cobra.Command, flags measureFlags) error {
	config, open, err := flags.load(cmd)
	if err != nil {
		return err
	}
	log := loggerFrom(cmd, slog.LevelWarn)
	rig, err := openCalibrated(cmd.Context(), config, log)
	if err != nil {
		return err
	}
	defer rig.Close()
	path := cmp.Or(flags.plot, rigPath(config, plotFile))
	// Opened now, so that a bad path is found before anything moves.
	file, err := renameio.NewPendingFile(path)
	if err != nil {
		return fmt.Errorf("the plot can't be written: %w; choose another --plot", err)
	}
	defer func() { warn(log, "removing the unfinished plot", file.Cleanup()) }()

	var report measure.Report
	work := func(ctx context.Context, glass calibration.Glass, advance func(float64)) error {
		robot, err := rig.control(ctx, config, log)
		if err != nil {
			return err
		}
		floor := measure.NewFloor(config, rig.model.Stylus.Tuning(), rig.model)
		report, err = measure.Run(ctx, measure.Rig{Robot: robot, Glass: glass, Model: rig.model, Floor: floor, Head: rig.board.Position},
			cmp.Or(flags.seed, 1+rand.Uint64N(1e6)), flags.taps, advance)
		if robot.Close(); err == nil {
			err = rig.board.MoveTo(ctx, rig.model.Arm.Clear)
		}
		return err
	}
	result, err := rig.revisit(cmd, config, calibration.Borrow("measuring", work), open, flags.calibrateFlags)
	if err != nil {
		return err
	}
	if result.Err != nil {
		return fmt.Errorf("the measurement %w", result.Err)
	}

	plot, err := report.Plot()
	if err == nil {
		_, err = file.Write(plot)
	}
	if err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if flags.asJSON {
		return errors.Join(err, printJSON(cmd, struct {
			measure.Report
			Plot string `json:"plot"`
		}{report, path}))
	}
	_, printed := fmt.Fprintf(cmd.OutOrStdout(), "%v\nThe plot is in %s\n", report, path)
	return errors.Join(err, printed)
}
