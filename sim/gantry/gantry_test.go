package gantry_test

import (
	"flag"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

const ms = time.Millisecond

// machine is a gantry with a clock, and all that its glass felt.
type machine struct {
	*gantry.Gantry
	now  time.Duration
	felt []desk.Contact
}

func newMachine(o gantry.Options) *machine {
	m := &machine{}
	o.Glass = m
	m.Gantry = gantry.New(o)
	m.Enable(true)
	return m
}

func (m *machine) Feel(c desk.Contact) { m.felt = append(m.felt, c) }

func (m *machine) wait(d time.Duration) {
	m.now += d
	m.Advance(m.now)
}

// drive pulses a motor along a trapezoid, and rests.
func (m *machine) drive(motor int, mm, speed, accel float64) {
	steps := int(math.Abs(mm) * gantry.StepsPerMM)
	for i := range steps {
		fromEnd := (float64(min(i, steps-1-i)) + 0.5) / gantry.StepsPerMM
		v := min(speed, math.Sqrt(2*accel*fromEnd))
		m.wait(time.Duration(float64(time.Second) / gantry.StepsPerMM / v))
		m.Step(motor, int(math.Copysign(1, mm)))
	}
	m.wait(50 * ms)
}

func (m *machine) creep(motor int, mm float64) { m.drive(motor, mm, 50, 1000) }

// travelled is how far the tip goes during the steps.
func (m *machine) travelled(steps func()) float64 {
	before := m.Pose().Tip
	steps()
	return distance(before, m.Pose().Tip)
}

func distance(a, b desk.MM) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func TestMotorKeepsItsStepsOnlyWithinItsRatings(t *testing.T) {
	for name, c := range map[string]struct {
		speed, accel float64
		loses        bool
	}{
		"rated":         {300, 5000, false},
		"too fast":      {330, 5000, true},
		"too brisk":     {300, 7500, true},
		"dead stop":     {200, 1e9, true},
		"homing's stop": {80, 1e9, false},
	} {
		m := newMachine(gantry.Options{Seed: 1})
		m.creep(gantry.X, -1)
		went := m.travelled(func() { m.drive(gantry.X, -50, c.speed, c.accel) })
		if lost := math.Abs(went-50) > 0.3; lost != c.loses {
			t.Errorf("%s: 50 mm of pulses went %.2f mm", name, went)
		}
	}
}

func TestHardStopEatsStepsBeyondTheSwitch(t *testing.T) {
	m := newMachine(gantry.Options{})
	m.creep(gantry.Y, 300)
	if m.Inputs() != 1<<gantry.Y {
		t.Errorf("switches %04b at the far end of Y", m.Inputs())
	}
	m.creep(gantry.Y, -1.9)
	if m.Inputs() == 0 {
		t.Error("the switch opened within the overtravel")
	}
	m.creep(gantry.Y, -0.2)
	if m.Inputs() != 0 {
		t.Error("the pulses against the stop were kept")
	}
}

func TestUnpoweredMotorIgnoresPulses(t *testing.T) {
	m := newMachine(gantry.Options{})
	m.Enable(false)
	if went := m.travelled(func() { m.creep(gantry.X, -5) }); went != 0 {
		t.Errorf("went %v mm", went)
	}
}

func TestOneCoreXYMotorMovesTheHeadDiagonally(t *testing.T) {
	m := newMachine(gantry.Options{Machine: "corexy"})
	before := m.Pose().Tip
	m.creep(gantry.Y, -10)
	if off := distance(m.Pose().Tip, desk.MM{X: before.X - 5, Y: before.Y + 5}); off > 0.2 {
		t.Errorf("from %v to %v", before, m.Pose().Tip)
	}
}

func TestFlawsStayWithinTheReference(t *testing.T) {
	var skewed, scaled, slack bool
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(gantry.Options{Seed: rapid.Uint64().Draw(t, "seed")})
		origin, alongX, alongY := m.BedAt(0, 0), m.BedAt(-100, 0), m.BedAt(0, -100)
		skew := math.Abs(math.Atan2(origin.X-alongY.X, origin.Y-alongY.Y)) * 180 / math.Pi
		scale := max(math.Abs(distance(origin, alongX)-100), math.Abs(distance(origin, alongY)-100))
		m.creep(gantry.X, -1)
		backlash := m.travelled(func() { m.creep(gantry.X, -1) }) - m.travelled(func() { m.creep(gantry.X, 1) })
		if skew > 1 || scale > 0.5 || backlash < -1e-9 || backlash > 0.1005 {
			t.Fatalf("skew %.2f°, scale error %.2f %%, backlash %.3f mm", skew, scale, backlash)
		}
		skewed, scaled, slack = skewed || skew > 0.5, scaled || scale > 0.25, slack || backlash > 0.05
	})
	if !skewed || !scaled || !slack {
		t.Errorf("no seed had a large flaw: skew %v, scale %v, backlash %v", skewed, scaled, slack)
	}
}

func TestGlassFeelsAPressAsTheDeskPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(gantry.Options{Seed: rapid.Uint64().Draw(t, "seed")})
		start := time.Duration(rapid.IntRange(0, 5000).Draw(t, "start")) * time.Microsecond
		held := time.Duration(rapid.IntRange(1, 60_000).Draw(t, "held")) * time.Microsecond
		m.wait(start)
		m.Energise(1)
		m.wait(held)
		m.Energise(0)
		m.wait(100 * ms)
		if held < 15*ms {
			if len(m.felt) > 0 {
				t.Fatalf("a pulse of %v reached the glass", held)
			}
			return
		}
		down, up := m.felt[0], m.felt[len(m.felt)-1]
		if down.Phase != desk.Down || down.Time != start+15*ms || up.Phase != desk.Up || up.Time != start+held+15*ms {
			t.Fatalf("felt %v, then %v", down, up)
		}
		for i, c := range m.felt[1:] {
			if gap := c.Time - m.felt[i].Time; gap < 0 || gap > 5*ms || distance(c.At, m.Pose().Tip) > 0.05 {
				t.Fatalf("felt %v after %v, with the tip at %v", c, m.felt[i], m.Pose().Tip)
			}
		}
	})
}

func TestHoldingCurrentHoldsButDoesNotStrike(t *testing.T) {
	m := newMachine(gantry.Options{})
	for _, c := range []struct {
		duty float64
		down bool
	}{{0.3, false}, {1, true}, {0.3, true}, {0.1, false}} {
		m.Energise(c.duty)
		if m.wait(20 * ms); m.Pose().StylusDown != c.down {
			t.Errorf("at duty %v, want down: %v", c.duty, c.down)
		}
	}
}

func TestSensorClosesOnlyThroughAGroundedTip(t *testing.T) {
	for _, fitted := range []bool{true, false} {
		m := newMachine(gantry.Options{NoSensor: !fitted})
		m.Energise(1)
		m.wait(20 * ms)
		if closed := m.Inputs() == gantry.Probe; closed != fitted {
			t.Errorf("sensor fitted: %v; closed: %v", fitted, closed)
		}
		m.LoseGround()
		m.wait(5 * ms)
		if m.Inputs() != 0 || m.felt[len(m.felt)-1].Grounded {
			t.Error("a tip with no ground still conducts")
		}
	}
}
