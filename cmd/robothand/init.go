//go:build cgo

package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/setup"
)

const deviceDir = "/dev"

func initCommand() *cobra.Command {
	var (
		c            setup.Choices
		path         string
		list, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Pick the board and the camera, and write the rig's config",
		Long: "Lists what is plugged in, asks what the machine is, and writes a config that the other commands find by themselves.\n" +
			"It opens only the serial port that you pick, and moves nothing. Given --serial and --camera, it asks nothing.",
		Example: "  robothand init\n  robothand init --serial /dev/ttyACM0 --camera /dev/video0 --travel 300x180",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if list {
				return printDevices(cmd, setup.List(deviceDir), asJSON)
			}
			return runInit(cmd, c, path, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&list, "list", false, "only list the serial ports and cameras")
	flags.StringVar(&c.Serial, "serial", "", "the board's serial `PORT`")
	flags.StringVar(&c.Camera, "camera", "", "a V4L2 `DEVICE` or a stream URL")
	flags.StringVar(&c.Board, "board", "", "native or grbl, which leaves the port unopened (default: ask the board)")
	flags.IntVar(&c.Baud, "baud", configs.Default().Board.Baud, "the port's `RATE`")
	flags.StringVar(&c.Machine, "machine", "", strings.Join(configs.Machines(), ", ")+" (default cartesian)")
	flags.StringVar(&c.Stylus, "stylus", "", strings.Join(configs.Styluses(), ", ")+" (default: the machine's usual one)")
	flags.StringVar(&c.Travel, "travel", "", "the travel along X and Y in mm, as `XxY` (default: the machine's usual one)")
	flags.StringVar(&c.StepsPerMM, "steps-per-mm", "", "the X and Y motors' `STEPS` (default 80)")
	flags.BoolVar(&c.NoSwitches, "no-switches", false, "the gantry has no homing switches")
	flags.BoolVar(&c.NoSensor, "no-sensor", false, "the stylus has no contact sensor")
	flags.StringVar(&c.Phone, "phone", "", "the phone's `PROFILE`: "+strings.Join(configs.PhoneProfiles(), ", ")+" or a file (default android-gestures)")
	flags.StringVar(&c.Name, "name", "", "the phone's `ID` in the API (default phone)")
	flags.StringVar(&c.Directory, "data", "", "the data `DIR` (default ~/.local/state/robothand)")
	flags.StringVarP(&path, "config", "c", "", configHelp)
	flags.BoolVar(&c.Replace, "force", false, "replace a config that exists")
	flags.BoolVar(&asJSON, "json", false, "ask nothing, and print the result as one line of JSON")
	return cmd
}

func runInit(cmd *cobra.Command, c setup.Choices, named string, asJSON bool) error {
	usual, err := configs.UsualPath()
	if err != nil && named == "" {
		return err
	}
	s := setup.Setup{Path: cmp.Or(named, usual), Devices: setup.List(deviceDir), Out: cmd.ErrOrStderr(), Probe: probe.Port}
	if !asJSON && (c.Serial == "" || c.Camera == "") && term.IsTerminal(int(os.Stdin.Fd())) {
		s.Person = setup.NewPerson(cmd.InOrStdin(), s.Out)
	}
	config, err := s.Run(cmd.Context(), c)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd, map[string]string{"config": s.Path, "board": config.Board.Kind, "serial": config.Board.Port})
	}
	next := "robothand doctor"
	if s.Path != usual {
		next += fmt.Sprintf(" --config %q", s.Path)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Check its sizes and speeds against your machine.\nNext, with the arm free to move: %s\n", s.Path, next)
	return err
}

func printDevices(cmd *cobra.Command, devices setup.Devices, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, devices)
	}
	lines := func(devices []setup.Device) (text string) {
		for _, d := range devices {
			text += fmt.Sprintln(" ", d)
		}
		return cmp.Or(text, "  none\n")
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Serial ports\n%sCameras\n%s", lines(devices.Serial), lines(devices.Cameras))
	return err
}
