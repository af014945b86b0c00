//go:build cgo

package main

import (
	"bytes"
	"fmt"
	"image/png"
	"os"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/vision/read"
)

func readCommand() *cobra.Command {
	var (
		options read.Options
		drawTo  string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "read IMAGE",
		Short: "List the elements and the keys in an upright PNG or JPEG of a screen",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			picture, err := loadPicture(args[0])
			if err != nil {
				return err
			}
			reader, err := read.New(options)
			if err != nil {
				return err
			}
			defer reader.Close()
			ui, err := reader.Read(picture)
			if err == nil && drawTo != "" {
				err = saveDrawing(drawTo, picture, ui)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, struct {
					action.UI
					Screen action.Screen `json:"screen"`
				}{ui, action.Screen{Width: picture.Width, Height: picture.Height}})
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), ui.Text)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the observation as one line of JSON")
	cmd.Flags().StringVar(&drawTo, "draw", "", "write the picture, with boxes and keys drawn on it, to this PNG `file`")
	cmd.Flags().StringSliceVar(&options.Languages, "languages", nil, "Tesseract's `names` of the languages to read, such as eng,deu (default eng)")
	cmd.Flags().StringVar(&options.IconDir, "icons", "", "the `directory` of taught icons")
	return cmd
}

func loadPicture(path string) (read.Picture, error) {
	data, err := bounded.ReadFile(path, bounded.ImageFile)
	if err != nil {
		return read.Picture{}, fmt.Errorf("%w; give the path of a PNG or JPEG picture", err)
	}
	picture, err := read.Decode(data)
	if err != nil {
		return picture, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

func saveDrawing(path string, picture read.Picture, ui action.UI) error {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, read.Draw(picture, ui)); err != nil {
		return err
	}
	if err := os.WriteFile(path, encoded.Bytes(), 0o600); err != nil {
		return fmt.Errorf("%w; give --draw a path that can be written", err)
	}
	return nil
}
