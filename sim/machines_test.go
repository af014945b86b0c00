package sim_test

import (
	"math"
	"strings"
	"testing"

	"github.com/robothand/robothand/sim"
)

func TestShovedHeadShowsInTheState(t *testing.T) {
	t.Parallel()
	c := start(t, sim.Options{Seed: 3, NoSwitches: true})
	before, err := c.State(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Fault(t.Context(), sim.Fault{Kind: "shove_carriage", DxMM: -12, DyMM: 5}); err != nil {
		t.Fatal(err)
	}
	if after, err := c.State(t.Context()); err != nil || math.Hypot(after.Tip.X-before.Tip.X+12, after.Tip.Y-before.Tip.Y-5) > 1e-6 {
		t.Errorf("the head went from %v to %v, with %v", before.Tip, after.Tip, err)
	}
}

func TestBenchThatCannotBeBuiltSaysWhatToChoose(t *testing.T) {
	t.Parallel()
	for want, o := range map[string]sim.Options{
		"use cartesian, corexy, delta or scara": {Machine: "polar"},
		"use solenoid, servo or z":              {Stylus: "finger"},
		"need their switches":                   {Machine: "delta", NoSwitches: true},
	} {
		if _, err := sim.Start(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}
