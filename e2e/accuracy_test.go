package e2e

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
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
	tapFiveSeeds(t)
}

func TestStockGRBLLandsWithinHalfAMillimetre(t *testing.T) {
	t.Parallel()
	tapFiveSeeds(t, stockGRBL(t)...)
}

func tapFiveSeeds(t *testing.T, flags ...string) {
	for seed := range uint64(5) {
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

func BenchmarkTap(b *testing.B) {
	b.Run("native", func(b *testing.B) { timeTaps(b, 1, "--board", "native") })
	b.Run("batch", func(b *testing.B) { timeTaps(b, action.MaxActions, "--board", "native") })
	b.Run("grbl", func(b *testing.B) { timeTaps(b, 1, "--board", "grbl") })
	b.Run("stock", func(b *testing.B) { timeTaps(b, 1, stockGRBL(b)...) })
}

// timeTaps measures request to committed over REST, beside the floor for the same points.
func timeTaps(b *testing.B, perRequest int, flags ...string) {
	l := runningLab(b, flags...)
	l.showBlank()
	fitted, err := model.Load(l.rigFile("calibration.json"))
	must(b, err)
	points := randomPoints(uint64(time.Now().UnixNano()), fitted.Screen, 5000)
	gantry := configs.Default().Arm()
	l.commit(tapAt(points[0].X, points[0].Y))
	var floor time.Duration
	var waiting []action.Point
	for i := 1; b.Loop(); i++ {
		last, p := points[(i-1)%len(points)], points[i%len(points)]
		if waiting = append(waiting, p); len(waiting) == perRequest {
			if failure := l.tapAll(waiting).Failure(); failure != nil {
				b.Fatal(failure)
			}
			waiting = nil
		}
		from, to := fitted.ScreenToArm(space.ScreenPx(last)), fitted.ScreenToArm(space.ScreenPx(p))
		alongX, alongY := gantry.MoveTime(from, space.ArmMM{X: to.X, Y: from.Y}), gantry.MoveTime(from, space.ArmMM{X: from.X, Y: to.Y})
		floor += max(alongX, alongY) + 70*time.Millisecond
	}
	if len(waiting) > 0 {
		b.Fatalf("use a -benchtime that is a multiple of %dx", perRequest)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/tap")
	b.ReportMetric(floor.Seconds()*1000/float64(b.N), "ms/floor")
	b.ReportMetric(float64(b.Elapsed())/float64(floor), "×floor")
	l.checkInvariants()
}
