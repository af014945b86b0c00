//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/vision/read"
)

func newReader(config configs.Config) (*read.Reader, error) {
	return read.New(read.Options{Languages: strings.Split(config.Phone.Languages, "+"), IconDir: rigPath(config, iconDir)})
}

func teachCommand() *cobra.Command {
	var (
		flags    clientFlags
		at, box  []int
		fromFile string
	)
	cmd := &cobra.Command{
		Use:   "teach NAME",
		Short: "Name an icon on the screen, for desc and id targets",
		Long: "Name an icon on the screen, for desc and id targets.\n\nRun it on the rig's machine. It takes the picture from the running rig, " +
			"which knows the icon from its next look.",
		Example: "  robothand teach cart --at 980,200\n  robothand teach cart --box 930,150,1030,250",
		Args: cobra.MatchAll(cobra.ExactArgs(1), func(*cobra.Command, []string) error {
			if len(at) == 2 && box == nil && fromFile == "" || len(box) == 4 && at == nil {
				return nil
			}
			return errors.New("give either --at X,Y or --box LEFT,TOP,RIGHT,BOTTOM; --image needs --box")
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			var (
				seen    action.Observation
				picture read.Picture
			)
			if fromFile != "" {
				picture, err = loadPicture(fromFile)
			} else {
				picture, seen, config.Rig.Device, err = flags.livePicture(cmd.Context())
			}
			if err == nil && box == nil {
				box, err = iconAt(seen, image.Pt(at[0], at[1]))
			}
			if err == nil {
				err = teach(config, args[0], picture, image.Rect(box[0], box[1], box[2], box[3]))
			}
			if err != nil {
				return err
			}
			return flags.report(cmd, map[string]any{"name": args[0], "bounds": box}, fmt.Sprintf("Taught %q. Try: robothand tap --desc %q", args[0], args[0]))
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the icon's name and bounds as one line of JSON")
	cmd.Flags().IntSliceVar(&at, "at", nil, "a point `X,Y` on an icon that observe lists, in device pixels")
	cmd.Flags().IntSliceVar(&box, "box", nil, "the icon's `LEFT,TOP,RIGHT,BOTTOM`, in the picture's pixels")
	cmd.Flags().StringVar(&fromFile, "image", "", "take the icon from this `FILE`, a picture of the whole screen")
	return cmd
}

func (f *clientFlags) livePicture(ctx context.Context) (picture read.Picture, seen action.Observation, phoneID string, err error) {
	phone, err := f.connect()
	if err != nil {
		return picture, seen, "", err
	}
	state, err := phone.Phone(ctx)
	if err == nil {
		seen, err = phone.Observe(ctx, true)
	}
	if err == nil {
		picture, err = read.Decode(seen.Screenshot.Data)
	}
	return picture, seen, state.ID, err
}

func iconAt(seen action.Observation, at image.Point) ([]int, error) {
	i := slices.IndexFunc(seen.Elements, func(e action.Element) bool {
		return e.Text == nil && at.In(image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3]))
	})
	if i < 0 {
		return nil, fmt.Errorf("the rig sees no icon at %d,%d; give its --box, from `robothand screenshot`", at.X, at.Y)
	}
	return seen.Elements[i].Bounds[:], nil
}

func teach(config configs.Config, name string, picture read.Picture, box image.Rectangle) error {
	reader, err := newReader(config)
	if err != nil {
		return err
	}
	defer reader.Close()
	return reader.Teach(name, picture, box)
}
