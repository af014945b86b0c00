// Package configs declares a rig's configuration and loads it from strict YAML.
// It checks that values make sense; whether a port, a camera or a broker really
// answers is left to the packages that open them.
package configs

import (
	"os"
	"path/filepath"
	"time"

	"github.com/robothand/robothand/space"
)

// Version is the only version of the file that this build reads.
const Version = 1

// The values of Board.Kind.
const (
	GRBL   = "grbl"
	Native = "native"
)

// Config is a whole file. reference.yaml explains each key.
type Config struct {
	Version     int         `yaml:"version"`
	DataDir     string      `yaml:"data_dir"`
	Rig         Rig         `yaml:"rig"`
	Machine     Machine     `yaml:"machine"`
	Stylus      Stylus      `yaml:"stylus"`
	Board       Board       `yaml:"board"`
	GPIO        GPIO        `yaml:"gpio"`
	Camera      Camera      `yaml:"camera"`
	Phone       Phone       `yaml:"phone"`
	Calibration Calibration `yaml:"calibration"`
	Broker      Broker      `yaml:"broker"`
	Ledger      Ledger      `yaml:"ledger"`
	TLS         TLS         `yaml:"tls"`
	Pictures    Pictures    `yaml:"pictures"`
}

// Rig names the robot. Each name is one level of an MQTT topic.
type Rig struct {
	Org    string `yaml:"org"`
	Device string `yaml:"device"`
}

// Board is the motion controller.
type Board struct {
	Kind          string `yaml:"kind"`
	Port          string `yaml:"port"`
	Baud          int    `yaml:"baud"`
	WriteSettings bool   `yaml:"write_settings"`
	// LaserMode lets a GRBL board switch the stylus in motion, as a fling needs.
	LaserMode bool `yaml:"laser_mode"`
}

// GPIO names the host's own pins, such as GPIO17. An empty name means not fitted.
type GPIO struct {
	Stop       string `yaml:"stop"`
	Sensor     string `yaml:"sensor"`
	Light      string `yaml:"light"`
	Power      string `yaml:"power"`
	VolumeUp   string `yaml:"volume_up"`
	VolumeDown string `yaml:"volume_down"`
	// MaxPressMS is the longest that a button's actuator may be on.
	MaxPressMS Millis `yaml:"max_press_ms"`
}

// Camera is a V4L2 device or a stream URL, and the picture to ask of it.
type Camera struct {
	Source string `yaml:"source"`
	Width  int    `yaml:"width"`
	Height int    `yaml:"height"`
	FPS    int    `yaml:"fps"`
}

// Phone holds what calibration does not measure.
type Phone struct {
	// Profile is a shipped profile's name, or the path of a file.
	Profile string `yaml:"profile"`
	// Languages are Tesseract's names, joined by +.
	Languages   string  `yaml:"languages"`
	StatusBarMM float64 `yaml:"status_bar_mm"`
	ReactionMS  Millis  `yaml:"reaction_ms"`
}

// Calibration sets up the procedure and its page.
type Calibration struct {
	Listen string `yaml:"listen"`
	// StartMM is a point over the screen; nil means the middle of the bed.
	StartMM    *space.ArmMM `yaml:"start_mm"`
	MaxErrorMM float64      `yaml:"max_error_mm"`
}

// Broker is an outside MQTT broker at URL or, with no URL, the embedded one at Listen.
type Broker struct {
	URL      string `yaml:"url"`
	Listen   string `yaml:"listen"`
	Username string `yaml:"username"`
	Password string `yaml:"password"`
	QoS      int    `yaml:"qos"`
}

// Ledger is the service that callers reach.
type Ledger struct {
	Listen string `yaml:"listen"`
	// Database is a PostgreSQL URL, or empty for SQLite in the data directory.
	Database string `yaml:"database"`
}

// TLS names PEM files. Cert and Key serve the API and the embedded broker, and CA vouches for other machines.
type TLS struct {
	Cert string `yaml:"cert"`
	Key  string `yaml:"key"`
	CA   string `yaml:"ca"`
}

// Pictures bounds what a rig keeps of the screen before and after each action.
type Pictures struct {
	KeepHours int `yaml:"keep_hours"`
	KeepMB    int `yaml:"keep_mb"`
	// AfterSecrets allows pictures while typed text may still be on the screen.
	AfterSecrets bool `yaml:"after_secrets"`
}

// Millis is a time in whole milliseconds.
type Millis int

// Duration is the same time in Go's unit.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Default describes the reference bench. Its DataDir is empty for a user with
// no home directory, which Validate reports.
func Default() Config {
	return Config{
		Version:     Version,
		DataDir:     defaultDataDir(),
		Rig:         Rig{Org: "org_local", Device: "phone"},
		Machine:     defaultMachine(),
		Stylus:      defaultStylus(),
		GPIO:        GPIO{MaxPressMS: 12_000},
		Board:       Board{Kind: GRBL, Port: "/dev/ttyUSB0", Baud: 115200},
		Camera:      Camera{Source: "/dev/video0", Width: 1920, Height: 1080, FPS: 30},
		Phone:       Phone{Profile: "android-gestures", Languages: "eng", StatusBarMM: 6, ReactionMS: 600},
		Calibration: Calibration{Listen: ":0", MaxErrorMM: 0.5},
		Broker:      Broker{Listen: "127.0.0.1:1883"},
		Ledger:      Ledger{Listen: "127.0.0.1:7420"},
		Pictures:    Pictures{KeepHours: 72, KeepMB: 500},
	}
}

// CalibrationStart is where calibration makes its first touch.
func (c Config) CalibrationStart() space.ArmMM {
	if c.Calibration.StartMM != nil {
		return *c.Calibration.StartMM
	}
	return c.Machine.Middle()
}

func defaultDataDir() string {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "robothand")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "state", "robothand")
}
