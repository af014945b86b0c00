package procedure

import (
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

func TestScrollCoversItsShareOfTheMiddleSlowlyEnoughToStop(t *testing.T) {
	phone := newPhone(t)
	rapid.Check(t, func(t *rapid.T) {
		corner := image.Pt(rapid.IntRange(0, 500).Draw(t, "x"), rapid.IntRange(0, 1000).Draw(t, "y"))
		box := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(rapid.IntRange(20, 600).Draw(t, "width"), rapid.IntRange(20, 1500).Draw(t, "height")))}
		list := action.Element{Ref: 1, Text: new("list"), Bounds: [4]int{box.Min.X, box.Min.Y, box.Max.X, box.Max.Y}}
		a := action.Action{
			Type: action.Scroll, Target: &action.Target{Text: "list"}, Amount: new(rapid.Float64Range(0.1, 1).Draw(t, "amount")),
			Direction: rapid.SampledFrom([]action.Direction{action.Up, action.Down, action.Left, action.Right}).Draw(t, "direction"),
		}
		want := map[action.Direction]image.Point{action.Up: {0, box.Dy()}, action.Down: {0, -box.Dy()}, action.Left: {box.Dx(), 0}, action.Right: {-box.Dx(), 0}}[a.Direction]
		dx, dy := 0.6**a.Amount*float64(want.X), 0.6**a.Amount*float64(want.Y)
		mm := math.Hypot(dx, dy) / phone.PxPerMM

		swipe, _, err := phone.Aim(a, Sight{UI: action.UI{Elements: []action.Element{list}}, Screen: screen, Lit: true})
		if err != nil {
			if codeOf(err) != action.CapabilityUnsupported || mm > 3.01 {
				t.Fatalf("%.1f mm: %v", mm, err)
			}
			return
		}
		offCentre := math.Hypot(swipe.From.X+swipe.To.X-float64(box.Min.X+box.Max.X), swipe.From.Y+swipe.To.Y-float64(box.Min.Y+box.Max.Y))
		if math.Hypot(swipe.To.X-swipe.From.X-dx, swipe.To.Y-swipe.From.Y-dy)+offCentre > 0.01 || mm/swipe.Duration().Seconds() >= 100 || swipe.Validate() != nil {
			t.Fatalf("from %v to %v in %v, for %v", swipe.From, swipe.To, swipe.Duration(), box)
		}
	})
}

func TestLatchOutlastsARestartAndAnEarlierClear(t *testing.T) {
	phone, m := newPhone(t), newModel(false)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(phone.Latch.Set())
	earlier := phone.Latch.ID()
	must(phone.Latch.Set())
	must(phone.Latch.Clear(earlier))
	var err error
	phone.Latch, err = OpenLatch(phone.Latch.path)
	must(err)
	if _, err := phone.Perform(t.Context(), m, action.Action{Type: action.Unlock, PIN: "1234"}); codeOf(err) != action.PINRejected || m.touches > 0 {
		t.Errorf("%v after %d touches", err, m.touches)
	}
}

func TestPINIsNotEnteredOnAnAppsNumberPad(t *testing.T) {
	phone, m := newPhone(t), newModel(false)
	m.page = action.NumberPad
	if _, err := phone.Perform(t.Context(), m, action.Action{Type: action.Unlock, PIN: "1234"}); codeOf(err) != action.ProviderError || m.text != "" || phone.Latch.ID() != "" {
		t.Errorf("%v, with %q in the field", err, m.text)
	}
}
