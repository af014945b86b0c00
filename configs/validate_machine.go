package configs

import (
	"fmt"
	"strings"
)

// mechanics checks a machine, its stylus, and that the two can work together.
func mechanics(m Machine, s Stylus) (ps problems) {
	ps.machine(m)
	ps.links(m)
	ps.stylus(s)
	if len(ps) == 0 {
		ps.fit(m, s)
	}
	return ps
}

func (ps *problems) machine(m Machine) {
	ps.oneOf("machine.kind", m.Kind, Machines()...)
	ps.oneOf("machine.homing", m.Homing, Switches, NoHoming)
	within(ps, "machine.travel_mm", m.TravelMM.X, 30, 2000)
	within(ps, "machine.travel_mm", m.TravelMM.Y, 30, 2000)
	within(ps, "machine.margin_mm", m.MarginMM, 0.5, 10)
	within(ps, "machine.z.travel_mm", m.Z.TravelMM, 5, 500)
	within(ps, "machine.rotary.margin_deg", m.Rotary.MarginDeg, 0.2, 10)
	ps.motor("machine.", "mm", m.SpeedMMS, m.AccelMMS2, m.StepsPerMM)
	ps.motor("machine.z.", "mm", m.Z.SpeedMMS, m.Z.AccelMMS2, m.Z.StepsPerMM)
	ps.motor("machine.rotary.", "deg", m.Rotary.SpeedDegS, m.Rotary.AccelDegS2, m.Rotary.StepsPerDeg)
	ps.pins("machine.reverse", m.Reverse, pinLetters)
	// A joint that lifts the tip must home away from the glass.
	if m.Kind == Delta && m.HomeLow != "" {
		ps.add("machine.home_low", "would home a delta into the glass", "put its switches at the top, and leave this empty")
	} else {
		ps.pins("machine.home_low", m.HomeLow, pinLetters[:2])
	}
}

func (ps *problems) motor(section, unit string, speed, accel, steps float64) {
	within(ps, section+"speed_"+unit+"_s", speed, 5, 2000)
	within(ps, section+"accel_"+unit+"_s2", accel, 10, 50_000)
	within(ps, section+"steps_per_"+unit, steps, 5, 6400)
}

func (ps *problems) pins(path, letters, known string) {
	if strings.Trim(letters, known) != "" {
		ps.add(path, fmt.Sprintf("%q is not a list of pins", letters), fmt.Sprintf("use letters from %q", known))
	}
}

func (ps *problems) links(m Machine) {
	within(ps, "machine.delta.base_mm", m.Delta.BaseMM, 5, 1000)
	within(ps, "machine.delta.effector_mm", m.Delta.EffectorMM, 0, m.Delta.BaseMM)
	within(ps, "machine.delta.arm_mm", m.Delta.ArmMM, 10, 1000)
	within(ps, "machine.delta.rod_mm", m.Delta.RodMM, 10, 2000)
	within(ps, "machine.delta.shoulder_mm", m.Delta.ShoulderMM, 10, 3000)
	within(ps, "machine.scara.upper_mm", m.SCARA.UpperMM, 10, 1000)
	within(ps, "machine.scara.fore_mm", m.SCARA.ForeMM, 10, 1000)
	ps.degrees("machine.delta.range_deg", m.Delta.RangeDeg, 90)
	ps.degrees("machine.scara.shoulder_deg", m.SCARA.ShoulderDeg, 360)
	ps.degrees("machine.scara.elbow_deg", m.SCARA.ElbowDeg, 175)
	if elbow := m.SCARA.ElbowDeg; elbow[0] < 5 && elbow[1] > -5 {
		ps.add("machine.scara.elbow_deg", "comes within 5° of straight, where the arm can't steer", "keep both ends on one side, such as [-150, -45]")
	}
}

func (ps *problems) degrees(path string, ends Pair, most float64) {
	within(ps, path, ends[0], -most, most)
	within(ps, path, ends[1], -most, most)
	if span := ends[1] - ends[0]; span < 25 || span > 360 {
		ps.add(path, "is not a usable range", "write [least, most], 25 to 360 apart")
	}
}

func (ps *problems) stylus(s Stylus) {
	const leastHold = 30
	ps.oneOf("stylus.kind", s.Kind, Styluses()...)
	within(ps, "stylus.press_ms", s.PressMS, 1, 1000)
	within(ps, "stylus.lift_ms", s.LiftMS, 1, 1000)
	if s.HoldMS < leastHold {
		ps.add("stylus.hold_ms", fmt.Sprintf("%d is shorter than a touch screen can feel", s.HoldMS), fmt.Sprintf("use %d or more", leastHold))
	} else {
		// Longer holds come close to a long press.
		within(ps, "stylus.hold_ms", s.HoldMS, leastHold, 250)
	}
	within(ps, "stylus.max_hold_ms", s.MaxHoldMS, 500, 30_000)
	within(ps, "stylus.power", s.Power, 1, FullPower)
	within(ps, "stylus.hold_power", s.HoldPower, 0, FullPower)
	within(ps, "stylus.strike_ms", s.StrikeMS, 5, 1000)
	within(ps, "stylus.duty_percent", s.DutyPercent, 5, 100)
	within(ps, "stylus.servo_up_us", s.ServoUpUS, 500, 2500)
	within(ps, "stylus.servo_down_us", s.ServoDownUS, 500, 2500)
	if s.ServoUpUS == s.ServoDownUS {
		ps.add("stylus.servo_down_us", "is the same as stylus.servo_up_us", "give the width at which the tip presses")
	}
	within(ps, "stylus.glass_mm", s.GlassMM, 0, 500)
	within(ps, "stylus.glass_slope", s.GlassSlope[0], -0.05, 0.05)
	within(ps, "stylus.glass_slope", s.GlassSlope[1], -0.05, 0.05)
	within(ps, "stylus.hover_mm", s.HoverMM, 1, 20)
	within(ps, "stylus.overtravel_mm", s.OvertravelMM, 0.1, 3)
}

// fit needs values that are each in range.
func (ps *problems) fit(m Machine, s Stylus) {
	arm := m.Arm(s)
	if m.Homing == NoHoming && (m.Kind == SCARA || len(arm.Joints) == len(pinLetters)) {
		ps.add("machine.homing", "can be none only on a cartesian or corexy machine with no Z axis, as a camera can't tell angles or heights", "fit homing switches")
	}
	_, presses := arm.Inverse(s.Glass(m).Above(m.Middle(), -s.OvertravelMM))
	switch {
	case m.Kind == Delta && !(arm.Forward(arm.Home()).HeightMM > arm.RideMM):
		ps.add("machine.delta", "does not home above the glass", "measure the links, range_deg and stylus.glass_mm again")
	case arm.Reaches(m.Middle()) && presses && arm.Reaches(arm.Park(arm.Home())):
	case m.Kind == Delta || m.Kind == SCARA:
		ps.add("machine."+m.Kind, "does not reach both the middle of machine.travel_mm and its parking place at the edge",
			"measure the links, ranges and stylus.glass_mm again, or shrink machine.travel_mm")
	default:
		ps.add("stylus.glass_mm", "is out of the Z axis's reach", "leave room in machine.z.travel_mm for hover_mm, overtravel_mm and the margins")
	}
}
