package e2e

import (
	"math"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/invariants"
	"github.com/robothand/robothand/sim/phone"
)

func (l *lab) bump(kind string, dxMM, dyMM, degrees float64) {
	must(l.t, l.bench.Fault(l.t.Context(), sim.Fault{Kind: kind, DxMM: dxMM, DyMM: dyMM, Degrees: degrees}))
}

func TestTapAfterABumpLands(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	corners := []action.Action{tapAt(60, 150), tapAt(1020, 2250)}
	l.open("settings")
	frame := l.observe().FrameID
	l.bump("bump_phone", 0.4, 0, 0)
	if got := l.send(l.newKey(), tapAt(540, 200), frame); got.outcome != invariants.Committed {
		t.Errorf("a nudge that changed nothing on the screen gave %v", got.err)
	}
	l.showBlank()
	for i, bump := range []sim.Fault{
		{Kind: "bump_phone", DxMM: -7, DyMM: 7, Degrees: 5},
		{Kind: "bump_camera", DxMM: 4, DyMM: 3, Degrees: -2},
		{Kind: "bump_phone", DxMM: 6, DyMM: -8, Degrees: -5},
		{Kind: "bump_camera", Degrees: 0.5},
	} {
		must(t, l.bench.Fault(t.Context(), bump))
		if got := l.commit(corners[i%2]); got.Results[0].Evidence.Place != action.PlaceByCamera {
			t.Errorf("the evidence is %+v", got.Results[0].Evidence)
		}
		l.commit(corners[(i+1)%2])
	}

	// It finds a phone whose screen is dark, and keeps what it has mended over a restart.
	l.fault("screen_off")
	l.bump("bump_phone", 3, 2, 2)
	l.expect(action.ScreenOff, corners[0], "")
	l.mend()
	_ = l.server.end(syscall.SIGKILL)
	l.bump("bump_camera", -3, -2, 1)
	l.demo()
	l.commit(corners[0])
	l.checkInvariants()
}

func TestRigThatCannotBeSureRefuses(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	l.bump("bump_phone", 45, 0, 0)
	l.expect(action.CalibrationLost, tapAt(540, 1200), "")
	l.bump("bump_phone", -45, 0, 0)
	l.commit(tapAt(540, 1200))

	l.bump("bump_phone", 4, 0, 0)
	l.bump("bump_camera", 0, 4, 0)
	l.expect(action.CalibrationLost, tapAt(300, 300), "")
	l.checkInvariants()
}

func TestTapThatLostStepsIsNeverCommitted(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	l.commit(tapAt(300, 600))
	l.fault("lose_steps")
	l.astray = true
	l.expect(action.OutcomeUnknown, tapAt(700, 1600), "")
	l.astray = false
	l.commit(tapAt(300, 900))
	l.checkInvariants()
}

func TestCheapPlotterFindsItsHeadAfterAReset(t *testing.T) {
	t.Parallel()
	l := runningLab(t, "--board", "grbl", "--no-switches", "--no-sensor", "--stylus", "servo")
	flow := sim.ShopFlow()
	// The second shove takes the head out of the camera's picture.
	for i, shove := range [][2]float64{{17, -23}, {100, 100}} {
		l.fault("reset_board")
		l.bump("shove_carriage", shove[0], shove[1], 0)
		time.Sleep(time.Second) // the board's greeting tells the rig of the reset
		l.awaitReady()
		l.commit(tapOn(flow[i]))
	}
	// The button is wide enough to react even to a tap that is some millimetres off.
	l.observe()
	l.fault("lose_steps")
	l.astray = true
	l.expect(action.OutcomeUnknown, tapOn(flow[2]), "")
	l.astray = false
	l.open("launcher")
	l.commit(tapOn(flow[0]))
	l.checkInvariants()
}

func TestCoordinatesFollowATurnedScreen(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	for _, turn := range []struct {
		degrees phone.Rotation
		onPanel func(action.Point) action.Point
	}{
		{90, func(p action.Point) action.Point { return action.Point{X: 1080 - p.Y, Y: p.X} }},
		{270, func(p action.Point) action.Point { return action.Point{X: p.Y, Y: 2400 - p.X} }},
	} {
		must(t, l.bench.Open(t.Context(), sim.Open{App: "settings", Rotation: turn.degrees}))
		time.Sleep(100 * time.Millisecond) // the phone begins to turn
		seen := l.observe()
		if seen.Screen.Width != 2400 || seen.Screen.Height != 1080 {
			t.Fatalf("at %d° the screen is %+v", turn.degrees, seen.Screen)
		}
		l.onPanel = turn.onPanel
		l.expect("", tapAt(1900, 160), seen.FrameID)
	}
	l.open("settings")
	time.Sleep(100 * time.Millisecond)
	if l.onPanel = nil; l.observe().Screen.Width != 1080 {
		t.Fatal("the screen did not turn back")
	}

	// Laid the other way round, a phone has the same outline, and no observation comes between.
	l.bump("bump_phone", 0, 0, 180)
	l.commit(tapAt(800, 200))
	l.checkInvariants()
}

// BenchmarkBump measures how late the first tap after a bump is, against the same tap with no bump.
func BenchmarkBump(b *testing.B) {
	for kind, most := range map[string][2]float64{"bump_phone": {10, 5}, "bump_camera": {5, 2}} {
		b.Run(kind, func(b *testing.B) {
			l := runningLab(b)
			l.open("settings")
			random := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0))
			points := randomPoints(random.Uint64(), l.observe().Screen, 2000)
			timeTap := func(from, to action.Point, before func()) time.Duration {
				l.commit(tapAt(from.X, from.Y))
				before()
				started := time.Now()
				l.commit(tapAt(to.X, to.Y))
				return time.Since(started)
			}
			l.showBlank()
			var dx, dy, degrees float64
			var total, worst time.Duration
			for i := 0; b.Loop(); i++ {
				// Every other bump undoes the last, so that the phone stays on the bed.
				if dx, dy, degrees = -dx, -dy, -degrees; i%2 == 0 {
					sin, cos := math.Sincos(2 * math.Pi * random.Float64())
					dx, dy, degrees = most[0]*cos, most[0]*sin, math.Copysign(most[1], random.Float64()-0.5)
				}
				from, to := points[2*i%len(points)], points[(2*i+1)%len(points)]
				late := timeTap(from, to, func() { l.bump(kind, dx, dy, degrees) }) - timeTap(from, to, func() {})
				total, worst = total+late, max(worst, late)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(total.Milliseconds())/float64(b.N), "ms-late")
			b.ReportMetric(float64(worst.Milliseconds()), "ms-late-worst")
			l.checkInvariants()
			b.Log(l.errorSummary())
		})
	}
}
