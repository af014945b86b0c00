package invariants

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
)

// Each run draws the same cases; -rapid.seed chooses others.
func init() { _ = flag.Set("rapid.seed", "1") }

// whole is what the phone feels of an action that runs to its end.
func whole(a action.Action, when int) []phone.Touch {
	p := a.Points()[0]
	switch a.Type {
	case action.DoubleTap:
		return []phone.Touch{felt(p, when), stroke(phone.DoubleTap, p, p, when+140, 40)}
	case action.LongPress:
		return []phone.Touch{stroke(phone.LongPress, p, p, when, 800)}
	case action.Swipe:
		return []phone.Touch{stroke(phone.Drag, p, *a.To, when, 300)}
	}
	return []phone.Touch{felt(p, when)}
}

// honest plays a truthful rig that runs one action a second for overlapping,
// retrying clients. Few places make most touches ambiguous.
func honest(t *rapid.T, outcomes ...Outcome) History {
	h := run().ends(map[string]Receipt{})
	actions := []action.Action{at(action.Tap, here), at(action.Tap, there), at(action.DoubleTap, here), at(action.LongPress, here), swipe}
	for i := range rapid.IntRange(1, 25).Draw(t, "actions") {
		key, begins := fmt.Sprint("k", i), i*1000
		a := rapid.SampledFrom(actions).Draw(t, "action")
		receipt := Receipt{Outcome: rapid.SampledFrom(outcomes).Draw(t, "outcome")}
		touches := whole(a, begins)
		switch receipt.Outcome {
		case Failed, Refused:
			touches = nil
		case Unknown, Partial:
			ending := rapid.IntRange(0, 2).Draw(t, "ending")
			touches = [][]phone.Touch{nil, touches, {felt(a.Points()[0], begins)}}[ending]
			if ending < 2 && rapid.Bool().Draw(t, "resolved") {
				receipt.Resolution, receipt.ResolvedAt = []Outcome{Failed, Committed}[ending], ms(begins+9000)
			}
		}
		h.Record.Touches = append(h.Record.Touches, touches...)
		if receipt.Outcome != Refused {
			h.Receipts[key] = receipt
		}
		sent := begins - rapid.IntRange(1, 3500).Draw(t, "early")
		for range rapid.IntRange(1, 3).Draw(t, "attempts") {
			answered := max(sent, begins+900) + rapid.IntRange(1, 2500).Draw(t, "late")
			told := rapid.SampledFrom([]Outcome{receipt.Outcome, NoAnswer}).Draw(t, "told")
			h.Attempts = append(h.Attempts, try(key, a, sent, answered, told))
			sent = answered
		}
	}
	h.Attempts = rapid.Permutation(h.Attempts).Draw(t, "listing")
	return h
}

func TestHonestHistoriesPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if violations := Check(honest(t, Committed, Failed, Refused, Unknown, Partial)); violations != nil {
			t.Fatal(violations)
		}
	})
}

func TestOneTouchMoreOrLessIsCaught(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := honest(t, Committed, Failed, Refused)
		touches := h.Record.Touches
		if len(touches) == 0 {
			t.Skip("nothing was felt")
		}
		i := rapid.IntRange(0, len(touches)-1).Draw(t, "touch")
		if Check(h.felt(slices.Insert(slices.Clone(touches), i, touches[i])...)) == nil {
			t.Error("a repeated touch passed")
		}
		if Check(h.felt(slices.Delete(slices.Clone(touches), i, i+1)...)) == nil {
			t.Error("a lost touch passed")
		}
	})
}

// explains tries every assignment of the touches, with none of the matcher's short cuts.
func explains(m matcher, claims, used []*claim, touches []phone.Touch) bool {
	if len(touches) == 0 {
		return !slices.ContainsFunc(claims, func(c *claim) bool { return c.mustTouch() && !slices.Contains(used, c) })
	}
	for _, c := range claims {
		if !c.mayTouch() || c.sent.After(touches[0].At) || slices.Contains(used, c) || slices.ContainsFunc(used, c.precedes) {
			continue
		}
		for n := 1; n <= min(2, len(touches)); n++ {
			if m.fits(c, touches[:n]) && explains(m, claims, append(slices.Clone(used), c), touches[n:]) {
				return true
			}
		}
	}
	return false
}

func TestVerdictAgreesWithExhaustiveSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			h, when := run(), 0
			for i := range rapid.IntRange(1, 6).Draw(t, "actions") {
				sent := rapid.IntRange(0, 900).Draw(t, "sent")
				h.Attempts = append(h.Attempts, try(fmt.Sprint(i),
					at(rapid.SampledFrom([]action.Type{action.Tap, action.Tap, action.DoubleTap}).Draw(t, "type"), here),
					sent, sent+rapid.IntRange(1, 900).Draw(t, "wait"),
					rapid.SampledFrom([]Outcome{Committed, Unknown, NoAnswer}).Draw(t, "told")))
			}
			for range rapid.IntRange(0, 5).Draw(t, "touches") {
				when += rapid.IntRange(90, 400).Draw(t, "gap")
				h.Record.Touches = append(h.Record.Touches, felt(here, when))
			}
			claims, _ := gatherClaims(h)
			want := explains(matcher{toleranceMM: h.ToleranceMM}, claims, nil, h.Record.Touches)
			if violations := Check(h); (violations == nil) != want {
				t.Fatalf("explicable: %v, yet violations: %v", want, violations)
			}
		}
	})
}
