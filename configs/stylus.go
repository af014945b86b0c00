package configs

import (
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// The values of Stylus.Kind.
const (
	Solenoid = "solenoid"
	Servo    = "servo"
	ZStylus  = "z"
)

// FullPower drives the stylus output all the time.
const FullPower = 1000

// Stylus is the tip and what drives it. Powers run up to FullPower.
type Stylus struct {
	Kind      string `yaml:"kind"`
	PressMS   Millis `yaml:"press_ms"`
	LiftMS    Millis `yaml:"lift_ms"`
	HoldMS    Millis `yaml:"hold_ms"`
	MaxHoldMS Millis `yaml:"max_hold_ms"`
	Sensor    bool   `yaml:"sensor"`

	Power int `yaml:"power"`
	// HoldPower replaces a solenoid's Power after StrikeMS; zero keeps Power.
	HoldPower int    `yaml:"hold_power"`
	StrikeMS  Millis `yaml:"strike_ms"`
	// DutyPercent is the share of the time that a solenoid can bear at FullPower.
	DutyPercent int `yaml:"duty_percent"`

	ServoUpUS   int `yaml:"servo_up_us"`
	ServoDownUS int `yaml:"servo_down_us"`

	// The rest is for a machine whose tip has a height.
	GlassMM      float64 `yaml:"glass_mm"`
	GlassSlope   Pair    `yaml:"glass_slope"`
	HoverMM      float64 `yaml:"hover_mm"`
	OvertravelMM float64 `yaml:"overtravel_mm"`
}

func defaultStylus() Stylus {
	return Stylus{
		Kind: Solenoid, PressMS: 15, LiftMS: 15, HoldMS: 40, MaxHoldMS: 15_000, Sensor: true,
		Power: FullPower, StrikeMS: 50, DutyPercent: 40, ServoUpUS: 1000, ServoDownUS: 2000,
		GlassMM: 8, HoverMM: 2, OvertravelMM: 0.8,
	}
}

// Glass is the plane of the glass as the config gives it.
func (s Stylus) Glass(m Machine) kinematics.Plane {
	return kinematics.Plane{Through: m.Middle(), HeightMM: s.GlassMM, Slope: space.XY{X: s.GlassSlope[0], Y: s.GlassSlope[1]}}
}
