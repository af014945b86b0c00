package controller

import (
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
)

func TestStagesAddUpToTheWholeWhateverABoardReports(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		near := func() time.Time { return time.Now().Add(time.Duration(rng.IntN(600)-400) * time.Millisecond) }
		for range 200 {
			s, began := newStopwatch(), time.Now()
			for range rng.IntN(4) {
				time.Sleep(time.Duration(rng.IntN(100)) * time.Millisecond)
				s.lap(action.StageLook)
				time.Sleep(time.Duration(rng.IntN(300)) * time.Millisecond)
				s.strokes(firmware.Report{Sent: rng.IntN(4) > 0, Down: near(), Up: near()})
			}
			s.finish()
			sum := 0.0
			for stage, ms := range s.milliseconds() {
				if sum += ms; ms <= 0 {
					t.Fatalf("%s took %v ms", stage, ms)
				}
			}
			if whole := float64(time.Since(began).Milliseconds()); sum != whole {
				t.Fatalf("the stages %v add up to %v ms of %v", s.spent, sum, whole)
			}
		}
	})
}
