//go:build cgo

package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/vision"
)

// mostPhotos bounds a fit whose time grows with the cube of their number.
const mostPhotos = 200

// sizeFlag is a flag such as 9x6.
type sizeFlag struct{ image.Point }

func (s *sizeFlag) Type() string { return "WxH" }

func (s *sizeFlag) String() string {
	if s.X == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *sizeFlag) Set(text string) error {
	across, down, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	s.X, _ = strconv.Atoi(across)
	s.Y, _ = strconv.Atoi(down)
	if s.X <= 0 || s.Y <= 0 {
		return errors.New("write two whole numbers with an x between them")
	}
	return nil
}

func calibrateLensCommand() *cobra.Command {
	var (
		inner  = sizeFlag{image.Pt(9, 6)}
		out    string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "lens IMAGE...",
		Short: "Measure a lens from photos of a chessboard, with no rig",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			lens, err := measureLens(cmd, inner.Point, paths)
			if err != nil {
				return err
			}
			if out != "" {
				if err := renameio.WriteFile(out, lens.YAML(), 0o644); err != nil {
					return fmt.Errorf("saving the lens: %w; choose another --out", err)
				}
			}
			if asJSON {
				return printJSON(cmd, lens)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Focal length  %.1f, %.1f px\nCentre        %.1f, %.1f px\nDistortion    %.4f (k1, k2, p1, p2, k3)\nRMS error     %.2f px\n",
				lens.FX, lens.FY, lens.CX, lens.CY, lens.Distortion, lens.RMS)
			return err
		},
	}
	cmd.Flags().Var(&inner, "chessboard", "the board's inner corners, where four squares meet")
	cmd.Flags().StringVar(&out, "out", "", "also write the lens to this `FILE`, in OpenCV's YAML")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one line of JSON")
	return cmd
}

func measureLens(cmd *cobra.Command, inner image.Point, paths []string) (model.Intrinsics, error) {
	if len(paths) > mostPhotos {
		return model.Intrinsics{}, fmt.Errorf("that is %d photos; give %d at most, though 15 are enough", len(paths), mostPhotos)
	}
	board, err := vision.NewChessboard(inner)
	if err != nil {
		return model.Intrinsics{}, err
	}
	for _, path := range paths {
		photo, err := bounded.ReadFile(path, bounded.ImageFile)
		if err != nil {
			return model.Intrinsics{}, err
		}
		if err := board.Add(photo); errors.Is(err, vision.ErrNoChessboard) {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s is left out: %v\n", path, err)
		} else if err != nil {
			return model.Intrinsics{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	return board.Fit()
}

// readLens gives nil for no path.
func readLens(path string) (*model.Intrinsics, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("--lens: %w", err)
	}
	defer file.Close()
	lens, err := model.ReadIntrinsics(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; `robothand calibrate lens --out FILE` writes one", path, err)
	}
	return &lens, nil
}
