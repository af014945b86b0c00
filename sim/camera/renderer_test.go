package camera

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

var parked = desk.MM{X: desk.TravelXMM, Y: desk.TravelYMM}

// studio renders moments of one seed with no clock and no network.
type studio struct {
	*renderer
	phone *phone.Phone
	now   moment
}

func newStudio(t testing.TB, seed uint64) *studio {
	p := phone.New(seed)
	o, f, rng := setUp(seed, p.Placement())
	s := &studio{newRenderer(f, rng), p, moment{stage{o, p.Placement(), light{}}, p.View(), parked, desk.Figure{}, 0}}
	t.Cleanup(s.close)
	return s
}

func (s *studio) show(t *testing.T, picture canvas.Canvas) {
	t.Helper()
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture.RGBA); err != nil {
		t.Fatal(err)
	}
	if err := s.phone.ShowPicture(file.Bytes()); err != nil {
		t.Fatal(err)
	}
	s.now.view = s.phone.View()
}

// shoot is the grey picture that a client would decode.
func (s *studio) shoot() *image.Gray {
	var m mats
	defer m.free()
	grey := m.keep(must(gocv.IMDecode(s.render(s.now), gocv.IMReadGrayScale)))
	return &image.Gray{Pix: grey.ToBytes(), Stride: grey.Cols(), Rect: image.Rect(0, 0, grey.Cols(), grey.Rows())}
}

func around(px space.CameraPx, reach int) image.Rectangle {
	return canvas.Around([]space.XY{space.XY(px)}).Inset(-reach)
}

func eachPixel(picture *image.Gray, box image.Rectangle, see func(x, y, level float64)) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			see(float64(x), float64(y), float64(picture.GrayAt(x, y).Y))
		}
	}
}

func level(picture *image.Gray, px space.CameraPx, reach int) (mean float64) {
	box := around(px, reach)
	eachPixel(picture, box, func(_, _, level float64) { mean += level / float64(box.Dx()*box.Dy()) })
	return mean
}

func (s *studio) onScreen(x, y float64) space.CameraPx {
	return s.now.optics.project(s.now.placement.ToBed(space.ScreenPx{X: x, Y: y}), 0)
}

func TestDiscsAppearWhereThePinholePutsThemEvenAfterBumps(t *testing.T) {
	s := newStudio(t, 4)
	discs := []space.XY{{X: 100.3, Y: 120}, {X: 980, Y: 130.7}, {X: 540, Y: 1200}, {X: 90, Y: 2290}, {X: 985.5, Y: 2280}}
	picture := canvas.New(phone.WidthPx, phone.HeightPx, color.Black)
	for _, disc := range discs {
		picture.Disc(disc, 16, color.Gray{Y: 200})
	}
	s.show(t, picture)
	for _, bump := range []func(){
		func() {},
		func() { s.now.optics.bump(desk.MM{X: 4, Y: -3}, 2) },
		func() { s.phone.Bump(desk.MM{X: -6, Y: 2}, -3); s.now.placement = s.phone.Placement() },
	} {
		bump()
		frame := s.shoot()
		for _, disc := range discs {
			want := s.onScreen(disc.X, disc.Y)
			dark, weight, got := level(frame, want, 30), 0.0, space.CameraPx{}
			eachPixel(frame, around(want, 14), func(x, y, level float64) {
				w := max(level-dark-15, 0)
				weight, got.X, got.Y = weight+w, got.X+w*x, got.Y+w*y
			})
			if miss := space.Distance(want, space.CameraPx{X: got.X / weight, Y: got.Y / weight}); !(miss < 0.15) {
				t.Errorf("the disc at %v is %.2f px from %v", disc, miss, want)
			}
		}
	}
}

func TestArmRidesAboveTheGlassAndCastsAShadow(t *testing.T) {
	s := newStudio(t, 2)
	s.show(t, canvas.New(phone.WidthPx, phone.HeightPx, color.White))
	bare, o, f := s.shoot(), s.now.optics, s.flaws
	tip := desk.MM{X: s.now.placement.Centre.X + 55, Y: s.now.placement.Centre.Y - 10}
	s.now.tip = tip
	frame := s.shoot()

	for row, bits := range marker {
		for column, bit := range bits {
			cell := desk.MM{X: tip.X + f.markerShift.X + 2.3*(float64(column)-1.5), Y: tip.Y + f.markerShift.Y - 2.3*(float64(row)-1.5)}
			if got := level(frame, o.project(cell, 15), 5); bit == '1' && got < 150 || bit == '0' && got > 50 {
				t.Errorf("cell %d, %d of the marker is at level %.0f", row, column, got)
			}
		}
	}
	if parallax := space.Distance(o.project(tip, 15), o.project(tip, 0)); parallax < 10 {
		t.Errorf("a parallax of %.1f px proves nothing", parallax)
	}
	if groove := level(frame, o.project(desk.MM{X: tip.X, Y: tip.Y + 30}, 15), 5); groove > 100 {
		t.Errorf("the beam is at level %.0f", groove)
	}
	shaded := 0
	eachPixel(frame, around(o.project(tip, 15), 170), func(x, y, level float64) {
		at := o.trace(space.CameraPx{X: x, Y: y}, 15)
		beside := at.Y < tip.Y-11 || math.Abs(at.X-tip.X) > 11
		if beside && level < 0.85*float64(bare.GrayAt(int(x), int(y)).Y) {
			shaded++
		}
	})
	if shaded < 2000 {
		t.Errorf("only %d px are in shadow", shaded)
	}
}

