package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/sim/invariants"
	"github.com/robothand/robothand/sim/torture"
)

// `make torture` sets these.
var (
	tortureSeed    = flag.Uint64("torture.seed", 1, "draws the benches, the actions and the faults")
	tortureActions = flag.Int("torture.actions", 0, "the least number of actions; 0 skips the campaign")
	tortureFaults  = flag.Int("torture.faults", 1, "the number of faults")
	tortureBenches = flag.Int("torture.benches", 1, "the benches that run at once")
	tortureBoard   = flag.String("torture.board", configs.Native, "native or grbl")
	tortureKinds   = flag.String("torture.kinds", "", "only these faults, with commas between them")
	tortureSteps   = flag.String("torture.steps", "", "only these steps, with commas between them")
)

var tortureBinary = sync.OnceValues(func() (string, error) { return torture.Build("..", scratch) })

// newCampaign prints its summary when the test ends, and keeps its logs if that has failed.
func newCampaign(t *testing.T, o torture.Options) *torture.Campaign {
	var err error
	o.Binary, err = tortureBinary()
	must(t, err)
	o.Logs, err = os.MkdirTemp("", "robothand-torture")
	must(t, err)
	campaign, err := torture.New(o)
	t.Cleanup(func() {
		if campaign != nil {
			t.Log("\n" + campaign.Tally().Summary())
		}
		if t.Failed() || *tortureActions > 0 {
			t.Logf("the seed was %d, and the logs are in %s", o.Seed, o.Logs)
		} else {
			_ = os.RemoveAll(o.Logs)
		}
	})
	must(t, err)
	return campaign
}

func (l *lab) torture(ctx context.Context, campaign *torture.Campaign, number int) []invariants.Violation {
	l.calibrate()
	return campaign.Run(ctx, l.t, torture.Bench{
		Number: number, Client: l.bench, Phone: "demo", Journal: l.rigFile("journal"), ShowBlank: l.showBlank,
		Config: func(broker string) string { return l.config(fmt.Sprintf("broker: {url: %q}", broker)) },
	})
}

func TestTortureCampaign(t *testing.T) {
	if *tortureActions == 0 {
		t.Skip("run `make torture`")
	}
	list := func(text string) []string {
		return slices.Collect(strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }))
	}
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)
	campaign := newCampaign(t, torture.Options{
		Seed: *tortureSeed, Actions: *tortureActions, Faults: *tortureFaults, Kinds: list(*tortureKinds), Steps: list(*tortureSteps),
	})
	var benches sync.WaitGroup
	for i := range *tortureBenches {
		benches.Go(func() {
			t.Run(fmt.Sprint("bench", i), func(t *testing.T) {
				l := newLab(t, "--board", *tortureBoard, "--seed", fmt.Sprint(*tortureSeed+uint64(i)))
				for _, violation := range l.torture(ctx, campaign, i) {
					t.Error(violation)
				}
			})
		})
	}
	ended := make(chan struct{})
	go func() { benches.Wait(); close(ended) }()
	for progress := time.Tick(30 * time.Second); ; {
		select {
		case <-ended:
			return
		case <-progress:
			t.Log(campaign.Tally().Progress())
		}
	}
}

func TestShortTortureBreaksNoInvariant(t *testing.T) {
	t.Parallel()
	campaign := newCampaign(t, torture.Options{
		Seed: 1, Actions: 30, Faults: 10, Steps: []string{"begun", "stylus_down", "lifted", "judged"},
		Kinds: []string{
			"kill_rig", "kill_ledger", "kill_broker", "freeze_rig", "drop_messages", "reorder_messages",
			"fill_rig_disk", "fill_ledger_disk", "tear_journal", "jump_clock",
		},
	})
	for _, violation := range newLab(t).torture(t.Context(), campaign, 0) {
		t.Error(violation)
	}
}

func TestTortureCatchesABrokenSafeguard(t *testing.T) {
	t.Parallel()
	for _, broken := range []struct {
		safeguard, fault string
		want             invariants.Invariant
	}{
		{torture.Deduplication, "repeat_messages", invariants.OneActionPerKey},
		{torture.JournalWrite, "kill_rig", invariants.FailedWasNotFelt},
	} {
		t.Run(broken.safeguard, func(t *testing.T) {
			// This seed begins with single actions, which keeps the run short.
			campaign := newCampaign(t, torture.Options{
				Seed: 33, Actions: 1, Faults: 1, Kinds: []string{broken.fault}, Steps: []string{"lifted"},
				Break: broken.safeguard, ResolveWithin: time.Minute,
			})
			violations := newLab(t).torture(t.Context(), campaign, 0)
			if t.Log(violations); !slices.ContainsFunc(violations, func(v invariants.Violation) bool { return v.Invariant == broken.want }) {
				t.Errorf("nothing broke %v", broken.want)
			}
		})
	}
}
