package invariants

import (
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// leastHoldShare of a long press's duration must reach the glass.
const leastHoldShare = 0.9

func held(t phone.Touch) time.Duration {
	return time.Duration(t.DurationMs * float64(time.Millisecond))
}

// missMM is how far from a claim's first point a touch began.
func missMM(c *claim, t phone.Touch) float64 {
	return phone.DistanceMM(t.Start(), space.ScreenPx(c.action.Points()[0]))
}

func (m matcher) aimed(c *claim, t phone.Touch) bool {
	return missMM(c, t) <= m.toleranceMM || c.astray && !c.mustTouch()
}

func (c *claim) deadBy(t phone.Touch) bool { return c.dead && t.At.After(c.deadline) }

// fits reports whether the touches could be all that a claim did.
func (m matcher) fits(c *claim, touches []phone.Touch) bool {
	first := touches[0]
	if c.deadBy(first) || len(touches) > 1 && c.action.Type != action.DoubleTap {
		return false
	}
	for _, t := range touches {
		if t.At.After(c.until) || !m.aimed(c, t) || t.Moved() && !c.mayDrag() {
			return false
		}
	}
	// An action that was cut short may have become any lesser gesture.
	return !c.mustTouch() || m.complete(c.action, touches)
}

// complete reports whether well-aimed touches make the whole of an action.
func (m matcher) complete(a action.Action, touches []phone.Touch) bool {
	first := touches[0]
	switch a.Type {
	case action.DoubleTap:
		return len(touches) == 2 && first.Brief() && touches[1].Brief() && touches[1].Doubles(first)
	case action.LongPress:
		recognised := first.Gesture == phone.LongPress || a.Duration() < phone.LongPressAfter
		return recognised && float64(held(first)) >= leastHoldShare*float64(a.Duration())
	case action.Swipe:
		return phone.DistanceMM(first.End(), space.ScreenPx(*a.To)) <= m.toleranceMM
	}
	return first.Brief()
}
