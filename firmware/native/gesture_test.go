package native

import (
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

func TestFlingIsReleasedByTheLikeliestLiftTime(t *testing.T) {
	config := configs.Default()
	p := newPlanner(config.Machine, config.Stylus, kinematics.Tuning{Press: 15 * ms, Lift: 22 * ms, Clears: 15 * ms})
	from := config.Machine.Middle()
	g, err := p.gesture(firmware.Stroke{At: from, To: &space.ArmMM{X: from.X + 30, Y: from.Y}, Presses: 1, Hold: 150 * ms}, steps{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	// A stylus that presses and lifts in the same time is on the glass for as long as it is driven.
	if off := time.Duration(g.timing.OnMS)*ms - g.contact; off.Abs() > ms || g.timing.LiftMS < 22 {
		t.Errorf("the tip leaves the glass %v after the fling's end, and has %d ms to lift", off, g.timing.LiftMS)
	}
}

func TestHeadRestsWhereTheDriverSaidThatItWould(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		from := b.config.Machine.Middle()
		for _, hold := range []time.Duration{150 * ms, 600 * ms} {
			swipe := firmware.Stroke{At: from, To: &space.ArmMM{X: from.X + 25, Y: from.Y + 10}, Presses: 1, Hold: hold}
			said := b.RestsAt(swipe)
			_, err := b.Stroke(b.t.Context(), swipe)
			b.must(err)
			if beyond := space.Distance(said, *swipe.To) > 1; beyond != swipe.Flings() || space.Distance(said, b.Position()) > 0.05 {
				b.t.Errorf("a swipe of %v to %v was to rest at %v, and rests at %v", hold, *swipe.To, said, b.Position())
			}
		}
	})
}
