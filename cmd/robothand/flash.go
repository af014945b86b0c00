package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/firmware/mcu"
	"github.com/robothand/robothand/firmware/serialport"
)

type flashFlags struct {
	configFlags
	serial, output, image string
	baud                  int
}

func flashCommand() *cobra.Command {
	var flags flashFlags
	cmd := &cobra.Command{
		Use:   "flash",
		Short: "Write robothand's own firmware to an Arduino Uno",
		Long: "Builds the firmware from the source inside this program, and writes it with avrdude.\n" +
			"It replaces the board's program, and leaves its bootloader and EEPROM, with any GRBL settings, as they are.\n" +
			"It needs the Debian package avrdude and, without --image, gcc-avr and avr-libc.",
		Example: "  robothand flash --serial /dev/ttyACM0\n  robothand flash --output robothand-uno.hex",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.serial, "serial", "", "the board's serial `PORT`, in place of the config's board.port")
	cmd.Flags().IntVar(&flags.baud, "bootloader-baud", 115200, "the bootloader's `RATE`; an old Nano's is 57600")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "save the image as Intel HEX in `FILE`, and write to no board")
	cmd.Flags().StringVar(&flags.image, "image", "", "write this Intel HEX `FILE` and build nothing; the Debian package has /usr/share/robothand/robothand-uno.hex")
	cmd.MarkFlagsMutuallyExclusive("serial", "output")
	cmd.MarkFlagsMutuallyExclusive("image", "output")
	return cmd
}

func (f *flashFlags) run(cmd *cobra.Command) error {
	config, err := f.loadFrom(f.path)
	if err != nil {
		return err
	}
	// The default port may be any device, so it is never overwritten unasked.
	if f.serial == "" && f.path == "" && f.output == "" {
		return errors.New("no board is named; give --serial PORT, or --config with a board.port")
	}
	config.Board.Port = cmp.Or(f.serial, config.Board.Port)
	dir, err := os.MkdirTemp("", "robothand-firmware")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	image, err := f.imageIn(cmd.Context(), dir)
	if err != nil {
		return err
	}
	if f.output != "" {
		return saveImage(image, f.output)
	}
	if err := f.upload(cmd, config.Board.Port, image); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote and verified the firmware on %s. Set board.kind to native to use it.\n", config.Board.Port)
	return err
}

// imageIn copies a given image, so that a bad name is refused before the board is reset.
func (f *flashFlags) imageIn(ctx context.Context, dir string) (string, error) {
	if f.image == "" {
		return mcu.Build(ctx, dir)
	}
	image := filepath.Join(dir, "given.hex")
	return image, saveImage(f.image, image)
}

func saveImage(image, path string) error {
	hex, err := bounded.ReadFile(image, bounded.SmallFile)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, hex, 0o644)
}

func (f *flashFlags) upload(cmd *cobra.Command, port, image string) error {
	// Opening the port resets the board, which a rig that is using it must be spared.
	lock, err := serialport.Lock(port)
	if err != nil {
		return err
	}
	defer lock.Close()
	avrdude := exec.CommandContext(cmd.Context(), "avrdude", "-q", "-p", "atmega328p", "-c", "arduino", "-D",
		"-P", port, "-b", strconv.Itoa(f.baud), "-U", "flash:w:"+image+":i")
	avrdude.Stdout, avrdude.Stderr = cmd.ErrOrStderr(), cmd.ErrOrStderr()
	switch err := avrdude.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("avrdude is not installed; install the Debian package avrdude")
	case err != nil:
		return fmt.Errorf("avrdude: %w; check that %s is an Uno, or try --bootloader-baud 57600", err, port)
	default:
		return nil
	}
}
