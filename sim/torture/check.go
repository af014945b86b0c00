package torture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

const (
	toleranceMM = 0.5
	// deadAfter is the ledger's 10 s from a dispatch to its deadline, and a second for a busy bench to date the touch.
	deadAfter = 11 * time.Second
)

// blamed is the first of the faults that were in force during a span, or nil.
func blamed(thrown []blow, during span) *blow {
	for i, b := range thrown {
		if !b.during.from.After(during.to) && !b.during.to.Before(during.from) {
			return &thrown[i]
		}
	}
	return nil
}

// check compares a round's history with what the phone felt in it. A touch that comes later is the next round's stray.
func (r *run) check(callers *clients, thrown []blow) []invariants.Violation {
	h := invariants.History{Attempts: callers.attempts, Dead: map[string]time.Time{}, ToleranceMM: toleranceMM}
	moves := slices.DeleteFunc(slices.Clone(thrown), func(b blow) bool { return !b.astray })
	slides := slices.DeleteFunc(slices.Clone(thrown), func(b blow) bool { return !b.slides || b.step != midGesture })
	keys := map[string]bool{}
	for i, a := range h.Attempts {
		h.Attempts[i].Astray, keys[a.Key] = blamed(moves, span{a.Sent, a.Answered}) != nil, true
		h.Attempts[i].Slid = slices.ContainsFunc(slides, func(b blow) bool { return a.Sent.Before(b.during.from) && a.Answered.After(b.during.from) })
	}
	r.events.with(func(o *observed) {
		for key, sent := range o.dispatched {
			h.Dead[key] = sent.Add(deadAfter)
		}
	})
	r.awaitResolutions(callers.requests, thrown)
	h.Receipts = r.read(slices.Collect(maps.Keys(keys)))
	felt, err := r.Client.Record(r.ctx)
	r.must(err)
	h.Record, r.felt = felt.Since(r.felt), felt
	maps.Copy(r.receipts, h.Receipts)

	violations := invariants.Check(h)
	for i, v := range violations {
		violations[i].Detail += fmt.Sprintf(" (seed %d, bench %d, round %d)", r.Seed, r.Number, r.rounds)
		r.log.Printf("VIOLATION %v", v)
	}
	if len(violations) > 0 {
		r.must(writeJSON(r.logPath(fmt.Sprintf("-round%d.json", r.rounds)), h))
	}
	r.tally.note(func(t *Tally) { t.add(callers, thrown, h, violations, r.log) })
	return violations
}

func (r *run) awaitResolutions(requests []*request, thrown []blow) {
	giveUp := thrown[len(thrown)-1].during.to.Add(cmp.Or(r.ResolveWithin, 4*time.Second))
	for _, q := range requests {
		last := len(q.results) - 1
		if last < 0 {
			continue
		}
		if b := blamed(thrown, q.ran[last]); b == nil || !b.kills {
			continue
		}
		key := action.StepKey(q.key, last)
		for ; time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
			if now := r.read([]string{key})[key]; now.Outcome != invariants.Unknown || now.Resolution != invariants.NoAnswer {
				break
			}
		}
	}
}

// read leaves out a key that has no receipt.
func (r *run) read(keys []string) map[string]invariants.Receipt {
	receipts := map[string]invariants.Receipt{}
	for _, key := range keys {
		r.await("the receipt of "+key, func() bool {
			lookup, err := r.phone.Load().Receipt(r.ctx, key)
			if lookup.Found {
				receipts[key] = heard(lookup.Receipt.Error, lookup.Receipt.Resolution)
			}
			return err == nil && (!lookup.Found || lookup.Receipt.Status != action.Pending)
		})
	}
	return receipts
}

// audit reads every round's receipts again, after one last kill of the ledger.
func (r *run) audit() (violations []invariants.Violation) {
	killLedger(r)()
	now := r.read(slices.Collect(maps.Keys(r.receipts)))
	for key, was := range r.receipts {
		if is := now[key]; is.Outcome != was.Outcome || was.Resolution != invariants.NoAnswer && is.Resolution != was.Resolution {
			violations = append(violations, invariants.Violation{
				Invariant: invariants.OutcomesSurvive, Key: key, Touch: invariants.NoTouch,
				Detail: fmt.Sprintf("it was %+v, and in the end %+v (seed %d, bench %d)", was, is, r.Seed, r.Number),
			})
		}
	}
	r.tally.note(func(t *Tally) { t.violations += len(violations) })
	return violations
}