func TestArmIsNeverCutOffByItsBox(t *testing.T) {
	for seed := range uint64(30) {
		o, f, rng := setUp(seed, phone.New(seed).Placement())
		o.bump(desk.MM{}, between(rng, -180, 180)*float64(seed%2))
		tip := desk.MM{X: between(rng, 0, desk.TravelXMM), Y: between(rng, 0, desk.TravelYMM)}
		boxes := armBoxes(o, f, head{tip: tip})
		for i := 0; i < WidthPx*HeightPx; i += 97 {
			px := image.Pt(i%WidthPx, i/WidthPx)
			at := o.trace(space.CameraPx{X: float64(px.X), Y: float64(px.Y)}, armHeightMM)
			if math.Abs(at.X-tip.X) < beamMM/2 && at.Y > tip.Y-headMM/2 && !slices.ContainsFunc(boxes, px.In) {
				t.Fatalf("seed %d: the arm at %v is outside %v", seed, px, boxes)
			}
		}
	}
}

func TestStillSceneHasNoiseFlickerDriftVignetteAndGlare(t *testing.T) {
	s := newStudio(t, 3)
	s.show(t, canvas.New(phone.WidthPx, phone.HeightPx, color.Gray{Y: 160}))
	spot, bed := s.onScreen(540, 1200), space.CameraPx{X: 100, Y: 540}
	first, second, noise := s.shoot(), s.shoot(), 0.0
	eachPixel(first, around(spot, 50), func(x, y, level float64) {
		noise += math.Abs(level-float64(second.GrayAt(int(x), int(y)).Y)) / 1e4
	})
	if noise < 1 || noise > 6 {
		t.Errorf("two frames of one moment differ by %.2f levels", noise)
	}
	glare := s.now.optics.project(s.flaws.glareAt, 0)
	if gain := level(first, glare, 5) - level(first, space.CameraPx{X: glare.X + math.Copysign(300, 960-glare.X), Y: glare.Y}, 5); gain < 30 {
		t.Errorf("the glare adds %.0f levels", gain)
	}
	if corner, edge := level(first, space.CameraPx{X: 60, Y: 1020}, 55), level(first, space.CameraPx{X: 960, Y: 1020}, 55); corner > 0.92*edge {
		t.Errorf("the bed is %.0f in a corner and %.0f nearer the middle", corner, edge)
	}

	swing := func(step time.Duration, measure func(*image.Gray) float64) float64 {
		least, most := math.Inf(1), 0.0
		for range 6 {
			s.now.age += step
			v := measure(s.shoot())
			least, most = min(least, v), max(most, v)
		}
		return most/least - 1
	}
	if drift := swing(2*time.Second, func(f *image.Gray) float64 { return level(f, bed, 40) }); drift < 0.03 {
		t.Errorf("exposure drifts by %.3f", drift)
	}
	if flicker := swing(110*time.Millisecond, func(f *image.Gray) float64 { return level(f, spot, 10) / level(f, bed, 40) }); flicker < 0.015 {
		t.Errorf("the screen flickers by %.3f", flicker)
	}
}

func TestPhoneAndArmOutOfViewStillRender(t *testing.T) {
	s := newStudio(t, 1)
	s.now.optics.bump(desk.MM{X: 900, Y: -900}, 45)
	if bed := level(s.shoot(), space.CameraPx{X: 960, Y: 540}, 50); bed < 100 || bed > 170 {
		t.Errorf("the bare bed is at level %.0f", bed)
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		name   string
		change func(s *studio, i int, views []phone.View)
	}{
		{"still", func(*studio, int, []phone.View) {}},
		{"arm moving", func(s *studio, i int, _ []phone.View) { s.now.tip = desk.MM{X: float64(40 + i%140), Y: 70} }},
		{"screen changing", func(s *studio, i int, views []phone.View) { s.now.view = views[i%len(views)] }},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := newStudio(b, 1)
			s.now.tip = desk.MM{X: 110, Y: 70}
			views := slidingViews(s.phone)
			s.render(s.now)
			for i := 0; b.Loop(); i++ {
				c.change(s, i, views)
				s.render(s.now)
			}
		})
	}
}

// slidingViews are those of the shop sliding over the launcher.
func slidingViews(p *phone.Phone) (views []phone.View) {
	icon := p.Placement().ToBed(space.ScreenPx(phone.ShopFlow()[0].At))
	p.Feel(desk.Contact{Phase: desk.Down, At: icon, Grounded: true})
	p.Feel(desk.Contact{Phase: desk.Up, At: icon, Time: 40 * time.Millisecond, Grounded: true})
	for range 4 {
		time.Sleep(55 * time.Millisecond)
		views = append(views, p.View())
	}
	return views
}
