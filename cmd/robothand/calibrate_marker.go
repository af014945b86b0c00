//go:build cgo

package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/calibration"
)

func calibrateMarkerCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "marker",
		Short: "Write the head's marker as an SVG, to print at its true size",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "-" {
				_, err := cmd.OutOrStdout().Write(calibration.MarkerSheet())
				return err
			}
			if !strings.EqualFold(filepath.Ext(out), ".svg") {
				return fmt.Errorf("the marker is an SVG; name a file that ends in .svg, not %q", out)
			}
			if err := renameio.WriteFile(out, calibration.MarkerSheet(), 0o644); err != nil {
				return fmt.Errorf("saving the marker: %w; choose another --out", err)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Print it at 100 %% on matt paper, cut along the grey line, and stick it flat on top of the head.\n", out)
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "marker.svg", "the `FILE` to write, or - for standard output")
	return cmd
}
