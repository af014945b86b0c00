package e2e

import (
	"math"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
)

func TestPhoneRecognisesEachGesture(t *testing.T) {
	t.Parallel()
	for _, machine := range []string{"cartesian", "corexy"} {
		t.Run(machine, func(t *testing.T) {
			var flags []string
			if machine == "cartesian" {
				t.Parallel()
			} else {
				long(t)
				flags = []string{"--machine", machine}
			}
			l := runningLab(t, flags...)
			l.showBlank()
			l.commit(action.Action{Type: action.DoubleTap, Target: action.At(300, 500)})
			l.commit(action.Action{Type: action.LongPress, Target: action.At(800, 1500)})
			swipe := l.commit(action.Action{Type: action.Swipe, From: &action.Point{X: 200, Y: 2000}, To: &action.Point{X: 900, Y: 600}, DurationMs: new(600)})
			for _, edge := range []action.Point{{X: 0, Y: 1200}, {X: 1079, Y: 700}, {X: 540, Y: 0}, {X: 540, Y: 2399}, {X: 32, Y: 32}} {
				l.commit(tapAt(edge.X, edge.Y))
			}
			l.checkInvariants()

			touches := l.felt().Touches
			if touches[1].Gesture != phone.DoubleTap || touches[2].Gesture != phone.LongPress || !touches[3].Moved() {
				t.Errorf("the phone felt %+v", touches[:4])
			}
			if held := touches[2].DurationMs; held < 800 || held > 900 {
				t.Errorf("a long press of 800 ms was held for %.0f ms", held)
			}
			if said := l.receipt(swipe.IdempotencyKey).DurationMs; math.Abs(float64(said)-touches[3].DurationMs) > 60 {
				t.Errorf("the receipt says that the swipe took %d ms, and the phone felt %.0f ms", said, touches[3].DurationMs)
			}
		})
	}
}
