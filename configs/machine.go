package configs

import (
	"strings"

	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// The values of Machine.Kind.
const (
	Cartesian = "cartesian"
	CoreXY    = "corexy"
	Delta     = "delta"
	SCARA     = "scara"
)

// The values of Machine.Homing.
const (
	Switches = "switches"
	NoHoming = "none"
)

// pinLetters name the joints, in order.
const pinLetters = "xyz"

// Pair is two numbers: the ends of a range, or a value for X and one for Y.
type Pair [2]float64

// Machine is the mechanism. Speeds and accelerations are those of each motor.
type Machine struct {
	Kind       string      `yaml:"kind"`
	Homing     string      `yaml:"homing"`
	TravelMM   space.ArmMM `yaml:"travel_mm"`
	MarginMM   float64     `yaml:"margin_mm"`
	SpeedMMS   float64     `yaml:"speed_mm_s"`
	AccelMMS2  float64     `yaml:"accel_mm_s2"`
	StepsPerMM float64     `yaml:"steps_per_mm"`
	// HomeLow and Reverse list joints by their pins' letters.
	HomeLow string     `yaml:"home_low"`
	Reverse string     `yaml:"reverse"`
	Z       ZAxis      `yaml:"z"`
	Rotary  Rotary     `yaml:"rotary"`
	Delta   DeltaLinks `yaml:"delta"`
	SCARA   SCARALinks `yaml:"scara"`
}

// ZAxis is the rail that carries a Z stylus.
type ZAxis struct {
	TravelMM   float64 `yaml:"travel_mm"`
	SpeedMMS   float64 `yaml:"speed_mm_s"`
	AccelMMS2  float64 `yaml:"accel_mm_s2"`
	StepsPerMM float64 `yaml:"steps_per_mm"`
}

// Rotary is each turning joint of a delta or a SCARA.
type Rotary struct {
	MarginDeg   float64 `yaml:"margin_deg"`
	SpeedDegS   float64 `yaml:"speed_deg_s"`
	AccelDegS2  float64 `yaml:"accel_deg_s2"`
	StepsPerDeg float64 `yaml:"steps_per_deg"`
}

// DeltaLinks are as in kinematics.DeltaLinks.
type DeltaLinks struct {
	BaseMM     float64 `yaml:"base_mm"`
	EffectorMM float64 `yaml:"effector_mm"`
	ArmMM      float64 `yaml:"arm_mm"`
	RodMM      float64 `yaml:"rod_mm"`
	ShoulderMM float64 `yaml:"shoulder_mm"`
	RangeDeg   Pair    `yaml:"range_deg"`
}

// SCARALinks are as in kinematics.SCARALinks.
type SCARALinks struct {
	ShoulderMM  space.ArmMM `yaml:"shoulder_mm"`
	UpperMM     float64     `yaml:"upper_mm"`
	ForeMM      float64     `yaml:"fore_mm"`
	ShoulderDeg Pair        `yaml:"shoulder_deg"`
	ElbowDeg    Pair        `yaml:"elbow_deg"`
}

func defaultMachine() Machine {
	return Machine{
		Kind: Cartesian, Homing: Switches, TravelMM: space.ArmMM{X: 220, Y: 140}, MarginMM: 1,
		SpeedMMS: 300, AccelMMS2: 5000, StepsPerMM: 80,
		Z:      ZAxis{TravelMM: 20, SpeedMMS: 300, AccelMMS2: 5000, StepsPerMM: 80},
		Rotary: Rotary{MarginDeg: 1, SpeedDegS: 300, AccelDegS2: 5000, StepsPerDeg: 80},
		Delta:  DeltaLinks{BaseMM: 110, EffectorMM: 10, ArmMM: 100, RodMM: 290, ShoulderMM: 240, RangeDeg: Pair{-75, 45}},
		SCARA: SCARALinks{
			ShoulderMM: space.ArmMM{X: 110, Y: 240}, UpperMM: 150, ForeMM: 150, ShoulderDeg: Pair{-95, 25}, ElbowDeg: Pair{-150, -45},
		},
	}
}

// Middle is the middle of the box that the stylus works in.
func (m Machine) Middle() space.ArmMM { return space.Between(space.ArmMM{}, m.TravelMM, 0.5) }

// Arm is the machine with its stylus.
func (c Config) Arm() *kinematics.Arm { return c.Machine.Arm(c.Stylus) }

// Arm is the machine's geometry. It has a third joint on a delta, and for a Z stylus.
func (m Machine) Arm(s Stylus) *kinematics.Arm {
	spec := kinematics.Spec{
		Least:  space.ArmMM{X: m.MarginMM, Y: m.MarginMM},
		Most:   space.ArmMM{X: m.TravelMM.X - m.MarginMM, Y: m.TravelMM.Y - m.MarginMM},
		Joints: m.joints(s),
	}
	if len(spec.Joints) == len(pinLetters) {
		spec.RideMM = s.GlassMM + s.HoverMM
	}
	switch m.Kind {
	case CoreXY:
		return kinematics.CoreXY(spec)
	case Delta:
		d := m.Delta
		return kinematics.Delta(spec, kinematics.DeltaLinks{BaseMM: d.BaseMM, EffectorMM: d.EffectorMM, ArmMM: d.ArmMM, RodMM: d.RodMM, ShoulderMM: d.ShoulderMM})
	case SCARA:
		return kinematics.SCARA(spec, kinematics.SCARALinks{Shoulder: m.SCARA.ShoulderMM, UpperMM: m.SCARA.UpperMM, ForeMM: m.SCARA.ForeMM})
	default:
		return kinematics.Cartesian(spec)
	}
}

func (m Machine) joints(s Stylus) []kinematics.Joint {
	rail := func(travelMM float64) kinematics.Joint {
		return kinematics.Joint{Most: travelMM, PullOff: m.MarginMM, Speed: m.SpeedMMS, Accel: m.AccelMMS2, StepsPerUnit: m.StepsPerMM}
	}
	turning := func(degrees Pair) kinematics.Joint {
		r := m.Rotary
		return kinematics.Joint{Least: degrees[0], Most: degrees[1], PullOff: r.MarginDeg, Speed: r.SpeedDegS, Accel: r.AccelDegS2, StepsPerUnit: r.StepsPerDeg}
	}
	var joints []kinematics.Joint
	switch m.Kind {
	case Delta:
		arm := turning(m.Delta.RangeDeg)
		joints = append(joints, arm, arm, arm)
	case SCARA:
		joints = append(joints, turning(m.SCARA.ShoulderDeg), turning(m.SCARA.ElbowDeg))
	default:
		joints = append(joints, rail(m.TravelMM.X), rail(m.TravelMM.Y))
	}
	if s.Kind == ZStylus && m.Kind != Delta {
		// A board has one pull-off for all its joints.
		joints = append(joints, kinematics.Joint{Most: m.Z.TravelMM, PullOff: joints[0].PullOff, Speed: m.Z.SpeedMMS, Accel: m.Z.AccelMMS2, StepsPerUnit: m.Z.StepsPerMM})
	}
	for i := range joints {
		letter := pinLetters[i : i+1]
		joints[i].HomesLow, joints[i].Reversed = strings.Contains(m.HomeLow, letter), strings.Contains(m.Reverse, letter)
	}
	return joints
}
