package grbl

import (
	"fmt"
	"strings"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// tick is GRBL's dwell step. It answers a query only between two ticks.
	tick = 50 * time.Millisecond
	// releaseLine zeroes S too, since one damaged bit turns M5 into M4.
	releaseLine = "M5S0"
)

// script is a whole stroke from press to release.
type script struct {
	steps []step
	// to is where the head comes to rest, at the pose end. A fling runs on beyond its target.
	from, to space.ArmMM
	end      kinematics.Joints
	// contact is the least time on the glass of each press, and lingers how much
	// longer the tip may take to leave.
	contact, lingers time.Duration
	// moving is the time of the queued moves that no line has waited for yet.
	moving time.Duration
	// liftsEarly is true of a fling that is released while it still has way to make.
	liftsEarly bool
	// spareGap is how late a second press may be, and still make a double tap.
	spareGap time.Duration
}

// planner turns strokes into G-code for one board. It does no I/O.
type planner struct {
	firmware.Mechanics
	origin kinematics.Joints
	laser  bool
	// feedsMotors is true of stock GRBL, which measures a CoreXY's feed along the
	// motors. The others measure it along the glass.
	feedsMotors bool
}

// plan refuses what the stylus can't do, before anything moves.
func (p planner) plan(s firmware.Stroke) (script, error) {
	s, err := p.Admit(s)
	if err != nil {
		return script{}, err
	}
	sc := script{from: s.At, to: s.At, lingers: p.Lift}
	plunge, _ := p.Travel(p.pose(p.Hover(s.At)), p.pose(p.Pressed(s.At))) // Admit has tried both ends
	p.press(&sc, plunge)
	if s.To == nil {
		p.hold(&sc, s.Hold)
	} else if err := p.swipe(&sc, s); err != nil {
		return sc, err
	}
	p.release(&sc, plunge)
	if sc.contact > p.Stylus.MaxHoldMS.Duration()+2*tick {
		return sc, p.TooLong()
	}
	if s.Presses == 2 {
		return sc, p.pressAgain(&sc, plunge, s.Gap)
	}
	return sc, nil
}

// airborne is how long a Z stylus is off the glass in its plunge, and in its rise.
func (p planner) airborne(plunge kinematics.Trajectory) time.Duration {
	return plunge.When(p.Stylus.HoverMM / (p.Stylus.HoverMM + p.Stylus.OvertravelMM))
}

// press sends the stylus down and waits until it has landed. The empty line
// puts an ok after the sensor's first reading, which orders that reading before
// whatever follows.
func (p planner) press(sc *script, plunge kinematics.Trajectory) {
	const bounce = 10 * time.Millisecond
	down := step{line: fmt.Sprintf("M3S%d", p.Stylus.Power)}
	if p.PressesByZ() {
		down = p.rapid(plunge.End())
	} else if p.laser {
		down.line = "G1" + down.line
	}
	down.presses = true
	landing := dwell(p.Press + bounce)
	landing.sampled = true
	// A Z stylus is on the glass for the end of its plunge and the start of its rise.
	sc.contact = landing.takes - p.Press + 2*(plunge.Duration()-p.airborne(plunge))
	sc.steps, sc.moving = append(sc.steps, down), plunge.Duration()
	sc.wait(landing)
	sc.steps = append(sc.steps, step{})
}

func (p planner) hold(sc *script, hold time.Duration) {
	proof := dwell(tick)
	proof.sampled = true
	sc.stay(proof)
	if hold > sc.contact {
		p.ease(sc)
		sc.stay(dwell(hold - sc.contact))
	}
}

// ease drops a solenoid to its holding current.
func (p planner) ease(sc *script) {
	if p.Stylus.Kind == configs.Solenoid && p.Stylus.HoldPower > 0 {
		sc.steps = append(sc.steps, step{line: fmt.Sprintf("S%d", p.Stylus.HoldPower)})
	}
}

// release is said twice, in case one is damaged. The empty line keeps a lost
// newline from spoiling both, and clears an error, which sticks on grblHAL.
func (p planner) release(sc *script, plunge kinematics.Trajectory) {
	sc.end = p.pose(p.Hover(sc.to))
	if !p.PressesByZ() {
		sc.wait(step{line: releaseLine, releases: true})
		sc.steps = append(sc.steps, step{}, step{line: releaseLine})
		return
	}
	up := p.rapid(sc.end)
	up.slack = sc.moving
	first := up
	first.releases = true
	sc.steps = append(sc.steps, first, step{}, up)
	sc.moving += plunge.Duration()
	sc.wait(step{line: arriveLine})
}

// pressAgain keeps the gap in range wherever in its lift the tip leaves the glass.
func (p planner) pressAgain(sc *script, plunge kinematics.Trajectory, gap time.Duration) error {
	// travels is the part of the gap that is spent before and after the dwell, at most.
	travels := p.Press + 2*p.airborne(plunge)
	longest := (firmware.MostGap - travels).Truncate(tick)
	off := dwell(max(min(gap-travels+p.Lift, longest), firmware.LeastGap-travels+p.Lift, p.Lift+time.Millisecond))
	if off.takes > longest {
		return fmt.Errorf("%w: the stylus is too slow for a double tap; fit a faster one, or correct its times in the config", firmware.ErrUnsupported)
	}
	off.sampled = true
	again, due := len(sc.steps)+1, sc.takes()+off.takes
	sc.steps = append(append(sc.steps, off), sc.steps...)
	sc.steps[again].due, sc.spareGap = due, firmware.MostGap-travels-off.takes
	return nil
}

// wait adds a line that the board starts only when its moves have ended.
func (sc *script) wait(s step) {
	s.takes += sc.moving
	sc.steps, sc.moving = append(sc.steps, s), 0
}

// stay is a dwell on the glass.
func (sc *script) stay(d step) {
	sc.contact += d.takes
	sc.wait(d)
}

// dwell lasts the whole ticks that cover d. It asks for a millisecond less, so
// that the board's rounding can't add a tick.
func dwell(d time.Duration) step {
	takes := (d + tick - 1).Truncate(tick)
	seconds := fmt.Sprintf("%.3f", (takes - time.Millisecond).Seconds())
	// The proof allows for a fast clock, and for FluidNC, which rounds down.
	proven := takes - takes/50 - 4*time.Millisecond
	return step{line: "G4P" + strings.TrimPrefix(seconds, "0"), takes: takes, proven: proven}
}

func (sc script) takes() (total time.Duration) {
	for _, s := range sc.steps {
		total += s.takes
	}
	return total
}

// pose is for a tip that is known to be in range.
func (p planner) pose(tip kinematics.Tip) kinematics.Joints {
	pose, _ := p.Inverse(tip)
	return pose
}

func (p planner) rapid(to kinematics.Joints) step { return step{line: "G53G0" + p.axisWords(to)} }

// axisWords always has three decimals, so a lost decimal point throws the
// target beyond the soft limits.
func (p planner) axisWords(pose kinematics.Joints) string {
	var words strings.Builder
	for axis := range p.Joints {
		fmt.Fprintf(&words, "%c%.3f", "XYZ"[axis], pose[axis]+p.origin[axis])
	}
	return words.String()
}
