package native

import (
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

func TestFlingIsReleasedByTheLikeliestLiftTime(t *testing.T) {
	const ms = time.Millisecond
	config := configs.Default()
	p := newPlanner(config.Machine, config.Stylus, firmware.Tuning{Press: 15 * ms, Lift: 22 * ms, Clears: 15 * ms})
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
