package native

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
)

const (
	baud = 115200
	// mostStepsPerS leaves two of a millisecond's beats for rounding.
	mostStepsPerS = (beats - 2) * 1000
	// coolingMS is the time constant of the board's model of the coil.
	coolingMS = 1 << 15

	// The stylus is to be clear this soon after the host's last word, but the
	// board must also sit out a stall of 100 ms between two pings.
	clearWithin               = 235 * time.Millisecond
	leastSilence, mostSilence = 130 * time.Millisecond, 200 * time.Millisecond
)

func checkConfig(o Options) error {
	if err := configs.ValidateDriver(o.Board, o.Machine, o.Stylus); err != nil {
		return err
	}
	if o.Board.Baud != baud {
		return fmt.Errorf("board.baud: the firmware does not talk at %d; use %d", o.Board.Baud, baud)
	}
	for i, j := range o.Machine.Arm(o.Stylus).Joints {
		if rate := j.Speed * j.StepsPerUnit; rate > mostStepsPerS {
			return fmt.Errorf("machine: the %c motor would need %.0f steps a second, and the board makes %d; lower its speed to %.0f, or use fewer microsteps",
				"XYZ"[i], rate, mostStepsPerS, math.Floor(mostStepsPerS/j.StepsPerUnit))
		}
	}
	return nil
}

func (p planner) settings() settings {
	level := func(power int) uint8 { return uint8((power*math.MaxUint8 + configs.FullPower - 1) / configs.FullPower) }
	width := func(us int) uint8 { return uint8((us*beats + 500) / 1000) }
	stylus := p.Stylus
	s := settings{
		Stylus:       map[string]uint8{configs.ZStylus: stylusJoints, configs.Solenoid: stylusSolenoid, configs.Servo: stylusServo}[stylus.Kind],
		Sensor:       stylus.Sensor,
		StrikeLevel:  level(stylus.Power),
		HoldLevel:    level(cmp.Or(stylus.HoldPower, stylus.Power)),
		ServoUpBeats: width(stylus.ServoUpUS), ServoDownBeats: width(stylus.ServoDownUS),
		StrikeMS: wholeMS(max(stylus.StrikeMS.Duration(), p.press)),
		// A descent takes longer in some places than in the middle, where press was reckoned.
		MaxHoldMS:  wholeMS(stylus.MaxHoldMS.Duration() + 2*p.press + 2*firmware.DragRest),
		SilenceMS:  wholeMS(max(leastSilence, min(mostSilence, clearWithin-p.lift))),
		HeatBudget: uint32(stylus.DutyPercent) * (math.MaxUint8 * math.MaxUint8 * coolingMS / 100),
		Accel:      [joints]int32{wholeStep, wholeStep, wholeStep},
	}
	for i, j := range p.Joints {
		s.Accel[i] = int32(math.Ceil(min(j.Accel*j.StepsPerUnit/1e6, beats) * wholeStep))
	}
	return s
}

// wholeMS rounds up, and saturates.
func wholeMS(d time.Duration) uint16 {
	return uint16(min(math.MaxUint16, max(0, (d+time.Millisecond-1)/time.Millisecond)))
}

// limits places the joints at a pose, within soft limits that hold it and their whole ranges.
func (p planner) limits(pose kinematics.Joints) place {
	const rounding = 2
	spans := func(pose kinematics.Joints) [ranges]int32 {
		at := p.steps(pose)
		return [ranges]int32{at[0], at[1], at[2], at[0] + at[1], at[0] - at[1]}
	}
	limits := place{At: p.steps(pose), Least: spans(pose), Most: spans(pose)}
	for corner := range 1 << len(p.Joints) {
		var ends kinematics.Joints
		for i, j := range p.Joints {
			if ends[i] = min(j.Least, pose[i]); corner>>i&1 == 1 {
				ends[i] = max(j.Most, pose[i])
			}
		}
		for i, span := range spans(ends) {
			limits.Least[i], limits.Most[i] = min(limits.Least[i], span-rounding), max(limits.Most[i], span+rounding)
		}
	}
	return limits
}
