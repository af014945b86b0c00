// Package torture throws faults at a real rig, ledger and broker while clients
// keep them busy, and checks the history against what the bench's phone felt.
// Starting and calibrating a bench is left to the test that calls it.
package torture

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Options describe a campaign.
type Options struct {
	// Seed draws the actions, and the faults with their steps and lengths. The host's timing is not in it.
	Seed uint64
	// Actions and Faults are the least that all the benches do between them.
	Actions, Faults int
	// Kinds and Steps, when set, limit the faults to those.
	Kinds, Steps []string
	// Binary comes from Build, and Break names a safeguard for it to leave out.
	Binary, Break string
	// ResolveWithin is how long a round waits at its end for the unknown outcomes of its kills; 4 s when zero.
	ResolveWithin time.Duration
	// Logs is the directory for each bench's log, and the history of any round that fails.
	Logs string
}

// card is a fault at a step.
type card struct {
	*fault
	step string
}

// Campaign deals faults to any number of benches, and counts what comes of them.
type Campaign struct {
	Options
	tally *Tally

	mu   sync.Mutex
	hand []card
}

// New shuffles every pairing of a fault with a step, so that none comes round again before all have had their turn.
func New(o Options) (*Campaign, error) {
	var deck []card
	for i, f := range faults {
		for _, step := range f.steps {
			if (o.Kinds == nil || slices.Contains(o.Kinds, f.name)) && (o.Steps == nil || slices.Contains(o.Steps, step)) {
				deck = append(deck, card{&faults[i], step})
			}
		}
	}
	for _, kind := range o.Kinds {
		if !slices.ContainsFunc(deck, func(c card) bool { return c.name == kind }) {
			return nil, fmt.Errorf("no fault %q is thrown at those steps; docs/reliability.md lists them", kind)
		}
	}
	if len(deck) == 0 || o.Faults < 1 {
		return nil, fmt.Errorf("there is no fault to throw; ask for one or more, at any of the steps %v", everyStep)
	}
	c, random := &Campaign{Options: o, tally: newTally(o.Seed)}, rand.New(rand.NewPCG(o.Seed, 0))
	for len(c.hand) < o.Faults {
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		deck = eachKindFirst(deck)
		c.hand = append(c.hand, deck[:min(len(deck), o.Faults-len(c.hand))]...)
	}
	return c, nil
}

// eachKindFirst lets a short run meet as many kinds as it can.
func eachKindFirst(deck []card) []card {
	var firsts, rest []card
	for _, c := range deck {
		if slices.ContainsFunc(firsts, func(first card) bool { return first.fault == c.fault }) {
			rest = append(rest, c)
		} else {
			firsts = append(firsts, c)
		}
	}
	return append(firsts, rest...)
}

// Tally counts the rounds that have been checked so far.
func (c *Campaign) Tally() *Tally { return c.tally }

func (c *Campaign) draw() (next card, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ok = len(c.hand) > 0; ok {
		next, c.hand = c.hand[0], c.hand[1:]
	}
	return next, ok
}
