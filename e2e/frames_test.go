package e2e

import (
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
)

func TestActionOnAChangedScreenIsRefused(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.open("shop")
	add := tapOn(sim.ShopFlow()[1])
	shop := l.observe().FrameID

	// A touch that changes nothing, and the arm's coming and going, leave the frame as it was.
	l.expect("", tapAt(700, 200), shop)
	for range 10 {
		if again := l.observe().FrameID; again != shop {
			t.Fatalf("the same screen was named %s and then %s", shop, again)
		}
	}
	l.expect("", add, shop)
	l.expect(action.StaleFrame, add, shop)
	added := l.observe().FrameID
	if added == shop {
		t.Fatal("the frame kept its name after an item was added")
	}
	// A change just before the request has not yet reached the rig's camera.
	l.open("settings")
	l.expect(action.StaleFrame, add, added)

	// A frame from several screens ago holds again once its screen is back.
	settings := l.observe().FrameID
	for _, app := range []string{"launcher", "shop", "settings"} {
		l.open(app)
		l.observe()
	}
	l.expect("", tapAt(700, 200), settings)
	l.checkInvariants()
}

func TestDarkScreenTakesNoTap(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.commit(tapAt(540, 700))
	l.fault("screen_off")
	l.expect(action.ScreenOff, tapAt(540, 720), "")
	l.expect(action.ScreenOff, tapAt(200, 2000), "")
	if presses := l.felt().Stylus.Presses; presses != 1 {
		t.Errorf("the stylus pressed %d times, want only the once before the screen went dark", presses)
	}
	l.mend()
	l.commit(tapAt(540, 700))
	l.checkInvariants()
}
