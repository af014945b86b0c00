package grbl

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const ms = time.Millisecond

var middle = space.ArmMM{X: 110, Y: 70}

func referencePlanner() planner {
	c := configs.Default()
	return planner{Mechanics: firmware.NewMechanics(c.Machine, c.Stylus, kinematics.Tuning{}), origin: kinematics.Joints{-220, -140}, feedsMotors: true}
}

func mustPlan(t rapid.TB, p planner, s firmware.Stroke) script {
	sc, err := p.plan(s)
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestWhatSamplesProveOfATap(t *testing.T) {
	at := func(acked, askedMS, heardMS int) sample {
		return sample{
			closed: true, acked: acked,
			asked: time.UnixMilli(int64(askedMS)), heard: time.UnixMilli(int64(heardMS)),
		}
	}
	tap := mustPlan(t, referencePlanner(), firmware.Stroke{At: middle})
	for name, c := range map[string]struct {
		samples []sample
		intact  bool
		want    []time.Duration
	}{
		"never closed":             {[]sample{{acked: 2}, {acked: 4}}, true, nil},
		"closed once":              {[]sample{at(2, 0, 55)}, true, []time.Duration{0}},
		"a whole dwell between":    {[]sample{at(2, 0, 200), at(4, 0, 200)}, true, []time.Duration{45 * ms}},
		"part of a dwell between":  {[]sample{at(3, 0, 200), at(4, 0, 200)}, true, []time.Duration{0}},
		"oks that can't be tested": {[]sample{at(2, 0, 200), at(4, 0, 200)}, false, []time.Duration{0}},
		"host times":               {[]sample{at(2, 0, 55), at(7, 110, 115)}, false, []time.Duration{55 * ms}},
		"opened between":           {[]sample{at(2, 0, 55), {acked: 3}, at(4, 100, 105)}, true, []time.Duration{0, 0}},
	} {
		if got := contacts(tap, c.samples, c.intact); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// However late queries and replies are, and whichever moments are sampled, no
// more is proven than a press truly lasted.
func TestProofNeverExceedsTheTrueContact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(label string, most time.Duration) time.Duration {
			return time.Duration(rapid.IntRange(0, int(most/ms)).Draw(t, label)) * ms
		}
		presses := rapid.IntRange(1, 2).Draw(t, "presses")
		sc := mustPlan(t, referencePlanner(), firmware.Stroke{At: middle, Presses: presses, Hold: draw("hold", 300*ms)})
		var oks, downs []time.Duration
		var clock time.Duration
		for _, s := range sc.steps {
			if s.presses {
				downs = append(downs, clock+15*ms)
			}
			clock += s.takes
			oks = append(oks, clock)
		}
		lasts := draw("true contact", sc.contact+15*ms)

		var samples []sample
		for now := time.Duration(0); now < clock+50*ms; now += ms + draw("pause", 150*ms) {
			acked, _ := slices.BinarySearch(oks, now)
			samples = append(samples, sample{
				closed: slices.ContainsFunc(downs, func(down time.Duration) bool { return now >= down && now <= down+lasts }),
				acked:  acked,
				asked:  time.Unix(0, int64(now-draw("early", 80*ms))),
				heard:  time.Unix(0, int64(now+draw("late", 80*ms))),
			})
		}
		if got := contacts(sc, samples, true); len(got) > presses || len(got) > 0 && slices.Max(got) > lasts {
			t.Fatalf("proved %v of %d contacts of %v", got, presses, lasts)
		}
	})
}
