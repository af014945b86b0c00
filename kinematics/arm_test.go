package kinematics_test

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

// The box that holds the bench's phone however it lies, as offsets from the middle.
const phoneHalfX, phoneHalfY = 86.5, 48.5

func shipped(t rapid.TB, machine, stylus string) configs.Config {
	c, err := configs.Default().Fitted(machine, stylus)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// drawArm is a shipped machine with other links and motors.
func drawArm(t *rapid.T) *kinematics.Arm {
	c := shipped(t, rapid.SampledFrom(configs.Machines()).Draw(t, "machine"), rapid.SampledFrom([]string{configs.Solenoid, configs.ZStylus}).Draw(t, "stylus"))
	m := &c.Machine
	m.SpeedMMS, m.AccelMMS2 = rapid.Float64Range(5, 2000).Draw(t, "speed"), rapid.Float64Range(10, 50_000).Draw(t, "accel")
	m.Rotary.SpeedDegS, m.Rotary.AccelDegS2 = m.SpeedMMS, m.AccelMMS2
	longer := rapid.Float64Range(-3, 3).Draw(t, "longer")
	m.Delta.RodMM, m.SCARA.ForeMM = m.Delta.RodMM+longer, m.SCARA.ForeMM+longer
	if rapid.Bool().Draw(t, "other hand") {
		m.SCARA.ShoulderDeg, m.SCARA.ElbowDeg = configs.Pair{155, 275}, configs.Pair{45, 150}
	}
	return c.Arm()
}

// drawTip is a place over the phone.
func drawTip(t *rapid.T, a *kinematics.Arm) kinematics.Tip {
	offset := func(label string, most float64) float64 {
		return float64(rapid.IntRange(-1000, 1000).Draw(t, label)) / 1000 * most
	}
	middle := space.Between(a.Least, a.Most, 0.5)
	tip := kinematics.Tip{At: space.ArmMM{X: middle.X + offset("x", phoneHalfX), Y: middle.Y + offset("y", phoneHalfY)}}
	if len(a.Joints) == 3 {
		tip.HeightMM = a.RideMM + offset("height", 4)
	}
	return tip
}

func apart(a, b kinematics.Tip) float64 {
	return math.Hypot(space.Distance(a.At, b.At), a.HeightMM-b.HeightMM)
}

func poseAt(t rapid.TB, a *kinematics.Arm, tip kinematics.Tip) kinematics.Joints {
	pose, ok := a.Inverse(tip)
	if !ok {
		t.Fatalf("%v is out of range, at %v", tip, pose)
	}
	return pose
}

func TestEveryMachineReachesThePhoneAndForwardUndoesInverse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawArm(t)
		tip := drawTip(t, a)
		if back := a.Forward(a.Pose(a.Motors(poseAt(t, a, tip)))); !a.Reaches(tip.At) || !(apart(tip, back) < 1e-9) {
			t.Fatalf("%v came back as %v", tip, back)
		}
	})
}

func TestPosesMatchSumsDoneByHand(t *testing.T) {
	// Level arms put the elbows 200 mm out, so the 290 mm rods hang by 210 mm.
	for machine, c := range map[string]struct {
		pose kinematics.Joints
		want kinematics.Tip
	}{
		configs.CoreXY: {kinematics.Joints{30, 20}, kinematics.Tip{At: space.ArmMM{X: 30, Y: 20}}},
		configs.SCARA:  {kinematics.Joints{-90, -90}, kinematics.Tip{At: space.ArmMM{X: -40, Y: 90}}},
		configs.Delta:  {kinematics.Joints{}, kinematics.Tip{At: space.ArmMM{X: 110, Y: 140}, HeightMM: 240 - 210}},
	} {
		if got := shipped(t, machine, "").Arm().Forward(c.pose); !(apart(got, c.want) < 1e-9) {
			t.Errorf("%s: got %v", machine, got)
		}
	}
}

func TestInverseNeverPassesAJointsLimit(t *testing.T) {
	refused := 0
	rapid.Check(t, func(t *rapid.T) {
		a, anywhere := drawArm(t), rapid.Float64Range(-300, 400)
		tip := kinematics.Tip{At: space.ArmMM{X: anywhere.Draw(t, "x"), Y: anywhere.Draw(t, "y")}, HeightMM: a.RideMM}
		pose, ok := a.Inverse(tip)
		if !ok {
			if refused++; a.Reaches(tip.At) {
				t.Fatalf("reaches %v", tip)
			}
			return
		}
		for i, j := range a.Joints {
			if pose[i] < j.Least || pose[i] > j.Most || !(apart(a.Forward(pose), tip) < 1e-6) {
				t.Fatalf("%v gave %v", tip, pose)
			}
		}
	})
	if refused == 0 {
		t.Error("no place was refused")
	}
}

func TestReachLeavesOutTheMargin(t *testing.T) {
	for _, machine := range []string{configs.Cartesian, configs.SCARA} {
		for p, want := range map[space.ArmMM]bool{
			{X: 1, Y: 1}: true, {X: 219, Y: 139}: true,
			{X: 0.99, Y: 70}: false, {X: 219.01, Y: 70}: false, {X: 110, Y: 0.99}: false, {X: 110, Y: 139.01}: false,
			{X: math.NaN(), Y: 70}: false, {X: 110, Y: math.Inf(1)}: false,
		} {
			if got := shipped(t, machine, "").Arm().Reaches(p); got != want {
				t.Errorf("%s: Reaches(%v) = %v", machine, p, got)
			}
		}
	}
}
