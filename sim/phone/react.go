package phone

import (
	"image"
	"math"

	"github.com/robothand/robothand/space"
)

// The system's gestures start within edgePx of an edge, and go pullPx inwards.
const (
	edgePx = 32 * pxPerDp
	pullPx = 48 * pxPerDp
	// A swipe up that takes lingerMs, and rests before it lifts, shows the recent apps.
	lingerMs = 700
)

func within(r image.Rectangle, p space.ScreenPx) bool { return image.Pt(int(p.X), int(p.Y)).In(r) }

func (r Rotation) inHomeStrip(p space.ScreenPx) bool { return p.Y >= float64(r.size().Y)-edgePx }

func (r Rotation) goesHome(t Touch) bool { return r.inHomeStrip(t.Start()) && t.Y-t.EndY >= pullPx }

func (r Rotation) goesBack(t Touch) bool {
	dx := t.EndX - t.X
	inwards := t.X <= edgePx && dx >= pullPx || t.X >= float64(r.size().X)-edgePx && -dx >= pullPx
	return inwards && math.Abs(dx) > math.Abs(t.EndY-t.Y)
}

// react gives a finished touch to the first that wants it: the banner, the
// system, the page, then the app.
func (p *Phone) react(t Touch, s *stroke) {
	before := p.apps.look()
	t = before.rotation.touch(t)
	switch {
	case within(bannerReaching(p.bannerAt(s.began)), t.Start()):
		p.dismissBanner()
	case before.screen == pictureScreen || t.BoardMs < p.busyUntilMs:
	case before.lock != lock{}:
		p.apps.touchLock(t)
	case before.rotation.goesHome(t) && t.Gesture == Drag && t.DurationMs >= lingerMs:
		p.uncover()
		p.apps.open(recentsScreen)
	case before.rotation.goesHome(t):
		p.uncover()
		p.apps.open(launcherScreen)
	case before.rotation.goesBack(t) && p.browser != nil:
		p.uncover()
	case before.rotation.goesBack(t):
		p.apps.back()
	case p.browser != nil:
		p.browser.report(t)
	case t.Y <= edgePx && t.EndY-t.Y >= pullPx:
		p.apps.shade = true
	case t.Gesture == Fling && before.screen == settingsScreen:
		p.fling(s)
		return
	case !p.scroller.caught(s):
		p.apps.touch(t)
	}
	peeking := p.apps.look()
	p.apps.forms.peek = false
	after := p.apps.look()
	if after == before {
		return
	}
	p.showLater(before, motionBetween(before, after), transitionTime)
	if before.screen == signInScreen && after.screen == welcomeScreen {
		p.showFirst(look{screen: loadingScreen, dark: after.dark}, signingIn)
		p.busyUntilMs = t.BoardMs + milliseconds(signingIn)
	} else if peeking != after {
		p.showFirst(peeking, peekTime)
	}
}
