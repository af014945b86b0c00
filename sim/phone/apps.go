package phone

import (
	"image"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// The screens, by the names that State gives them.
const (
	launcherScreen = "launcher"
	settingsScreen = "settings"
	shopScreen     = "shop"
	cartScreen     = "cart"
	orderScreen    = "order_placed"
	pictureScreen  = "picture"
	pageScreen     = "page"
)

// apps is the state of all the phone's software.
type apps struct {
	screen      string
	rotation    Rotation
	scrollPx    int
	switches    switches
	cart, order basket
	payments    int
	// cover is a picture or a page in front of the apps, if its bitmap is set.
	cover look
}

// look is all that decides one screen's picture, and no more, so that it can key a cache.
type look struct {
	screen   string
	rotation Rotation
	scrollPx int
	switches switches
	basket   basket
	payments int
	bitmap   *image.RGBA
}

func (a *apps) look() look {
	switch {
	case a.cover.bitmap != nil:
		return a.cover
	case a.screen == settingsScreen:
		return look{screen: a.screen, rotation: a.rotation, scrollPx: a.scrollPx, switches: a.switches}
	case a.screen == shopScreen || a.screen == cartScreen:
		return look{screen: a.screen, basket: a.cart}
	case a.screen == orderScreen:
		return look{screen: a.screen, basket: a.order, payments: a.payments}
	}
	return look{screen: a.screen}
}

// draw gives the whole of a screen, which is taller than the display if it scrolls.
func (l look) draw() canvas.Canvas {
	switch l.screen {
	case launcherScreen:
		return launcherPicture()
	case settingsScreen:
		return drawSettings(l.switches, l.rotation.size().X)
	case shopScreen:
		return drawShop(l.basket)
	case cartScreen:
		return drawCart(l.basket)
	case orderScreen:
		return drawOrder(l.basket, l.payments)
	}
	return drawEmptyApp(l.screen)
}

func parent(screen string) string {
	if screen == cartScreen || screen == orderScreen {
		return shopScreen
	}
	return launcherScreen
}

func (a *apps) open(screen string) { a.screen, a.scrollPx, a.rotation = screen, 0, Upright }

func (a *apps) back() { a.open(parent(a.screen)) }

func (a *apps) tap(at space.ScreenPx) {
	switch {
	case a.screen == launcherScreen:
		a.tapLauncher(at)
	case within(backArrow, at):
		a.back()
	case a.screen == settingsScreen:
		a.tapSettings(at)
	default:
		a.tapShop(at)
	}
}
