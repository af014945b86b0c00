package phone

import "testing"

func TestARefusedOpeningChangesNothing(t *testing.T) {
	h := newHand(1)
	if err := h.Open(Opening{App: shopScreen}); err != nil {
		t.Fatal(err)
	}
	before := h.View()
	for _, bad := range []Opening{{App: "camera", Dark: true}, {App: notesScreen, Rotation: Left, Dark: true}, {App: notesScreen, Keyboard: "dvorak"}} {
		if err := h.Open(bad); err == nil || h.View() != before {
			t.Errorf("%+v gave %v, or changed the screen", bad, err)
		}
	}
}
