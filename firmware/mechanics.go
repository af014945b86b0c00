package firmware

import (
	"cmp"
	"fmt"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Android's rules, which every driver keeps.
const (
	// Two taps are a double tap when the gap between them is within these.
	LeastGap = 40 * time.Millisecond
	MostGap  = 300 * time.Millisecond
	// DragRest is how long a drag stands still on the glass before it lifts.
	DragRest = 50 * time.Millisecond
)

// mostBelowMM is how far under the config's glass a tuned one may lie. A delta's
// joints would follow a wrong plane through the phone.
const mostBelowMM = 5

// Mechanics is a machine and its stylus as every driver plans for them.
type Mechanics struct {
	*kinematics.Arm
	Stylus configs.Stylus
	Glass  kinematics.Plane
	// Press and Lift are a solenoid's or servo's times. A Z stylus has none, as
	// its times are those of its moves.
	Press, Lift time.Duration
	// Margin is the part of Lift by which the tip is expected to be clear early.
	Margin time.Duration
	// floor is the lowest that a measured glass is believed to be.
	floor kinematics.Plane
}

// NewMechanics lays what was measured over the config.
func NewMechanics(machine configs.Machine, stylus configs.Stylus, tuning kinematics.Tuning) Mechanics {
	m := Mechanics{Arm: machine.Arm(stylus), Stylus: stylus, Glass: stylus.Glass(machine)}
	m.floor = m.Glass
	m.floor.HeightMM -= mostBelowMM
	if tuning.Glass != nil {
		m.Glass = *tuning.Glass
	}
	if !m.PressesByZ() {
		m.Press, m.Lift = cmp.Or(max(tuning.Press, 0), stylus.PressMS.Duration()), cmp.Or(max(tuning.Lift, 0), stylus.LiftMS.Duration())
		if tuning.Clears > 0 {
			m.Margin = max(m.Lift-tuning.Clears, 0)
		}
	}
	return m
}

// PressesByZ reports whether the joints lower the tip, and no output does.
func (m Mechanics) PressesByZ() bool { return m.Stylus.Kind == configs.ZStylus }

// Hover is the tip as it travels over p.
func (m Mechanics) Hover(p space.ArmMM) kinematics.Tip { return m.tip(p, m.Stylus.HoverMM) }

// Pressed is the tip as it presses at p. Only a Z stylus's differs from Hover.
func (m Mechanics) Pressed(p space.ArmMM) kinematics.Tip {
	if m.PressesByZ() {
		return m.tip(p, -m.Stylus.OvertravelMM)
	}
	return m.Hover(p)
}

func (m Mechanics) hasHeight() bool { return len(m.Joints) == len(kinematics.Joints{}) }

func (m Mechanics) tip(p space.ArmMM, aboveMM float64) kinematics.Tip {
	if !m.hasHeight() {
		return kinematics.Tip{At: p}
	}
	return m.Glass.Above(p, aboveMM)
}

// Approach plans the travel from a pose to hover over p.
func (m Mechanics) Approach(from kinematics.Joints, p space.ArmMM) (kinematics.Trajectory, error) {
	to, inRange := m.Inverse(m.Hover(p))
	if !inRange || !m.believes(p) || !m.Reaches(p) {
		return kinematics.Trajectory{}, ErrUnreachable
	}
	return reachable(m.Travel(from, to))
}

// AfterHoming lists the places to travel to from the pose at which homing ends.
// A delta comes straight down before it leaves the middle.
func (m Mechanics) AfterHoming(home kinematics.Joints) []space.ArmMM {
	below, park := m.Forward(home).At, m.Park(home)
	if below != park && m.Reaches(below) {
		return []space.ArmMM{below, park}
	}
	return []space.ArmMM{park}
}

// Declared is the pose of a head that was found at p, which a hand may have
// pushed a little beyond the reach.
func (m Mechanics) Declared(p space.ArmMM) (kinematics.Joints, error) {
	const beyondMM = 15
	nearest := space.ArmMM{X: max(m.Least.X, min(m.Most.X, p.X)), Y: max(m.Least.Y, min(m.Most.Y, p.Y))}
	if near := space.Distance(p, nearest) <= beyondMM; !near {
		return kinematics.Joints{}, ErrUnreachable
	}
	pose, _ := m.Inverse(m.Hover(p))
	return pose, nil
}

// Swipe plans a stroke's way across the glass, as kinematics.Arm.Line does.
func (m Mechanics) Swipe(s Stroke, takes time.Duration, atSpeed bool) (kinematics.Trajectory, error) {
	return reachable(m.Line(m.Pressed(s.At), m.Pressed(*s.To), takes, atSpeed))
}

func reachable(t kinematics.Trajectory, ok bool) (kinematics.Trajectory, error) {
	if !ok {
		return t, ErrUnreachable
	}
	return t, nil
}

// Abilities adds the limits of the mechanics to what a board says of itself.
func (m Mechanics) Abilities(doubleTap, fling bool) Abilities {
	from, to := space.Between(m.Least, m.Most, 0.25), space.Between(m.Least, m.Most, 0.75)
	from.Y = (from.Y + to.Y) / 2
	to.Y = from.Y
	swipe, _ := m.Swipe(Stroke{At: from, To: &to}, 0, false) // with no such line, the speed is 0
	return Abilities{
		DoubleTap: doubleTap, Fling: fling,
		LongestHold: m.Stylus.MaxHoldMS.Duration(), FastestSwipeMMS: swipe.TopSpeed() * space.Distance(from, to),
	}
}

// Admit refuses what no board can do with these mechanics. The stroke that it
// returns has one or two presses, at least the stylus's hold, and no To for a
// swipe that would not move.
func (m Mechanics) Admit(s Stroke) (Stroke, error) {
	const leastSwipeMM = 0.05
	longest := m.Stylus.MaxHoldMS.Duration()
	switch {
	case !m.presses(s.At) || s.To != nil && !m.presses(*s.To):
		return s, ErrUnreachable
	case s.Presses < 0 || s.Presses > 2 || s.Presses == 2 && s.To != nil:
		return s, fmt.Errorf("%w: it takes one press, or two in one place", ErrUnsupported)
	case s.Hold > longest:
		return s, m.TooLong()
	}
	if s.To != nil && space.Distance(s.At, *s.To) < leastSwipeMM {
		s.To = nil
	}
	s.Presses, s.Hold = max(s.Presses, 1), max(s.Hold, m.Stylus.HoldMS.Duration())
	return s, nil
}

// TooLong is the refusal of a contact beyond stylus.max_hold_ms.
func (m Mechanics) TooLong() error {
	return fmt.Errorf("%w: the stylus may stay down for at most %v; ask for a shorter contact", ErrUnsupported, m.Stylus.MaxHoldMS.Duration())
}

func (m Mechanics) presses(p space.ArmMM) bool {
	_, hovers := m.Inverse(m.Hover(p))
	_, presses := m.Inverse(m.Pressed(p))
	return m.Reaches(p) && m.believes(p) && hovers && presses
}

func (m Mechanics) believes(p space.ArmMM) bool {
	return !m.hasHeight() || m.Glass.Above(p, 0).HeightMM >= m.floor.Above(p, 0).HeightMM
}
