//go:build cgo

package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/skip2/go-qrcode"
)

// showQRCode prints the page's addresses, and the likeliest as a QR code.
func showQRCode(out io.Writer) opener {
	return func(_ context.Context, urls []string) error {
		code, err := qrcode.New(urls[0], qrcode.Low)
		if err != nil {
			return err
		}
		picture := code.ToSmallString(false)
		if isTerminal(out) {
			// The blocks are the light parts, whatever the terminal's own colours.
			const whiteOnBlack, plain = "\x1b[97;40m", "\x1b[0m"
			picture = whiteOnBlack + strings.ReplaceAll(picture, "\n", plain+"\n"+whiteOnBlack) + plain
		}
		_, err = fmt.Fprintf(out, "%s\nOpen this page on the phone, lay the phone on the bed, and take your hands away:\n  %s\n", picture, strings.Join(urls, "\n  "))
		return err
	}
}

// meter shows progress as a bar on a terminal, and elsewhere as a line for each stage.
// A terminal that has gone is no reason to stop a calibration, so it ignores errors.
type meter struct {
	out   io.Writer
	bar   *progressbar.ProgressBar
	stage string
}

func newMeter(out io.Writer) *meter {
	m := &meter{out: out}
	if isTerminal(out) {
		m.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return m
}

func (m *meter) show(stage string, done float64) {
	if m.bar != nil {
		m.bar.Describe(stage)
		_ = m.bar.Set(min(int(100*done), 99)) // a full bar would stay on the screen
	} else if stage != m.stage {
		fmt.Fprintln(m.out, "Calibration:", stage)
	}
	m.stage = stage
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
