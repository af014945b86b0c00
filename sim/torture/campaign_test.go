package torture

import (
	"slices"
	"testing"
	"time"
)

func dealt(t *testing.T, o Options) []card {
	t.Helper()
	c, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return c.hand
}

func TestSeedDealsTheSameFaultsAndAFullRunMeetsEveryPairing(t *testing.T) {
	hand := dealt(t, Options{Seed: 7, Faults: 1000})
	if !slices.Equal(hand, dealt(t, Options{Seed: 7, Faults: 1000})) || slices.Equal(hand, dealt(t, Options{Seed: 8, Faults: 1000})) {
		t.Error("the seed does not decide the faults")
	}
	for i, f := range faults {
		for _, step := range f.steps {
			if !slices.Contains(hand, card{&faults[i], step}) {
				t.Errorf("%s is never thrown at %s", f.name, step)
			}
		}
	}
	if _, err := New(Options{Faults: 1, Kinds: []string{"kill_rig", "kill_rigs"}}); err == nil {
		t.Error("a misspelt fault was passed over")
	}
}

func TestRecoveryEndsWithACommitThatWasDispatchedAfterTheFault(t *testing.T) {
	at := func(s int64) time.Time { return time.Unix(s, 0) }
	e := events{observed: observed{commits: []span{{at(9), at(11)}}, homings: []span{{at(1), at(2)}, {at(9), at(12)}}}}
	if _, _, ok := e.recovery(at(10)); ok {
		t.Error("an action from before the fault's end passed for a recovery")
	}
	e.commits = append(e.commits, span{at(16), at(17)}, span{at(13), at(15)})
	if took, homing, ok := e.recovery(at(10)); !ok || took != (span{at(10), at(15)}) || homing != 2*time.Second {
		t.Errorf("the recovery was %v, with %v of homing", took, homing)
	}
}
