package e2e

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/invariants"
)

const toleranceMM = 0.5

// history is all that a lab's callers asked and were told.
type history struct {
	mu       sync.Mutex
	attempts []invariants.Attempt
	before   sim.Record
	keys     int
	// astray says that a fault may send the next touches anywhere, and onPanel,
	// when set, maps a caller's point on a turned screen to the panel's own pixels.
	astray  bool
	onPanel func(action.Point) action.Point
}

// answer is what one request for one action came to.
type answer struct {
	action.BatchResult
	outcome invariants.Outcome
	code    action.Code
	err     error
}

func tapAt(x, y float64) action.Action {
	return action.Action{Type: action.Tap, Target: action.At(x, y)}
}

func tapOn(step sim.Step) action.Action { return tapAt(step.At.X, step.At.Y) }

func (l *lab) startHistory() {
	var err error
	l.before, err = l.bench.Record(l.t.Context())
	must(l.t, err)
}

// felt is what the phone has felt since its history began.
func (l *lab) felt() sim.Record {
	record, err := l.bench.Record(l.t.Context())
	must(l.t, err)
	return record.Since(l.before)
}

func (l *lab) newKey() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys++
	return fmt.Sprintf("key-%d", l.keys)
}

// send makes one request, and notes it in the history.
func (l *lab) send(key string, a action.Action, frame string) answer {
	attempt := invariants.Attempt{Key: key, Action: a, Sent: time.Now(), Astray: l.astray}
	if p, ok := a.Target.Point(); ok && l.onPanel != nil {
		attempt.Action.Target = action.At(l.onPanel(p).X, l.onPanel(p).Y)
	}
	var got answer
	got.BatchResult, got.err = l.phone.Act(l.t.Context(), key, action.Batch{Actions: []action.Step{{Action: a}}, Observe: action.ObserveNone, ObservedFrame: frame})
	attempt.Answered = time.Now()
	if refusal, ok := errors.AsType[*action.Error](got.err); ok {
		got.outcome, got.code = invariants.Refused, refusal.Code
	} else if _, lost := errors.AsType[*client.LostAnswerError](got.err); !lost && got.err == nil {
		result := got.Results[0]
		attempt.Told = invariants.Told(result.Error, result.Resolution)
		if got.outcome = attempt.Told.Outcome; result.Error != nil {
			got.code, got.err = result.Error.Code, result.Error
		}
	}
	attempt.Told.Outcome = got.outcome
	l.note(attempt)
	return got
}

func (l *lab) note(attempt invariants.Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attempts = append(l.attempts, attempt)
}

// expect sends an action under a new key, and wants this error code, or a commit for none.
func (l *lab) expect(want action.Code, a action.Action, frame string) answer {
	l.t.Helper()
	got := l.send(l.newKey(), a, frame)
	if got.code != want || got.outcome == invariants.NoAnswer {
		l.t.Fatalf("a %s should end in %q, but got %q: %v", a.Type, want, got.outcome, got.err)
	}
	return got
}

func (l *lab) commit(a action.Action) answer {
	l.t.Helper()
	return l.expect("", a, "")
}

func (l *lab) receipt(key string) *action.Receipt {
	l.t.Helper()
	lookup, err := l.phone.Receipt(l.t.Context(), key)
	must(l.t, err)
	return lookup.Receipt
}

// checkInvariants compares the whole history with what the phone felt.
func (l *lab) checkInvariants() {
	l.t.Helper()
	h := invariants.History{Attempts: l.attempts, Record: l.felt(), ToleranceMM: toleranceMM}
	if l.phone != nil {
		h.Receipts = map[string]invariants.Receipt{}
		for _, attempt := range l.attempts {
			if r := l.receipt(attempt.Key); r != nil && r.Status != action.Pending {
				h.Receipts[attempt.Key] = invariants.Told(r.Error, r.Resolution)
			}
		}
	}
	for _, violation := range invariants.Check(h) {
		l.t.Error(violation)
	}
}
