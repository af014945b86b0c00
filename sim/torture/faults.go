package torture

import (
	"bytes"
	"math"
	"os"
	"syscall"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/lossytest"
	"github.com/robothand/robothand/sim"
)

// fault is one kind of harm.
type fault struct {
	name string
	// begin does the harm, and gives the means to end it.
	begin func(*run) (end func())
	// leastMs and mostMs bound how long it lasts.
	leastMs, mostMs int
	// steps are the moments at which it is thrown.
	steps []string
	// kills marks a fault whose unknown outcomes should resolve themselves, and
	// astray one that moves the tip or the glass, so that an unknown touch may be out of place.
	kills, astray bool
	// slides marks a fault that moves the glass against a tip that is on it.
	slides bool
}

// pastDeadline outlasts a command's deadline, and the ledger's last question about it.
const pastDeadline = 12500

var faults = []fault{
	{name: "kill_rig", begin: killRig, mostMs: 200, steps: twice(everyStep), kills: true},
	{name: "kill_ledger", begin: killLedger, mostMs: 200, steps: twice(everyStep), kills: true},
	{name: "kill_broker", begin: killBroker, mostMs: 500, steps: twice(everyStep), kills: true},
	{name: "kill_all", begin: all(killRig, killLedger, killBroker), mostMs: 200, steps: everyStep, kills: true},
	{name: "kill_broker_long", begin: killBroker, leastMs: pastDeadline, mostMs: pastDeadline, steps: []string{"receipt_stored", "lifted"}, kills: true},
	{name: "kill_rig_on_bad_network", begin: all(network(badNetwork), killRig), mostMs: 200, steps: everyStep, kills: true},
	{name: "freeze_rig", begin: freezeRig, leastMs: 100, mostMs: 1500, steps: everyStep},
	{name: "freeze_ledger", begin: freezeLedger, leastMs: 100, mostMs: 1200, steps: everyStep},
	{name: "freeze_broker", begin: freezeBroker, leastMs: 100, mostMs: 1200, steps: everyStep},
	{name: "freeze_rig_long", begin: freezeRig, leastMs: pastDeadline, mostMs: pastDeadline, steps: []string{"receipt_stored", "travelling", "begun"}},
	{name: "freeze_ledger_long", begin: freezeLedger, leastMs: pastDeadline, mostMs: pastDeadline, steps: []string{"receipt_stored"}},

	{name: "drop_messages", begin: network(lossytest.Faults{Drop: 0.4}), leastMs: 300, mostMs: 1000, steps: everyStep},
	{name: "repeat_messages", begin: network(lossytest.Faults{Repeat: 1, Delay: 5 * time.Millisecond}), leastMs: 300, mostMs: 1000, steps: everyStep},
	{name: "reorder_messages", begin: network(lossytest.Faults{Repeat: 0.3, Delay: 400 * time.Millisecond}), leastMs: 300, mostMs: 1000, steps: everyStep},
	{name: "echo_messages", begin: network(lossytest.Faults{Echo: 15 * time.Second}), leastMs: 300, mostMs: 1000, steps: everyStep},
	{name: "cut_connections", begin: func(r *run) func() { r.network.Cut(); return func() {} }, steps: everyStep},

	{name: "fill_rig_disk", begin: fillRigDisk, leastMs: 300, mostMs: 900, steps: everyStep},
	{name: "fill_ledger_disk", begin: func(r *run) func() { return r.ledger.limitFiles(0) }, leastMs: 300, mostMs: 900, steps: everyStep},
	{name: "tear_journal", begin: all(killRig, tearJournal), steps: everyStep},
	{name: "jump_clock", begin: jumpClocks, leastMs: 300, mostMs: 900, steps: everyStep},

	onBench("unplug_serial", 100, 800), onBench("corrupt_serial", 300, 1000), onBench("reset_board", 0, 0), onBench("stuck_sensor", 100, 600),
	onBench("freeze_camera", 100, 2000), onBench("unplug_camera", 100, 1000), onBench("cover_lens", 200, 800),
	onBench("heavy_glare", 200, 800), onBench("peel_marker", 200, 800), onBench("dim_screen", 200, 600),
	onBench("notification", 200, 600), onBench("animation", 200, 600), onBench("tick_clock", 0, 0),
	inApp("settings", "flip_switch"), inApp("settings", "nudge_list"), inApp("shop", "change_price"), inApp("shop", "dialog"), inApp("shop", "dark_bars", "close_page"),
	{name: "press_stop", begin: pressStop, leastMs: 100, mostMs: 400, steps: everyStep},
	// These two outlast any gesture. One that came and went within it would cut a touch in two.
	{name: "lose_ground", begin: throw("lose_ground"), leastMs: 600, mostMs: 800, steps: everyStep, astray: true},
	{name: "screen_off", begin: throw("screen_off"), leastMs: 600, mostMs: 800, steps: seenSteps, astray: true},
	{name: "lose_steps", begin: throw("lose_steps"), leastMs: 300, mostMs: 500, steps: everyStep, astray: true},
	bump("bump_phone", 3, 1.5), bump("bump_camera", 2, 1), bump("shove_carriage", 3, 0),
	{name: "bump_while_frozen", begin: bumpWhileFrozen, leastMs: 300, mostMs: 1500, steps: []string{"receipt_stored", "received", "travelling", "begun"}, astray: true},
}

var badNetwork = lossytest.Faults{Drop: 0.2, Repeat: 0.5, Delay: 200 * time.Millisecond, Echo: 6 * time.Second}

