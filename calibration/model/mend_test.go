package model

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/space"
)

// pinhole is a camera 200 mm above the glass, at a place on the bed, turned about the vertical and then about X.
type pinhole struct{ x, y, yaw, pitch float64 }

// plane maps the bed, at a height, into the picture.
func (c pinhole) plane(heightMM float64) Homography {
	sin, cos := math.Sincos(c.pitch)
	z := 200 - heightMM
	return slide(-c.x, -c.y, 0).then(slide(0, 0, -c.yaw)).
		then(Homography{1, 0, 0, 0, cos, -sin * z, 0, sin, cos * z}).then(Homography{1800, 0, 960, 0, 1800, 540, 0, 0, 1})
}

func slide(dx, dy, radians float64) Homography {
	sin, cos := math.Sincos(radians)
	return Homography{cos, -sin, dx, sin, cos, dy, 0, 0, 1}
}

// world is the truth about a rig whose marker rides 15 mm above the glass.
type world struct {
	camera pinhole
	phone  Homography // screen to bed
	lostMM float64
}

func (w world) sight(tips ...space.ArmMM) (heads []MarkerSighting) {
	high := w.camera.plane(15)
	for _, tip := range tips {
		heads = append(heads, MarkerSighting{Tip: tip, Seen: space.CameraPx(high.Apply(space.XY{X: tip.X + w.lostMM + 0.4, Y: tip.Y}))})
	}
	return heads
}

func calibrated(t *testing.T) (world, *Model) {
	w := world{camera: pinhole{pitch: 0.1}, phone: slide(-540, -1200, 0).then(Homography{0, 0.063, 0, 0.063, 0, 0, 0, 0, 1})}
	m := &Model{Screen: action.Screen{Width: 1080, Height: 2400}, ScreenToIdeal: w.phone.then(w.camera.plane(0))}
	m.Camera.Lens = Lens{Centre: space.CameraPx{X: 960, Y: 540}, UnitPx: 1100}
	m.IdealToArm, _ = w.camera.plane(0).inverse()
	var tips []space.ArmMM
	for i := range 15 {
		tips = append(tips, space.ArmMM{X: float64(i%5-2) * 35, Y: float64(i/5-1) * 30})
	}
	if err := m.FitMarker(w.sight(tips...)); err != nil || m.Marker.RMSMM > 0.01 {
		t.Fatalf("%v, %+v", err, m.Marker)
	}
	return w, m
}

func explain(m *Model, w world) (*Model, Cause, error) {
	found := *m
	found.ScreenToIdeal = w.phone.then(w.camera.plane(0))
	return m.Explain(&found, w.sight(space.ArmMM{X: -30}, space.ArmMM{X: 30}))
}

func TestAnyOneBumpIsNamedAndMended(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	some := func(most float64) float64 {
		return math.Copysign(most*(0.2+0.8*random.Float64()), random.Float64()-0.5)
	}
	for i := range 300 {
		w, m := calibrated(t)
		want := CameraMoved
		switch i % 3 {
		case 0:
			w.phone, want = w.phone.then(slide(some(7), some(7), some(0.09))), PhoneMoved
		case 1:
			w.camera.x, w.camera.y, w.camera.yaw = some(3.5), some(3.5), some(0.035)
		case 2:
			w.camera.pitch += some(0.035)
		}
		mended, cause, err := explain(m, w)
		if err != nil || cause != want {
			t.Fatalf("%+v: %q, %v", w, cause, err)
		}
		for _, p := range m.corners() {
			aim := mended.ScreenToArm(p)
			if off := space.Distance(aim, space.ArmMM(w.phone.Apply(space.XY(p)))); off > 0.01 {
				t.Fatalf("%+v: %v is %.2f mm off", w, p, off)
			}
			if off := space.Distance(mended.TipUnder(w.sight(aim)[0].Seen), aim); off > 0.1 {
				t.Fatalf("%+v: the marker puts the head %.2f mm off at %v", w, off, p)
			}
		}
	}
}

func TestTwoFaultsAtOnceAreNotExplainedAway(t *testing.T) {
	for _, harm := range []func(*world){
		func(w *world) { w.lostMM = 1 },
		func(w *world) { w.camera.x, w.phone = 4, w.phone.then(slide(1, 0, 0)) },
		func(w *world) { w.camera.y, w.phone = 4, w.phone.then(slide(0, 0, 0.02)) },
		func(w *world) { w.lostMM, w.phone = 2, w.phone.then(slide(0, 5, 0)) },
	} {
		w, m := calibrated(t)
		harm(&w)
		if _, cause, err := explain(m, w); !errors.Is(err, ErrUnexplained) {
			t.Errorf("%+v was put down to %s", w, cause)
		}
	}
}

func TestFourQuarterTurnsComeBack(t *testing.T) {
	_, m := calibrated(t)
	m.Outline = Outline{{At: space.ScreenPx{X: 100, Y: -40}, Out: space.XY{Y: -1}, Step: 50}}
	right := m.Turned(1)
	// With its top at the panel's right, a turned screen has its first corner there too.
	if right.Screen.Width != 2400 || space.Distance(right.ScreenToArm(space.ScreenPx{}), m.ScreenToArm(space.ScreenPx{X: 1080})) > 1e-6 ||
		space.Distance(right.ScreenToArm(right.Outline[0].At), m.ScreenToArm(m.Outline[0].At)) > 1e-6 || right.Outline[0].Out.X != -1 {
		t.Errorf("turned once: %+v", right)
	}
	back, p := right.Turned(3), space.ScreenPx{X: 12, Y: 345}
	if back.Screen != m.Screen || back.Outline[0] != m.Outline[0] || space.Distance(back.ScreenToArm(p), m.ScreenToArm(p)) > 1e-6 {
		t.Errorf("turned four times: %+v", back)
	}
}
