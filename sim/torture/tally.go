package torture

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

// recoverWithin is the goal for a recovery.
const recoverWithin = 5 * time.Second

// share counts the cases of something, and those that went well.
type share struct{ good, of int }

func (s *share) add(good bool) {
	if s.of++; good {
		s.good++
	}
}

func (s share) String() string {
	if s.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d (%.2f %%)", s.good, s.of, 100*float64(s.good)/float64(s.of))
}

// Tally is a campaign's results. It is safe for concurrent use.
type Tally struct {
	seed  uint64
	began time.Time

	mu                                       sync.Mutex
	actions, touches, violations             int
	falseStarts, refusals                    int
	steps, types, outcomes, untouchedFailure map[string]int
	recoveries                               map[string][]time.Duration
	resolved                                 map[string]share
	untouched, resolvedAfterKills, recovered share
}

func newTally(seed uint64) *Tally {
	return &Tally{
		seed: seed, began: time.Now(), steps: map[string]int{}, types: map[string]int{}, outcomes: map[string]int{},
		untouchedFailure: map[string]int{}, recoveries: map[string][]time.Duration{}, resolved: map[string]share{},
	}
}

func (t *Tally) note(change func(*Tally)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(t)
}

func (t *Tally) add(callers *clients, thrown []blow, h invariants.History, violations []invariants.Violation, log *log.Logger) {
	t.touches += len(h.Record.Touches)
	t.violations += len(violations)
	for _, b := range thrown {
		t.steps[b.step]++
		t.recoveries[b.name] = append(t.recoveries[b.name], b.recovery)
		t.recovered.add(b.recovery <= recoverWithin)
	}
	for _, at := range callers.unavailable {
		if blamed(thrown, span{at, at}) == nil {
			t.refusals++
		}
	}
	for _, q := range callers.requests {
		for i, result := range q.results {
			t.addAction(result, h.Receipts[result.Receipt], blamed(thrown, q.ran[i]), log)
		}
	}
}

func (t *Tally) addAction(result action.Result, receipt invariants.Receipt, cause *blow, log *log.Logger) {
	t.actions++
	t.types[string(result.Type)]++
	outcome, settled := string(cmp.Or(receipt.Outcome, invariants.Refused)), receipt.Resolution != invariants.NoAnswer
	if settled {
		outcome += " then " + string(receipt.Resolution)
	}
	t.outcomes[outcome]++
	if cause == nil {
		if t.untouched.add(result.OK); !result.OK {
			t.untouchedFailure[string(result.Error.Code)]++
			log.Printf("UNTOUCHED %s: %v", result.Receipt, result.Error)
		}
		return
	}
	if result.Error == nil || result.Error.Code != action.OutcomeUnknown {
		return
	}
	kind := t.resolved[cause.name]
	kind.add(settled)
	if t.resolved[cause.name] = kind; cause.kills {
		if t.resolvedAfterKills.add(settled); !settled {
			log.Printf("UNRESOLVED %s, a %s, after %s at %s", result.Receipt, result.Type, cause.name, cause.step)
		}
	}
}

// Progress is one line.
func (t *Tally) Progress() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return fmt.Sprintf("seed %d, %v: %d actions, %d touches and %d faults checked; %d violations",
		t.seed, time.Since(t.began).Round(time.Second), t.actions, t.touches, t.recovered.of, t.violations)
}

// Summary gives every count.
func (t *Tally) Summary() string {
	var text strings.Builder
	fmt.Fprintln(&text, t.Progress())
	t.mu.Lock()
	defer t.mu.Unlock()
	fmt.Fprintf(&text, "Actions: %s\nOutcomes: %s\nFaults by step: %s\n", listed(t.types), listed(t.outcomes), listed(t.steps))
	fmt.Fprintf(&text, "Committed, of the actions that no fault touched: %v; the rest: %s\n", t.untouched, listed(t.untouchedFailure))
	fmt.Fprintf(&text, "Recovered within %v, homing aside: %v\n", recoverWithin, t.recovered)
	fmt.Fprintf(&text, "Resolved, of the unknown outcomes from kills: %v\n", t.resolvedAfterKills)
	fmt.Fprintf(&text, "Refusals outside any fault: %d; starts that failed: %d\n\n", t.refusals, t.falseStarts)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Fault\tThrown\tMedian recovery\tLongest\tUnknown outcomes resolved")
	for _, f := range faults {
		if times := slices.Sorted(slices.Values(t.recoveries[f.name])); len(times) > 0 {
			fmt.Fprintf(table, "%s\t%d\t%.2f s\t%.2f s\t%v\n", f.name, len(times), times[len(times)/2].Seconds(), times[len(times)-1].Seconds(), t.resolved[f.name])
		}
	}
	_ = table.Flush() // a strings.Builder takes everything
	return text.String()
}

func listed(counts map[string]int) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
