package torture

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge/lossytest"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/invariants"
)

const (
	// patience is how long anything may take before the campaign calls it stuck.
	patience       = 90 * time.Second
	faultsPerRound = 15
)

// Bench is a running bench, with a calibrated rig's data directory.
type Bench struct {
	// Number tells the benches of a campaign apart.
	Number int
	Client sim.Client
	// Config writes the config of the rig and its ledger for a broker, and gives its path.
	Config func(brokerURL string) string
	// Phone is the rig's device id, and Journal its journal's path.
	Phone, Journal string
	// ShowBlank puts up a screen that does not react.
	ShowBlank func()
}

// run is a campaign's share on one bench.
type run struct {
	*Campaign
	Bench
	t      testing.TB
	ctx    context.Context
	log    *log.Logger
	config string

	broker      *mosquittotest.Server
	network     *lossytest.Proxy
	rig, ledger service
	phone       atomic.Pointer[client.Client]

	random   *rand.Rand
	workload workload
	bumped   map[string]sim.Fault
	events   events

	rounds, faults, actions int
	// felt and receipts are as the last round left them.
	felt     sim.Record
	receipts map[string]invariants.Receipt
}

// Run works on one bench until the faults run out, and gives the violations that
// it found. It fails the test if a process crashes or sticks, or if ctx ends.
func (c *Campaign) Run(ctx context.Context, t testing.TB, bench Bench) (violations []invariants.Violation) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream := func(n int) *rand.Rand { return rand.New(rand.NewPCG(c.Seed, uint64(2*bench.Number+n))) }
	r := &run{
		Campaign: c, Bench: bench, t: t, ctx: ctx, random: stream(1), workload: workload{stream(2), least},
		bumped: map[string]sim.Fault{}, receipts: map[string]invariants.Receipt{},
	}
	file, err := os.Create(r.logPath(".log"))
	r.must(err)
	defer file.Close()
	r.log = log.New(file, "", log.Lmicroseconds)
	r.rig, r.ledger = service{run: r, name: "rig"}, service{run: r, name: "ledger"}
	defer r.rig.kill()
	defer r.ledger.kill()

	r.broker = mosquittotest.Start(t)
	r.network = lossytest.Start(t, r.broker.Broker, r.random.Uint64())
	r.config = r.Config(r.network.Broker.URL)
	r.ShowBlank()
	r.felt, err = r.Client.Record(ctx)
	r.must(err)
	r.startLedger()
	r.rig.start()
	for first, ok := c.draw(); ok; first, ok = c.draw() {
		violations = append(violations, r.round(first)...)
	}
	return append(violations, r.audit()...)
}

// round keeps the clients going through some faults, brings all to rest, and checks what happened.
func (r *run) round(next card) []invariants.Violation {
	r.rounds++
	r.events.with(func(o *observed) { *o = observed{dispatched: map[string]time.Time{}} })
	callers := &clients{run: r}
	callers.start(r.ctx)
	var thrown []blow
	for more := true; more; {
		r.faults++
		least := callers.done() + 1
		r.await("the clients to get on", func() bool {
			return callers.done() >= least && (r.actions+callers.done())*r.Faults >= r.faults*r.Actions
		})
		thrown = append(thrown, r.strike(next))
		if more = len(thrown) < faultsPerRound; more {
			next, more = r.draw()
		}
	}
	finishing, cancel := context.WithTimeout(r.ctx, patience)
	defer cancel()
	var finished atomic.Bool
	go func() { callers.finish(finishing); finished.Store(true) }()
	r.await("the clients' last answers", finished.Load)
	r.must(finishing.Err())
	r.actions += callers.done()
	return r.check(callers, thrown)
}

// blow is a fault as it went.
type blow struct {
	card
	// during runs from the harm to the first commit after its end, and recovery is the part after its end, less any homing.
	during   span
	recovery time.Duration
}

func (r *run) strike(c card) blow {
	r.reach(c.step)
	began := time.Now()
	r.log.Printf("FAULT %s at %s", c.name, c.step)
	end := c.begin(r)
	r.hold("")
	time.Sleep(time.Duration(c.leastMs+r.random.IntN(c.mostMs-c.leastMs+1)) * time.Millisecond)
	// A process's start counts as recovery, and a person's clearing of a stop does too.
	ended := time.Now()
	r.log.Printf("END of %s", c.name)
	end()
	b := blow{card: c}
	r.await(fmt.Sprintf("a commit after %s at %s", c.name, c.step), func() bool {
		took, homing, ok := r.events.recovery(ended)
		b.during, b.recovery = span{began, took.to}, took.to.Sub(ended)-homing
		return ok
	})
	r.log.Printf("RECOVERED from %s in %v", c.name, b.recovery)
	return b
}

func (r *run) startLedger() {
	ready := r.ledger.start()
	phone, err := client.New(ready["api"], ready["apiKey"], r.Phone)
	r.must(err)
	r.phone.Store(phone)
}

func (r *run) logPath(ending string) string {
	return filepath.Join(r.Logs, fmt.Sprintf("bench%d%s", r.Number, ending))
}

func (r *run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("seed %d, bench %d, round %d: %v", r.Seed, r.Number, r.rounds, err)
	}
}

// await also fails once a process that had started has ended by itself.
func (r *run) await(what string, happened func() bool) {
	r.t.Helper()
	for giveUp := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		r.must(context.Cause(r.ctx))
		if r.rig.crashed() || r.ledger.crashed() {
			r.must(fmt.Errorf("a process ended by itself, in the wait for %s", what))
		}
		if time.Now().After(giveUp) {
			r.must(fmt.Errorf("waited %v for %s", patience, what))
		}
	}
}
