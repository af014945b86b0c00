package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/space"
)

// slackMachine has backlash, and millimetres that bend by up to bendMM.
type slackMachine struct {
	toScreen Homography
	backlash space.ArmMM
	bendMM   float64
}

func (s slackMachine) touch(from, to space.ArmMM) Touch {
	x, y := to.X-math.Copysign(s.backlash.X/2, to.X-from.X), to.Y-math.Copysign(s.backlash.Y/2, to.Y-from.Y)
	u, v := (x-110)/80, (y-70)/80
	return Touch{Screen: space.ScreenPx(s.toScreen.Apply(space.XY{X: x + s.bendMM*(u*u*u-u*v), Y: y + s.bendMM*(u*u+v*v)})), Arm: to, From: from}
}

func TestAimAllowsForBacklashAndBendEvenAfterThePhoneMoves(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		fit, _, arm := fitted(t, seed)
		machine := slackMachine{backlash: space.ArmMM{X: 0.5 * random.Float64(), Y: 0.5 * random.Float64()}, bendMM: float64(seed % 2)}
		machine.toScreen, _ = arm.inverse()
		anywhere := func() space.ScreenPx { return space.ScreenPx{X: 1080 * random.Float64(), Y: 2400 * random.Float64()} }
		var touches []Touch
		var at space.ArmMM
		for range 45 {
			touch := machine.touch(at, fit.ScreenToArm(anywhere()))
			touch.Screen.X, touch.Screen.Y = touch.Screen.X+0.4*random.NormFloat64(), touch.Screen.Y+0.4*random.NormFloat64()
			touches, at = append(touches, touch), touch.Arm
		}
		if err := fit.FitArm(touches); err != nil {
			t.Fatal(err)
		}
		if bent := fit.Arm.Bend != nil; bent != (machine.bendMM > 0) || space.Distance(fit.Arm.BacklashMM, machine.backlash) > 0.04 {
			t.Errorf("seed %d: fitted %+v to %+v", seed, fit.Arm, machine)
		}

		moved := fit.Moved(Homography{1, 0, 60, 0, 1, -80, 0, 0, 1})
		machine.toScreen = machine.toScreen.then(Homography{1, 0, -60, 0, 1, 80, 0, 0, 1})
		for range 200 {
			want := anywhere()
			touch := machine.touch(at, moved.Aim(at, want))
			if off := space.Distance(touch.Screen, want) / fit.PxPerMM(); off > 0.2 {
				t.Fatalf("seed %d: a tap on %v is %.2f mm off", seed, want, off)
			}
			at = touch.Arm
		}
	}
}
