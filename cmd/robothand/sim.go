//go:build cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/sim"
)

// anyLoopbackPort keeps a listener to this machine, and out of the way of others.
const anyLoopbackPort = "127.0.0.1:0"

// benchFlags choose a virtual bench.
type benchFlags struct{ sim.Options }

func (f *benchFlags) register(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&f.Seed, "seed", 1, "draws the bench's errors of placement, mechanics and optics")
	cmd.Flags().StringVar(&f.Board, "board", "", "the bench's board: native or grbl (default native, or grbl with --firmware)")
	cmd.Flags().StringVar(&f.Firmware, "firmware", "", "run this ATmega328P `IMAGE` (.hex or .elf) under simavr, in place of the board's model")
	cmd.Flags().StringVar(&f.Machine, "machine", configs.Cartesian, "the bench's machine: "+strings.Join(configs.Machines(), ", "))
	cmd.Flags().StringVar(&f.Stylus, "stylus", configs.Solenoid, "the bench's stylus: "+strings.Join(configs.Styluses(), ", "))
	cmd.Flags().BoolVar(&f.NoSwitches, "no-switches", false, "leave the homing switches off a gantry")
	cmd.Flags().BoolVar(&f.NoSensor, "no-sensor", false, "leave the contact sensor off the stylus")
}

func (f *benchFlags) start() (*sim.Bench, error) {
	if f.Board == "" && f.Firmware == "" {
		f.Board = configs.Native
	}
	return sim.Start(f.Options)
}

func simCommand() *cobra.Command {
	var (
		flags  benchFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "sim",
		Short: "Run the virtual bench alone: a serial port, a camera stream and a control API",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			bench, err := flags.start()
			if err != nil {
				return err
			}
			at := bench.Endpoints()
			if asJSON {
				err = printJSON(cmd, at)
			} else {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "The bench runs until Ctrl-C. In another terminal, name its control API, serial port and camera:\n"+
					"export SIM=%s SERIAL=%q CAMERA=%s\n", at.Sim, at.Serial, at.Camera)
			}
			if err == nil {
				<-cmd.Context().Done()
			}
			return errors.Join(err, bench.Close())
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.Listen, "listen", anyLoopbackPort, "the loopback `HOST:PORT` of the control API and the camera")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print where the bench is reached as one line of JSON")
	return cmd
}

// pluggedInto is the config of a rig that is wired to a bench. A config for
// another machine or stylus gives way to the shipped profile.
func pluggedInto(ctx context.Context, config configs.Config, bench sim.Client) (configs.Config, error) {
	parts, err := bench.Endpoints(ctx)
	if err != nil {
		return config, fmt.Errorf("no virtual bench answers: %w; start `robothand sim`, and pass the URL of its control API", err)
	}
	if config.Machine.Kind != parts.Machine || config.Stylus.Kind != parts.Stylus {
		if config, err = config.Fitted(parts.Machine, parts.Stylus); err != nil {
			return config, err
		}
	}
	config.Board.Kind, config.Board.Port, config.Camera.Source = parts.Board, parts.Serial, parts.Camera
	config.Machine.Homing, config.Stylus.Sensor = configs.Switches, parts.Sensor
	if !parts.Switches {
		config.Machine.Homing = configs.NoHoming
	}
	// The bench has no pins, and this computer's may be wired to a real phone.
	config.GPIO = configs.Default().GPIO
	config.Calibration.Listen = anyLoopbackPort
	return config, config.Validate()
}

// openOn opens the calibration page on a bench's phone, as a person would.
func openOn(bench sim.Client) func(context.Context, []string) error {
	return func(ctx context.Context, urls []string) error { return bench.Open(ctx, sim.Open{URL: urls[0]}) }
}
