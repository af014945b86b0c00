package native

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/space"
)

// floor is a tap's travel time, with 15 ms down, 40 held and 15 up.
func (b *bench) floor(from, to space.ArmMM) time.Duration {
	return b.planner.MoveTime(from, to) + 70*ms
}

// tapAround taps random points one call at a time, and returns the time taken as a share of the floor.
func (b *bench) tapAround(taps int, permitTakes time.Duration) float64 {
	random := rand.New(rand.NewPCG(3, 4))
	b.must(b.MoveTo(b.t.Context(), b.anywhere(random)))
	var floor time.Duration
	began := time.Now()
	for i := range taps {
		s := tapAt(b.anywhere(random))
		s.Permit = func() error { time.Sleep(permitTakes); return nil }
		floor += b.floor(b.Position(), s.At)
		report, err := b.Stroke(b.t.Context(), s)
		b.must(err)
		b.with(func() {
			if len(b.touches) != i+1 {
				b.t.Fatalf("the glass felt %d touches of %d taps", len(b.touches), i+1)
			}
			b.checkTap(b.touches[i], s.At, report)
		})
	}
	took := time.Since(began)
	b.t.Logf("%d taps took %v each, against a floor of %v: %.3f times", taps, took/time.Duration(taps), floor/time.Duration(taps), took.Seconds()/floor.Seconds())
	return took.Seconds() / floor.Seconds()
}

func TestTapsKeepToTheFloor(t *testing.T) {
	// The slowest permit outlasts a short travel.
	for permitTakes, most := range map[time.Duration]float64{0: 1, 110 * ms: 1.01} {
		t.Run("permit in "+permitTakes.String(), func(t *testing.T) {
			onBench(t, build{}, func(b *bench) {
				if times := b.tapAround(1000, permitTakes); times > most {
					b.t.Errorf("took %.3f times the floor", times)
				}
			})
		})
	}
}

func (b *bench) damageOneIn(bytes int) {
	b.with(func() { b.damages = func() bool { return b.random.IntN(bytes) == 0 } })
}

func TestEveryStrokeLandsOnceOverADamagedLine(t *testing.T) {
	for name, c := range map[string]struct {
		build
		taps, oneIn int
	}{
		"host":        {build{}, 1000, 200},
		"avr":         {build{image: true}, 20, 200},
		"host, worse": {build{}, 100, 50},
		"delta":       {build{Options: gantry.Options{Machine: configs.Delta}}, 50, 200},
	} {
		t.Run(name, func(t *testing.T) {
			powered(t, c.build, func(b *bench) {
				b.damageOneIn(c.oneIn)
				b.must(b.Prepare(b.t.Context()))
				b.tapAround(c.taps, 0)
			})
		})
	}
}

func TestQueuedStrokesNeverWaitOnTheCable(t *testing.T) {
	onBoth(t, build{}, func(b *bench) {
		random := rand.New(rand.NewPCG(5, 6))
		from := b.onScreen(0.3, 0)
		b.must(b.MoveTo(b.t.Context(), from))
		b.damageOneIn(200)
		var keys []firmware.Stroke
		for range 25 {
			keys = append(keys, tapAt(b.onScreen(0.25+random.Float64()/5, random.Float64()-0.5)))
		}
		reports, err := b.Strokes(b.t.Context(), keys)
		felt := b.felt()
		if err != nil || len(reports) != len(keys) || len(felt) != len(keys) {
			b.t.Fatalf("got %d reports and %v, and the glass felt %d touches", len(reports), err, len(felt))
		}
		for i, key := range keys {
			b.checkTap(felt[i], key.At, reports[i])
			if i > 0 && felt[i].down.Sub(felt[i-1].down) > b.floor(keys[i-1].At, key.At) {
				b.t.Errorf("key %d came %v after the last, and the floor is %v", i, felt[i].down.Sub(felt[i-1].down), b.floor(keys[i-1].At, key.At))
			}
		}
	})
}

// flood fills the line to the board with sound frames. Each earns a status, which fills the line back.
func (b *bench) flood() {
	frame := appendFrame(nil, pack(kindHello, hello{version, b.link.session}))
	b.background.Go(func() {
		for ; b.running.Err() == nil; time.Sleep(ms) {
			b.with(func() {
				for now := time.Since(b.epoch); b.cable.ToBoard.Free() < now+ms; {
					b.cable.ToBoard.Send(now, frame...)
				}
			})
		}
	})
}

func TestImageLosesNoStepAtFullSpeedOnBothAxesUnderTraffic(t *testing.T) {
	onBench(t, build{image: true}, func(b *bench) {
		b.flood()
		var diagonals []firmware.Stroke
		for range 4 {
			diagonals = append(diagonals, tapAt(space.ArmMM{X: 40, Y: 2}), tapAt(space.ArmMM{X: 176, Y: 138}))
		}
		reports, err := b.Strokes(b.t.Context(), diagonals)
		b.must(err)
		felt := b.felt()
		for i, s := range diagonals {
			b.checkTap(felt[i], s.At, reports[i])
			if i > 0 && felt[i].down.Sub(felt[i-1].down) > b.floor(diagonals[0].At, diagonals[1].At) {
				b.t.Errorf("a diagonal took %v, so it was not at full speed", felt[i].down.Sub(felt[i-1].down))
			}
		}
	})
}

func TestImageLosesNoStepAtFullSpeedOnThreeJointsUnderTraffic(t *testing.T) {
	onBench(t, build{image: true, Options: gantry.Options{Machine: configs.Delta}}, func(b *bench) {
		b.flood()
		// The three arms swing together, far enough to cruise, and stay above the glass.
		high, low := kinematics.Joints{29, 29, 29}, kinematics.Joints{2, 2, 2}
		b.must(b.MoveTo(b.t.Context(), b.config.Machine.Middle()))
		for _, to := range []kinematics.Joints{low, high, low, high, low, high, low} {
			t, _ := kinematics.Cartesian(b.planner.Spec).Travel(b.planner.pose(b.at), to)
			swing := motion{end: b.at}
			swing.follow(b.planner, t.Duration(), t.At)
			if to == high && t.TopSpeed()*(high[0]-low[0]) < 0.999*gantry.SpeedMMPerS {
				b.t.Fatal("the swing does not reach full speed")
			}
			b.must(b.travel(b.t.Context(), swing))
		}
		b.tap(b.onScreen(0.2, 0.2))
	})
}
