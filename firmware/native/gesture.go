package native

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// A stylus that may take longer to lift could leave the glass a centimetre from where a fling should end.
	slowestFlingLift = 40 * time.Millisecond
	// gapMargin keeps a double tap's gap inside Android's limits.
	gapMargin = 5 * time.Millisecond
)

// gesture is a stroke from the moment that its stylus is sent down.
type gesture struct {
	motion
	timing timing
	// contact is how long each press is meant to be on the glass.
	contact time.Duration
}

func (p planner) flings() bool { return p.PressesByZ() || p.lift <= slowestFlingLift }

func (p planner) doubleTaps() bool { return p.lift+firmware.LeastGap+p.press <= firmware.MostGap }

// gap is the time between the presses for which the stylus is off. Its stated
// times are upper bounds, and the gap on the glass is in range for any true ones.
func (p planner) gap(asked time.Duration) time.Duration {
	return min(p.lift+max(firmware.LeastGap+gapMargin, asked-p.press), firmware.MostGap-gapMargin-p.press)
}

// gesture plans an admitted stroke, for a head that hovers over its start.
func (p planner) gesture(s firmware.Stroke, from steps, lead time.Duration) (g gesture, err error) {
	if s.Presses == 2 && !p.doubleTaps() {
		return g, fmt.Errorf("%w: its stylus is too slow for a double tap", firmware.ErrUnsupported)
	}
	g.end, g.contact = from, s.Hold
	g.timing = timing{LeadMS: uint8(wholeMS(lead)), Presses: uint8(s.Presses), GapMS: wholeMS(p.gap(s.Gap))}
	if p.PressesByZ() {
		err = p.byJoints(&g, s)
	} else {
		err = p.byOutput(&g, s, lead)
	}
	if err != nil {
		return g, err
	}
	t := g.timing
	if g.contact > p.Stylus.MaxHoldMS.Duration()+firmware.DragRest+time.Millisecond || s.Presses*int(t.OnMS)+int(t.GapMS)+int(t.LiftMS) > longestTouchMS {
		return g, p.TooLong()
	}
	return g, g.check()
}

// moving is the part of a swipe's time that is not a drag's rest at its end.
func moving(s firmware.Stroke) time.Duration {
	if s.Flings() {
		return s.Hold
	}
	return s.Hold - firmware.DragRest
}

// byOutput presses with a solenoid or a servo.
func (p planner) byOutput(g *gesture, s firmware.Stroke, lead time.Duration) error {
	on := p.press + s.Hold
	if s.To != nil {
		fling := s.Flings() && p.flings()
		line, err := p.Swipe(s, moving(s), fling)
		if err != nil {
			return err
		}
		g.rest(p.press - lead)
		g.follow(p, line.Duration(), line.At)
		g.contact = line.Passes() + firmware.DragRest
		if on = p.press + g.contact; fling {
			g.contact = line.Passes()
			on = p.press + max(g.contact-p.lift+p.Margin, time.Millisecond)
		}
	}
	// The board works ahead of its pins by a little more than its report takes to arrive.
	g.timing.OnMS, g.timing.LiftMS = wholeMS(on), wholeMS(p.lift+time.Millisecond)
	return nil
}

// rise takes a Z stylus from pressing at a point to hovering over it.
func (p planner) rise(at space.ArmMM) kinematics.Trajectory {
	pressed, _ := p.Inverse(p.Pressed(at))
	hover, _ := p.Inverse(p.Hover(at))
	t, _ := p.Travel(pressed, hover) // Admit refuses a point that has no such move
	return t
}

// byJoints presses with the machine's own height.
func (p planner) byJoints(g *gesture, s firmware.Stroke) error {
	rise := p.rise(s.At)
	descend := func() {
		g.follow(p, rise.Duration(), func(elapsed time.Duration) kinematics.Joints { return rise.At(rise.Duration() - elapsed) })
	}
	hover := g.end
	descend()
	if err := p.planRetreat(&g.timing, g.end, hover); err != nil {
		return err
	}
	if s.To != nil {
		return p.swipeByJoints(g, s)
	}
	g.rest(s.Hold)
	g.timing.OnMS, g.timing.LiftMS = uint16(g.ms), wholeMS(rise.Duration())
	g.follow(p, rise.Duration(), rise.At)
	if s.Presses == 2 {
		g.timing.GapMS = max(g.timing.GapMS, g.timing.LiftMS)
		g.rest(time.Duration(g.timing.GapMS-g.timing.LiftMS) * time.Millisecond)
		descend()
		g.rest(s.Hold)
		g.follow(p, rise.Duration(), rise.At)
	}
	return nil
}

func (p planner) swipeByJoints(g *gesture, s firmware.Stroke) error {
	along, up := p, p
	if s.Flings() && p.sharesMotors {
		along, up = p.derated(0.8, 0.6), p.derated(0.2, 0.4)
	}
	line, err := along.Swipe(s, moving(s), s.Flings())
	if err != nil {
		return err
	}
	rise := up.rise(*s.To)
	g.contact = line.Passes() + firmware.DragRest
	liftsAt := g.contact
	if s.Flings() {
		// The rise is laid over the line, so that the tip leaves the glass as it passes the end.
		atGlass := p.Stylus.OvertravelMM / (p.Stylus.OvertravelMM + p.Stylus.HoverMM)
		clears := sort.Search(int(wholeMS(rise.Duration())), func(ms int) bool { return rise.Share(time.Duration(ms)*time.Millisecond) >= atGlass })
		g.contact = line.Passes()
		liftsAt = max(0, g.contact-time.Duration(clears)*time.Millisecond)
	}
	g.timing.OnMS, g.timing.LiftMS = wholeMS(time.Duration(g.ms)*time.Millisecond+liftsAt), wholeMS(rise.Duration())
	pressed := rise.At(0)
	g.follow(p, max(line.Duration(), liftsAt+rise.Duration()), func(elapsed time.Duration) kinematics.Joints {
		pose := line.At(elapsed)
		for i, risen := range rise.At(elapsed - liftsAt) {
			pose[i] += risen - pressed[i]
		}
		return pose
	})
	return nil
}

// derated plans with shares of each motor's speed and acceleration.
func (p planner) derated(speed, accel float64) planner {
	arm := *p.Arm
	arm.Joints = slices.Clone(arm.Joints)
	for i := range arm.Joints {
		arm.Joints[i].Speed *= speed
		arm.Joints[i].Accel *= accel
	}
	p.Arm = &arm
	return p
}

// planRetreat gives the board its own way up, for when the stroke is cut short.
func (p planner) planRetreat(t *timing, pressed, hover steps) error {
	for i, j := range p.Joints {
		half := (hover[i] - pressed[i]) / 2
		units := 2 * math.Abs(float64(half)) / j.StepsPerUnit
		ms := math.Ceil(1000 * max(math.Sqrt(units/j.Accel), units/j.Speed))
		if ms > longestCurveMS || int32(int16(half)) != half {
			return fmt.Errorf("%w: its tip rises too far or too slowly; lower stylus.hover_mm", firmware.ErrUnsupported)
		}
		t.RetreatHalfMS, t.RetreatHalfSteps[i] = max(t.RetreatHalfMS, uint16(ms)), int16(half)
	}
	return nil
}
