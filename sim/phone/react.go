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
)

func within(r image.Rectangle, p space.ScreenPx) bool { return image.Pt(int(p.X), int(p.Y)).In(r) }

func inHomeStrip(p space.ScreenPx) bool { return p.Y >= HeightPx-edgePx }

func goesHome(t Touch) bool { return inHomeStrip(t.Start()) && t.Y-t.EndY >= pullPx }

func goesBack(t Touch) bool {
	dx := t.EndX - t.X
	inwards := t.X <= edgePx && dx >= pullPx || t.X >= WidthPx-edgePx && -dx >= pullPx
	return inwards && math.Abs(dx) > math.Abs(t.EndY-t.Y)
}

// react gives a finished touch to the first that wants it: the banner, the
// system, the page, then the app.
func (p *Phone) react(t Touch, s *stroke) {
	before := p.apps.look()
	switch {
	case within(bannerReaching(p.bannerAt(s.began)), t.Start()):
		p.dismissBanner()
	case before.screen == pictureScreen:
	case goesHome(t):
		p.uncover()
		p.apps.open(launcherScreen)
	case goesBack(t) && p.browser != nil:
		p.uncover()
	case goesBack(t):
		p.apps.back()
	case p.browser != nil:
		p.browser.report(t)
	case t.Gesture == Fling:
		p.fling(s)
		return
	case t.Brief() && !p.scroller.caught(s):
		p.apps.tap(t.Start())
	}
	if after := p.apps.look(); after != before {
		p.showLater(before, motionBetween(before, after), transitionTime)
	}
}
