package phone

import (
	"testing"

	"github.com/robothand/robothand/space"
)

func TestLandscapeSettingsAreDrawnAndTouchedWhereTheyAppear(t *testing.T) {
	// The first row's switch, and a drag up the list, in the panel's pixels.
	for rotation, at := range map[Rotation]struct{ track, from, to space.ScreenPx }{
		Left:  {space.ScreenPx{X: 695, Y: 2230}, space.ScreenPx{X: 200, Y: 900}, space.ScreenPx{X: 621, Y: 900}},
		Right: {space.ScreenPx{X: 385, Y: 170}, space.ScreenPx{X: 880, Y: 900}, space.ScreenPx{X: 459, Y: 900}},
	} {
		h, painter := newHand(1), Painter{}
		if err := h.Open(Opening{App: settingsScreen, Rotation: rotation}); err != nil {
			t.Fatal(err)
		}
		if got := painter.Paint(h.View()).RGBAAt(int(at.track.X), int(at.track.Y)); got != accent {
			t.Errorf("at %d°, the switch's place shows %v", rotation, got)
		}
		h.tap(at.track)
		h.swipe(at.from, at.to, 300*ms, 100*ms)
		if s := h.State(); s.Switches["Wi-Fi"] || s.ScrollPx < 399 || s.ScrollPx > 401 || s.Rotation != rotation {
			t.Errorf("at %d°: %+v", rotation, s)
		}
		if felt := h.Touches()[0].Start(); space.Distance(felt, at.track) > 1e-6 {
			t.Errorf("at %d°, the touch is logged at %v", rotation, felt)
		}
	}
	if h := newHand(1); h.Open(Opening{App: shopScreen, Rotation: Left}) == nil || h.Open(Opening{App: settingsScreen, Rotation: 180}) == nil {
		t.Error("a rotation that the phone does not have was taken")
	}
}
