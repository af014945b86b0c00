package invariants

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
)

// never is later than any time in a history.
var never = time.Unix(1<<40, 0)

// claim is what all the attempts under one key say about the glass.
type claim struct {
	key    string
	action action.Action
	shape  string
	// outcome is the resolution if there is one. NoAnswer is as open as Unknown.
	outcome Outcome
	astray  bool
	slid    bool
	batch   string
	listed  int
	// Its touches begin between sent and until. Actions sent after settled come after it.
	sent, settled, until time.Time
	dead                 bool
	deadline             time.Time
}

func (c *claim) mayTouch() bool { return c.outcome != Failed && c.outcome != Refused }

func (c *claim) mustTouch() bool { return c.outcome == Committed }

func (c *claim) mayDrag() bool { return c.action.Type == action.Swipe || c.slid && !c.mustTouch() }

// precedes reports whether any touch of c comes before those of later.
func (c *claim) precedes(later *claim) bool {
	return c.settled.Before(later.sent) || c.batch != "" && c.batch == later.batch && c.listed < later.listed
}

// gatherClaims gives the claims in order of sending, and the violations that
// show in the answers alone.
func gatherClaims(h History) (claims []*claim, violations []Violation) {
	var groups [][]Attempt
	groupOf := map[string]int{}
	for _, a := range h.Attempts {
		if i, seen := groupOf[a.Key]; seen && a.Key != "" && a.Told.Outcome != Refused {
			groups[i] = append(groups[i], a)
			continue
		}
		if a.Told.Outcome != Refused {
			groupOf[a.Key] = len(groups)
		}
		groups = append(groups, []Attempt{a})
	}
	for i, attempts := range groups {
		c, found := claimOf(h, attempts)
		c.listed = i
		violations = append(violations, found...)
		// A malformed action has no place to touch.
		if c.action.Validate() == nil {
			claims = append(claims, c)
		} else if c.mustTouch() {
			violations = append(violations, Violation{CommittedWasFelt, c.key, NoTouch, "a malformed action was committed"})
		}
	}
	slices.SortStableFunc(claims, func(a, b *claim) int { return a.sent.Compare(b.sent) })
	return claims, violations
}

// claimOf takes one refused attempt, or all the others under one key.
func claimOf(h History, attempts []Attempt) (*claim, []Violation) {
	answers := slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return !a.Told.Outcome.recorded() })
	slices.SortStableFunc(answers, func(a, b Attempt) int { return a.Answered.Compare(b.Answered) })
	first := attempts[0]
	c := &claim{key: first.Key, sent: never, settled: never, until: never}
	if len(answers) > 0 {
		first, c.settled = answers[0], answers[0].Answered
	}
	c.action, c.batch, c.outcome = first.Action, first.Batch, first.Told.Outcome
	c.shape = shapeOf(c.action)
	for _, a := range attempts {
		if shapeOf(a.Action) == c.shape {
			c.sent, c.astray, c.slid = earlier(c.sent, a.Sent), c.astray || a.Astray, c.slid || a.Slid
		}
	}
	if c.outcome == Refused {
		return c, nil
	}
	receipt, violations := finalReceipt(h, c, answers)
	c.outcome = receipt.Outcome
	switch {
	case receipt.Resolution != NoAnswer:
		c.outcome = receipt.Resolution
		if !receipt.ResolvedAt.IsZero() {
			c.until = receipt.ResolvedAt
		}
	case c.mustTouch():
		c.until = c.settled
	}
	c.deadline, c.dead = h.Dead[c.key]
	return c, violations
}

// finalReceipt follows a key's answers to its last reading, and reports any that go back on an earlier one.
func finalReceipt(h History, c *claim, answers []Attempt) (known Receipt, violations []Violation) {
	broke := func(i Invariant, format string, args ...any) {
		violations = append(violations, Violation{i, c.key, NoTouch, fmt.Sprintf(format, args...)})
	}
	resolutionSeen := never
	hear := func(r Receipt, asked, heard time.Time) {
		switch {
		case known.Outcome == NoAnswer:
			known = r
		case r.Outcome != known.Outcome:
			broke(OutcomesSurvive, "it was %s, and later %s", known.Outcome, r.Outcome)
		case known.Resolution == NoAnswer:
			known = r
		// A request that overlapped the resolution may have been answered before it.
		case r.Resolution != known.Resolution && (r.Resolution != NoAnswer || asked.After(resolutionSeen)):
			broke(OutcomesSurvive, "it was resolved as %s, and later as %q", known.Resolution, r.Resolution)
		}
		if known.Resolution != NoAnswer {
			resolutionSeen = earlier(resolutionSeen, heard)
		}
	}
	for _, a := range answers {
		if shapeOf(a.Action) != c.shape {
			broke(OneActionPerKey, "two different actions were accepted under it")
			continue
		}
		hear(a.Told, a.Sent, a.Answered)
	}
	switch last, found := h.Receipts[c.key]; {
	case h.Receipts == nil || c.key == "":
	case found && last.Outcome.recorded():
		hear(last, never, never)
	case known.Outcome.recorded():
		broke(OutcomesSurvive, "it was %s, and in the end had no such receipt", known.Outcome)
	case !found:
		// A receipt is stored before its command is sent.
		known.Outcome = Refused
	}
	return known, violations
}

// shapeOf is equal for equal actions, whose pointers keep == from saying so.
func shapeOf(a action.Action) string {
	encoded, _ := json.Marshal(a) // What cannot be encoded cannot have been sent.
	return string(encoded)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
