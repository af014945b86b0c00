package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// randomPoints draws from the whole screen, out to its very edge.
func randomPoints(seed uint64, screen action.Screen, n int) (points []action.Point) {
	random := rand.New(rand.NewPCG(seed, 0))
	for len(points) < n {
		if p := (action.Point{X: float64(random.IntN(screen.Width)), Y: float64(random.IntN(screen.Height))}); screen.Contains(p) {
			points = append(points, p)
		}
	}
	return points
}

func TestRandomTapsLandWithinHalfAMillimetre(t *testing.T) {
	t.Parallel()
	tapAtRandom(t)
}

func TestStockGRBLLandsWithinHalfAMillimetre(t *testing.T) {
	t.Parallel()
	tapAtRandom(t, stockGRBL(t)...)
}

// tapAtRandom calibrates afresh, and taps out to the very edge. The calibration tests have other seeds.
func tapAtRandom(t *testing.T, flags ...string) {
	seeds := uint64(1)
	if thorough {
		seeds = 5
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) {
			t.Parallel()
			l := newLab(t, append([]string{"--seed", fmt.Sprint(seed + 1)}, flags...)...)
			l.demo()
			l.showBlank()
			l.startHistory()
			points := randomPoints(seed, l.observe().Screen, 100)
			for _, p := range points {
				l.commit(tapAt(p.X, p.Y))
			}
			l.checkInvariants()
			t.Log(l.errorSummary())
		})
	}
}

// errorSummary is for a history of taps that all committed.
func (l *lab) errorSummary() string {
	mean, worst := 0.0, 0.0
	for i, touch := range l.felt().Touches {
		miss := phone.DistanceMM(touch.Start(), space.ScreenPx(l.attempts[i].Action.Points()[0]))
		mean, worst = mean+miss/float64(len(l.attempts)), max(worst, miss)
	}
	return fmt.Sprintf("error over %d taps: mean %.3f mm, worst %.3f mm", len(l.attempts), mean, worst)
}
