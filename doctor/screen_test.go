package doctor

import (
	"image"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/vision"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// studio takes single pictures of a bench, on which no rig runs.
type studio struct {
	t     *testing.T
	bench sim.Client
}

func newStudio(t *testing.T, seed uint64) studio {
	bench := must(sim.Start(sim.Options{Seed: seed}))
	t.Cleanup(func() { _ = bench.Close() })
	return studio{t, bench.Client()}
}

func (s studio) do(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s studio) shoot(spoil func(from gocv.Mat, to *gocv.Mat)) vision.Shot {
	reply, err := http.Get(s.bench.URL + "/camera.jpg")
	if err != nil {
		s.t.Fatal(err)
	}
	defer reply.Body.Close()
	jpeg := must(io.ReadAll(reply.Body))
	if spoil != nil {
		picture, spoilt := must(gocv.IMDecode(jpeg, gocv.IMReadColor)), gocv.NewMat()
		defer picture.Close()
		defer spoilt.Close()
		spoil(picture, &spoilt)
		encoded := must(gocv.IMEncode(gocv.JPEGFileExt, spoilt))
		defer encoded.Close()
		jpeg = slices.Clone(encoded.GetBytes())
	}
	return must(vision.NewShot(jpeg, time.Now()))
}

// until waits out the camera's delay and the screen's transitions.
func (s studio) until(what string, holds func() bool) {
	s.t.Helper()
	for giveUp := time.Now().Add(20 * time.Second); !holds(); {
		if time.Now().After(giveUp) {
			s.t.Fatalf("never saw %s", what)
		}
	}
}

// faultsIn judges a shot as doctor does before any calibration.
func faultsIn(shot vision.Shot) (causes []Cause) {
	if covered(shot) {
		return []Cause{CameraCovered}
	}
	s, ok := findScreen(shot, nil)
	if !ok {
		return []Cause{PhoneUnseen}
	}
	defer s.close()
	for _, f := range s.judge(shot) {
		if f.Cause != "" {
			causes = append(causes, f.Cause)
		}
	}
	return causes
}

func TestASoundPictureHasNoFault(t *testing.T) {
	for seed, app := range []sim.Open{{App: "launcher"}, {App: "settings"}, {App: "settings", Dark: true}, {App: "signin"}} {
		t.Run(app.App, func(t *testing.T) {
			s := newStudio(t, uint64(seed))
			s.do(s.bench.Open(t.Context(), app))
			for range 3 {
				if got := faultsIn(s.shoot(nil)); len(got) > 0 {
					t.Errorf("found %v", got)
				}
			}
		})
	}
}

func TestABadPictureIsNamedWithNoCalibration(t *testing.T) {
	s := newStudio(t, 1)
	expect := func(want Cause, spoil func(gocv.Mat, *gocv.Mat)) {
		t.Helper()
		s.until(string(want), func() bool { return slices.Equal(faultsIn(s.shoot(spoil)), []Cause{want}) })
	}
	gain := func(by float32) func(gocv.Mat, *gocv.Mat) {
		return func(from gocv.Mat, to *gocv.Mat) { from.ConvertToWithParams(to, gocv.MatTypeCV8UC3, by, 0) }
	}
	s.do(s.bench.Open(t.Context(), sim.Open{App: "settings"}))
	expect(Overexposed, gain(1.4))
	expect(Underexposed, gain(0.25))
	expect(OutOfFocus, func(from gocv.Mat, to *gocv.Mat) {
		gocv.GaussianBlur(from, to, image.Point{}, 3, 3, gocv.BorderReplicate)
	})
	expect(ScreenSmall, func(from gocv.Mat, to *gocv.Mat) {
		gocv.Resize(from, to, image.Pt(1280, 720), 0, 0, gocv.InterpolationArea)
	})
	expect(PhoneUnseen, func(from gocv.Mat, to *gocv.Mat) {
		half := from.Region(image.Rect(0, 0, 960, 1080))
		defer half.Close()
		half.CopyTo(to)
	})
	for kind, want := range map[string]Cause{"heavy_glare": Glare, "screen_off": ScreenOff, "cover_lens": CameraCovered} {
		s.do(s.bench.Open(t.Context(), sim.Open{App: "launcher"}))
		s.do(s.bench.Fault(t.Context(), sim.Fault{Kind: kind}))
		expect(want, nil)
		s.do(s.bench.Mend(t.Context()))
	}
}

func TestABannerIsToldFromOtherChanges(t *testing.T) {
	s := newStudio(t, 1)
	first := s.shoot(nil)
	phone, ok := findScreen(first, nil)
	if !ok {
		t.Fatal("no phone is seen")
	}
	defer phone.close()
	for _, kind := range []string{"tick_clock", "animation"} {
		s.do(s.bench.Fault(t.Context(), sim.Fault{Kind: kind}))
		for range 3 {
			if phone.bannerBetween(first, s.shoot(nil)) {
				t.Errorf("%s passes for a banner", kind)
			}
		}
	}
	s.until("a banner", func() bool {
		if !must(s.bench.State(t.Context())).Notification {
			s.do(s.bench.Fault(t.Context(), sim.Fault{Kind: "notification"}))
		}
		return phone.bannerBetween(first, s.shoot(nil))
	})
	s.do(s.bench.Fault(t.Context(), sim.Fault{Kind: "screen_off"}))
	var dark vision.Shot
	s.until("a dark screen", func() bool { dark = s.shoot(nil); return slices.Contains(faultsIn(dark), ScreenOff) })
	if phone.bannerBetween(first, dark) {
		t.Error("a change of the whole screen passes for a banner")
	}
}
