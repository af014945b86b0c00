package invariants

import (
	"fmt"
	"slices"

	"github.com/robothand/robothand/sim/phone"
)

func describe(t phone.Touch) string {
	return fmt.Sprintf("a %s of %.0f ms from (%.1f, %.1f) to (%.1f, %.1f)", t.Gesture, t.DurationMs, t.X, t.Y, t.EndX, t.EndY)
}

// blame names the invariant that each loose end of a verdict breaks.
func (m matcher) blame(claims []*claim, v verdict) (violations []Violation) {
	strays := slices.Clone(v.strays)
	for _, c := range v.missing {
		violation := Violation{CommittedWasFelt, c.key, NoTouch, fmt.Sprintf("the %s was committed, but the phone did not feel it in its turn", c.action.Type)}
		during := func(i int) bool { return !m.touches[i].At.Before(c.sent) && !m.touches[i].At.After(c.until) }
		if at := slices.IndexFunc(strays, during); at >= 0 {
			t := m.touches[strays[at]]
			violation.Touch = strays[at]
			violation.Detail = fmt.Sprintf("the %s was committed, but the phone felt %s, %.2f mm from its aim", c.action.Type, describe(t), missMM(c, t))
			if c.deadBy(t) {
				violation.Invariant = DeadNeverStarts
			}
			strays = slices.Delete(strays, at, at+1)
		}
		violations = append(violations, violation)
	}
	for _, i := range strays {
		violations = append(violations, m.blameStray(claims, v, i))
	}
	return violations
}

// blameStray lays a touch that no claim explains on the last action that was aimed at it.
func (m matcher) blameStray(claims []*claim, v verdict, i int) Violation {
	t := m.touches[i]
	for _, c := range slices.Backward(claims) {
		if c.sent.After(t.At) || !m.aimed(c, t) {
			continue
		}
		invariant, why := OneActionPerKey, "after its action had already touched"
		switch {
		case len(v.made[c]) > 0:
		case c.deadBy(t):
			invariant, why = DeadNeverStarts, "after its command was dead"
		case !c.mayTouch():
			invariant, why = FailedWasNotFelt, "although nothing was said to be done"
		case t.Moved() && !c.mayDrag():
			invariant, why = StylusIsSafe, "for a "+string(c.action.Type)
		case c.mustTouch():
			invariant, why = CommittedWasFelt, "out of its turn"
		default:
			invariant, why = DeadNeverStarts, "after a later action had fenced it out"
		}
		return Violation{invariant, c.key, i, fmt.Sprintf("the phone felt %s %s", describe(t), why)}
	}
	return Violation{OneActionPerKey, "", i, fmt.Sprintf("the phone felt %s that no action accounts for", describe(t))}
}
