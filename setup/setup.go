package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/probe"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/space"
)

// Choices are what a person says of a rig. One that is left empty is asked for, or takes its default.
type Choices struct {
	Serial, Camera string
	// Board is a board.kind. With none, the board is asked.
	Board                         string
	Baud                          int
	Machine, Stylus, Phone, Name  string
	Travel, StepsPerMM, Directory string
	NoSwitches, NoSensor          bool
	// Replace allows an existing config to be overwritten.
	Replace bool
}

// Setup writes one config.
type Setup struct {
	Path    string
	Devices Devices
	// Person answers questions. With none, the choices must be enough.
	Person *Person
	// Out is told what was found.
	Out   io.Writer
	Probe func(context.Context, configs.Board) (probe.Board, error)
}

// Run completes the choices, and saves their config. After an error no file has changed.
func (s Setup) Run(ctx context.Context, c Choices) (configs.Config, error) {
	if _, err := os.Lstat(s.Path); err == nil && !c.Replace {
		if c.Replace = s.Person != nil && s.Person.agrees(ctx, s.Path+" exists. Replace it?", false); !c.Replace {
			return configs.Config{}, s.exists()
		}
	}
	if s.Person != nil {
		if err := s.Person.interview(ctx, s.Devices, &c); err != nil {
			return configs.Config{}, err
		}
	}
	if c.Serial == "" || c.Camera == "" {
		return configs.Config{}, errors.New("name the board with --serial and the camera with --camera, or run this in a terminal; `robothand init --list` shows what is plugged in")
	}
	config, err := s.configure(c)
	if err == nil && c.Board == "" {
		config.Board.Kind, err = s.identify(ctx, config.Board)
	}
	if err != nil {
		return config, err
	}
	return config, s.save(config, c.Replace)
}

func (s Setup) exists() error {
	return fmt.Errorf("%s exists, and is left as it is; edit it, name another file with --config, or replace it with --force", s.Path)
}

func (s Setup) configure(c Choices) (configs.Config, error) {
	config := configs.Default()
	config, err := config.Fitted(cmp.Or(c.Machine, config.Machine.Kind), c.Stylus)
	if err != nil {
		return config, err
	}
	config.Board.Kind, config.Board.Baud = cmp.Or(c.Board, config.Board.Kind), cmp.Or(c.Baud, config.Board.Baud)
	config.Rig.Device, config.Phone.Profile = cmp.Or(c.Name, config.Rig.Device), cmp.Or(c.Phone, config.Phone.Profile)
	config.Board.Port, config.Camera.Source, config.DataDir = c.Serial, c.Camera, cmp.Or(c.Directory, config.DataDir)
	paths := []*string{&config.Board.Port, &config.DataDir}
	if !strings.Contains(c.Camera, "://") {
		paths = append(paths, &config.Camera.Source)
	}
	if configs.IsProfileFile(c.Phone) {
		paths = append(paths, &config.Phone.Profile)
	}
	for _, path := range paths {
		if *path, err = filepath.Abs(*path); err != nil {
			return config, err
		}
		*path = s.Devices.StableName(*path)
	}
	if config.Stylus.Sensor = !c.NoSensor; c.NoSwitches {
		config.Machine.Homing = configs.NoHoming
	}
	if err := measure(&config.Machine, c); err != nil {
		return config, err
	}
	if _, err := configs.LoadPhoneProfile(config.Phone.Profile); err != nil {
		return config, err
	}
	return config, config.Validate()
}

func measure(m *configs.Machine, c Choices) (err error) {
	if c.Travel != "" {
		if m.TravelMM, err = parseTravel(c.Travel); err != nil {
			return err
		}
	}
	if c.StepsPerMM != "" {
		m.StepsPerMM, err = parseNumber(c.StepsPerMM)
	}
	return err
}

func parseTravel(text string) (space.ArmMM, error) {
	across, down, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	x, errX := parseNumber(across)
	y, errY := parseNumber(down)
	if errX != nil || errY != nil {
		return space.ArmMM{}, fmt.Errorf("%q is not a travel; write X by Y in millimetres, such as 220x140", text)
	}
	return space.ArmMM{X: x, Y: y}, nil
}

func parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number; write digits with a decimal point, such as 53.3", text)
	}
	return n, nil
}

func (s Setup) identify(ctx context.Context, board configs.Board) (kind string, err error) {
	fmt.Fprintf(s.Out, "Asking the board on %s what it runs. Nothing will move.\n", board.Port)
	found, err := s.Probe(ctx, board)
	switch {
	case errors.Is(err, serialport.ErrDamaged):
		fmt.Fprintln(s.Out, "Warning:", err)
	case err != nil:
		return "", fmt.Errorf("%w. To write the config without asking the board, add --board native or --board grbl", err)
	}
	fmt.Fprintf(s.Out, "It runs %s.\n", found.Firmware())
	return found.Kind, nil
}

// save keeps the file to its owner, since it may come to hold a password.
func (s Setup) save(config configs.Config, replace bool) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	if !replace {
		// Someone may have made the file while the questions were asked.
		file, err := os.OpenFile(s.Path, os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return s.exists()
		} else if err != nil {
			return err
		}
		defer file.Close()
	}
	return renameio.WriteFile(s.Path, []byte(config.Text()), 0o600)
}