// all ends its faults in the opposite order.
func all(begins ...func(*run) func()) func(*run) func() {
	return func(r *run) func() {
		end := func() {}
		for _, begin := range begins {
			first, rest := begin(r), end
			end = func() { first(); rest() }
		}
		return end
	}
}

func killRig(r *run) func() {
	r.rig.kill()
	return func() { r.rig.start() }
}

func killLedger(r *run) func() {
	r.ledger.kill()
	return r.startLedger
}

func killBroker(r *run) func() {
	r.broker.Stop()
	return r.broker.Restart
}

func freeze(signal func(syscall.Signal)) func() {
	signal(syscall.SIGSTOP)
	return func() { signal(syscall.SIGCONT) }
}

func freezeRig(r *run) func()    { return freeze(r.rig.signal) }
func freezeLedger(r *run) func() { return freeze(r.ledger.signal) }
func freezeBroker(r *run) func() { return freeze(r.broker.Signal) }

func network(harm lossytest.Faults) func(*run) func() {
	return func(r *run) func() {
		r.network.Set(harm)
		return func() { r.network.Set(lossytest.Faults{}) }
	}
}

// fillRigDisk leaves no room at all, or room for a part of one record.
func fillRigDisk(r *run) func() {
	journal, err := os.Stat(r.Journal)
	r.must(err)
	return r.rig.limitFiles(r.random.Uint64N(2) * (uint64(journal.Size()) + r.random.Uint64N(100)))
}

// tearJournal cuts into the last records, synced or not, and may leave zeros in their place.
func tearJournal(r *run) func() {
	whole, err := os.ReadFile(r.Journal)
	r.must(err)
	// A clean cut between two synced records would be a disk that lies about fsync.
	torn := bytes.TrimSuffix(whole[:max(2, len(whole)-1-r.random.IntN(500))], []byte("\n"))
	r.must(os.WriteFile(r.Journal, append(torn, make([]byte, r.random.IntN(2)*(len(whole)-len(torn)))...), 0o600))
	return func() {}
}

// jumpClocks sets the rig's and the ledger's wall clocks apart, each by 10 s to 10 years either way.
func jumpClocks(r *run) func() {
	for _, s := range []*service{&r.rig, &r.ledger} {
		offset := time.Duration(math.Pow(10, 1+7.5*r.random.Float64())) * time.Second * time.Duration(1-2*r.random.IntN(2))
		r.events.with(func(o *observed) { o.clock = "" })
		asked := time.Now().Truncate(time.Second)
		s.order("clock", offset)
		r.await("the "+s.name+"'s clock to jump", func() bool {
			read, err := time.Parse(time.RFC3339, r.events.now().clock)
			return err == nil && !read.Add(-offset).Before(asked) && read.Add(-offset).Before(time.Now())
		})
	}
	return func() { r.rig.order("clock", "0s"); r.ledger.order("clock", "0s") }
}

func throw(kinds ...string) func(*run) func() {
	return func(r *run) func() {
		for _, kind := range kinds {
			r.must(r.Client.Fault(r.ctx, sim.Fault{Kind: kind}))
		}
		return func() { r.must(r.Client.Mend(r.ctx)) }
	}
}

func onBench(kind string, leastMs, mostMs int) fault {
	return fault{name: kind, begin: throw(kind), leastMs: leastMs, mostMs: mostMs, steps: everyStep}
}

// inApp opens the app on which an event shows.
func inApp(app string, kinds ...string) fault {
	open := func(r *run) func() {
		r.must(r.Client.Open(r.ctx, sim.Open{App: app}))
		return r.ShowBlank
	}
	return fault{name: kinds[len(kinds)-1], begin: all(open, throw(kinds...)), leastMs: 200, mostMs: 400, steps: []string{atRandom, "received", "begun"}}
}

// pressStop ends when a person has released the switch and cleared the stop.
func pressStop(r *run) func() {
	release := throw("press_stop")(r)
	return func() {
		var phone action.Phone
		r.await("the rig to stop", func() bool {
			phone, _ = r.phone.Load().Phone(r.ctx)
			return phone.StopID != ""
		})
		release()
		r.await("the stop to clear", func() bool {
			_, err := r.phone.Load().Clear(r.ctx, phone.StopID)
			return err == nil
		})
	}
}

// bumpWhileFrozen leaves the rig a backlog of frames that show the phone where it was.
func bumpWhileFrozen(r *run) func() {
	thaw := freezeRig(r)
	return func() {
		bump("bump_phone", 3, 1.5).begin(r)
		thaw()
	}
}

// bump moves a thing to a new place within these bounds of its first, so that it does not wander off.
func bump(kind string, mm, degrees float64) fault {
	return fault{name: kind, steps: seenSteps, astray: true, slides: kind != "bump_camera", begin: func(r *run) func() {
		within := func(bound float64) float64 { return bound * (2*r.random.Float64() - 1) }
		from, to := r.bumped[kind], sim.Fault{DxMM: within(mm), DyMM: within(mm), Degrees: within(degrees)}
		by := sim.Fault{Kind: kind, DxMM: to.DxMM - from.DxMM, DyMM: to.DyMM - from.DyMM, Degrees: to.Degrees - from.Degrees}
		r.bumped[kind] = to
		r.log.Printf("%+v", by)
		r.must(r.Client.Fault(r.ctx, by))
		return func() {}
	}}
}
