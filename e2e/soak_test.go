package e2e

import (
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
)

// metrics gives the sum of each gauge and counter over its labels.
func (l *lab) metrics() map[string]float64 {
	l.t.Helper()
	request, err := http.NewRequestWithContext(l.t.Context(), http.MethodGet, l.api["api"]+"/metrics", nil)
	must(l.t, err)
	request.Header.Set("Authorization", "Bearer "+l.api["apiKey"])
	response, err := http.DefaultClient.Do(request)
	must(l.t, err)
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	must(l.t, err)
	sums := map[string]float64{}
	for name, family := range families {
		for _, series := range family.GetMetric() {
			sums[name] += series.GetGauge().GetValue() + series.GetCounter().GetValue()
		}
	}
	return sums
}

// soaked is what must not grow, and how far the end of a soak may stand above its settled start.
var soaked = []struct {
	name   string
	leeway float64
}{
	{"process_resident_memory_bytes", 15e6}, {"go_goroutines", 4}, {"process_open_fds", 4}, {"robothand_mats", 4},
}

func soakLength(t *testing.T) time.Duration {
	length, err := time.ParseDuration(os.Getenv("ROBOTHAND_SOAK"))
	if err != nil {
		t.Skip("run `make soak`")
	}
	return length
}

// TestSoakLeavesNothingBehind runs rig, broker and ledger in one process, whose metrics then cover all three.
func TestSoakLeavesNothingBehind(t *testing.T) {
	length := soakLength(t)
	l, random := runningLab(t), rand.New(rand.NewPCG(1, 2))
	var rounds []map[string]float64
	for began := time.Now(); time.Since(began) < length; {
		l.soakRound(random)
		now := l.metrics()
		journal, err := os.Stat(l.rigFile("journal"))
		must(t, err)
		if rounds = append(rounds, now); journal.Size() > 6e6 {
			t.Errorf("the journal has %d bytes", journal.Size())
		}
		t.Logf("%5.1f min: %4.0f actions, %3.0f MB, %.0f goroutines, %.0f descriptors, %.0f Mats, journal %d kB", time.Since(began).Minutes(), now["robothand_actions_total"],
			now[soaked[0].name]/1e6, now[soaked[1].name], now[soaked[2].name], now[soaked[3].name], journal.Size()/1000)
	}

	l.server.footprint()
	quarter := max(len(rounds)/4, 1)
	for _, figure := range soaked {
		if _, reported := rounds[0][figure.name]; !reported {
			t.Errorf("there is no %s", figure.name)
		}
		early, late := median(rounds[quarter:2*quarter], figure.name), median(rounds[len(rounds)-quarter:], figure.name)
		if t.Logf("%s: %.0f in the second quarter, %.0f in the last", figure.name, early, late); late > early+figure.leeway {
			t.Errorf("%s grows", figure.name)
		}
	}
}

// TestSoakedRigIsSmallAndIdlesCheaply needs only long enough for its memory to level off.
func TestSoakedRigIsSmallAndIdlesCheaply(t *testing.T) {
	length := soakLength(t) / 6
	l, random := newLab(t), rand.New(rand.NewPCG(1, 2))
	l.calibrate()
	config := l.config(`broker: {listen: "127.0.0.1:0"}`, "phone: {profile: bench}")
	l.serve("ledger", "--json", "--config", config)
	rig := start(t, "rig", "--json", "--config", config)
	rig.ready()
	l.awaitReady()
	for began := time.Now(); time.Since(began) < length; {
		l.soakRound(random)
	}
	if idle, peak := rig.footprint(); idle > 0.15 || peak > 300e6 {
		t.Error("the goals are 15 % and 300 MB")
	}
}

// footprint is the share of a core that a process takes with nothing to do, and the most bytes that it has had resident.
func (p *process) footprint() (idle float64, peak uint64) {
	const idleFor = 20 * time.Second
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	must(p.t, err)
	cpuSeconds := func(after time.Duration) float64 {
		time.Sleep(after)
		stat, err := proc.Stat()
		must(p.t, err)
		return stat.CPUTime()
	}
	before := cpuSeconds(3 * time.Second) // the last pictures are still being made
	idle = (cpuSeconds(idleFor) - before) / idleFor.Seconds()
	status, err := proc.NewStatus()
	must(p.t, err)
	p.t.Logf("%s idles at %.1f %% of a core, and has peaked at %d MB; %d MB of it is now program and libraries", p.cmd.Args[1], 100*idle, status.VmHWM/1e6, status.RssFile/1e6)
	return idle, status.VmHWM
}

func median(rounds []map[string]float64, name string) float64 {
	var values []float64
	for _, round := range rounds {
		values = append(values, round[name])
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// soakRound reads, types, taps, takes pictures, and loses or moves a part, in about a minute.
func (l *lab) soakRound(random *rand.Rand) {
	l.signInAndBuy()
	for _, app := range []string{"settings", "shop", "launcher"} {
		l.open(app)
		_, err := l.phone.Observe(l.t.Context(), true)
		must(l.t, err)
	}
	l.showBlank()
	for range 8 {
		batch := action.Batch{Observe: action.ObserveNone}
		for range action.MaxActions {
			batch.Actions = append(batch.Actions, action.Step{Action: tapAt(200+680*random.Float64(), 900+600*random.Float64())})
		}
		result, err := l.phone.Act(l.t.Context(), "", batch)
		if must(l.t, err); result.Failure() != nil {
			l.t.Error(result.Failure())
		}
	}
	l.open("launcher")
	// Out and back, so that the phone does not wander off the bed.
	for _, way := range []float64{1, -1} {
		must(l.t, l.bench.Fault(l.t.Context(), sim.Fault{Kind: "bump_phone", DxMM: 2 * way, Degrees: way}))
		l.awaitReady()
	}
	l.fault([]string{"unplug_serial", "unplug_camera", "reset_board"}[random.IntN(3)])
	time.Sleep(500 * time.Millisecond)
	l.mend()
}
