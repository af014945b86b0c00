package gantry_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/space"
)

// The bench and the rig share no maths, so each is the other's check.
func TestEachMachineIsNearItsShippedProfileButNotExactlyOnIt(t *testing.T) {
	for _, name := range configs.Machines() {
		config, err := configs.Default().Fitted(name, "")
		if err != nil {
			t.Fatal(err)
		}
		arm, middle, worstMM := config.Arm(), config.Machine.Middle(), 0.0
		rapid.Check(t, func(t *rapid.T) {
			m := newMachine(gantry.Options{Seed: rapid.Uint64().Draw(t, "seed"), Machine: name})
			x, y := rapid.Float64Range(-86, 86).Draw(t, "x"), rapid.Float64Range(-48, 48).Draw(t, "y")
			pose, _ := arm.Inverse(kinematics.Tip{At: space.ArmMM{X: middle.X + x, Y: middle.Y + y}, HeightMM: arm.RideMM})
			worstMM = max(worstMM, distance(m.BedAtJoints(pose), desk.MM{X: desk.TravelXMM/2 + x, Y: desk.TravelYMM/2 + y}))
		})
		if !(worstMM > 0.3 && worstMM < 3) {
			t.Errorf("%s is up to %.2f mm from its profile", name, worstMM)
		}
	}
}

func TestShoveMovesTheHeadUntilAHardStop(t *testing.T) {
	for _, name := range configs.Machines() {
		m := newMachine(gantry.Options{Seed: 2, Machine: name})
		before := m.Pose().Tip
		if m.Shove(desk.MM{X: -3, Y: 4}); distance(m.Pose().Tip, desk.MM{X: before.X - 3, Y: before.Y + 4}) > 1e-6 {
			t.Errorf("%s went from %v to %v", name, before, m.Pose().Tip)
		}
		if went := m.travelled(func() { m.Shove(desk.MM{X: 1000}) }); !(went < 400) {
			t.Errorf("%s went %.0f mm", name, went)
		}
	}
}

func TestSolenoidBurnsOutAtFullCurrentAndNotAtHoldingCurrent(t *testing.T) {
	for duty, burns := range map[float64]bool{1: true, 0.6: false} {
		m := newMachine(gantry.Options{})
		m.Energise(duty)
		if m.wait(30 * time.Second); !m.Pose().StylusDown {
			t.Errorf("at %v it gave up within 30 s", duty)
		}
		if m.wait(30 * time.Second); m.Pose().StylusDown == burns || (m.Wear().Hottest >= 1) != burns {
			t.Errorf("at %v, after a minute: %+v", duty, m.Wear())
		}
	}
}

func TestServoIsSlowAndStaysDownWhenItsPulsesStop(t *testing.T) {
	m := newMachine(gantry.Options{Stylus: "servo"})
	m.Energise(1)
	for i, c := range []struct {
		pulse, wait time.Duration
		down        bool
	}{{0, time.Second, false}, {2 * ms, 115 * ms, false}, {2 * ms, 200 * ms, true}, {0, time.Second, true}, {ms, 75 * ms, true}, {ms, 30 * ms, false}} {
		m.Servo(c.pulse)
		if m.wait(c.wait); m.Pose().StylusDown != c.down {
			t.Errorf("step %d: want down: %v", i, c.down)
		}
	}
}

func TestZStylusMeetsSeededGlassAndTooDeepAPressIsRecorded(t *testing.T) {
	heights := map[int]bool{}
	for seed := range uint64(10) {
		m := newMachine(gantry.Options{Seed: seed, Stylus: "z"})
		m.creep(gantry.Z, 30) // to the hard stop, at 22
		m.creep(gantry.Z, -13)
		if len(m.felt) > 0 {
			t.Fatalf("seed %d: touched at a height of 9", seed)
		}
		m.creep(gantry.Z, -2)
		depth := m.Wear().DeepestMM
		if heights[int(depth*20)] = true; math.Abs(depth-1) > 0.7 || m.Wear().TooDeep != 0 || m.Inputs() != gantry.Probe {
			t.Errorf("seed %d: at a height of 7, %+v", seed, m.Wear())
		}
		if m.creep(gantry.Z, -2); m.Wear().TooDeep != 1 {
			t.Errorf("seed %d: at a height of 5, %+v", seed, m.Wear())
		}
	}
	if len(heights) < 4 {
		t.Errorf("the glass had only %d heights", len(heights))
	}
}

func TestMachineWithNoSwitchesClosesNone(t *testing.T) {
	m := newMachine(gantry.Options{NoSwitches: true})
	if m.creep(gantry.Y, 300); m.Inputs() != 0 {
		t.Errorf("switches %05b at the far end of Y", m.Inputs())
	}
}
