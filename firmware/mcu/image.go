// Package mcu holds the C source of the board's firmware, and builds its image
// for an Arduino Uno. The portable logic is in core, and the pins are in uno.
// The source is embedded, so an installed binary can flash the very version
// that its driver speaks. Writing the image to a board is left to others.
package mcu

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed core uno
var source embed.FS

// Build compiles the firmware with avr-gcc in an empty directory, and returns
// the path of the image there, which is Intel HEX.
func Build(ctx context.Context, dir string) (string, error) {
	const elf, hex = "robothand-uno.elf", "robothand-uno.hex"
	if err := os.CopyFS(dir, source); err != nil {
		return "", fmt.Errorf("unpack the firmware's source: %w", err)
	}
	files, err := fs.Glob(source, "*/*.c")
	if err != nil {
		return "", err
	}
	for _, words := range [][]string{
		append([]string{"avr-gcc", "@uno/flags", "-o", elf}, files...),
		{"avr-objcopy", "-O", "ihex", "-j", ".text", "-j", ".data", elf, hex},
	} {
		tool := exec.CommandContext(ctx, words[0], words[1:]...)
		tool.Dir = dir
		said, err := tool.CombinedOutput()
		if err != nil {
			failure := fmt.Errorf("build the firmware: %w; it needs the Debian packages gcc-avr and avr-libc", err)
			if len(said) > 0 {
				failure = errors.Join(failure, errors.New(string(said)))
			}
			return "", failure
		}
	}
	return filepath.Join(dir, hex), nil
}
