package phone

import (
	"image"
	"slices"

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
	signInScreen   = "signin"
	loadingScreen  = "loading"
	welcomeScreen  = "welcome"
	messagesScreen = "messages"
	notesScreen    = "notes"
	browserScreen  = "browser"
	recentsScreen  = "recents"
	shadeScreen    = "notifications"
	infoScreen     = "app_info"
	storageScreen  = "app_storage"
	lockScreen     = "lock"
	pinScreen      = "pin"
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
	markUpCents int
	forms       forms
	keyboard    keyboard
	// page is the launcher's, and subject the app whose menu or details are open.
	page    int
	subject string
	// recent lists the running apps, the latest first.
	recent      []string
	dialog      dialog
	shade, dark bool
	// secured says that the phone locks when its screen goes dark.
	secured   bool
	lock      lock
	wrongPINs int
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

	markUpCents, page int
	forms             forms
	keys              keyFace
	subject           string
	dialog            dialog
	lock              lock
	running, dark     bool
}

func (a *apps) look() look {
	switch {
	case a.cover.bitmap != nil:
		return a.cover
	case a.lock != lock{}:
		return look{screen: a.lock.screen, lock: a.lock}
	case a.shade:
		return look{screen: shadeScreen}
	}
	l := look{screen: a.screen, dialog: a.dialog, dark: a.dark}
	switch {
	case a.screen == launcherScreen:
		l.page, l.subject, l.dark = a.page, a.subject, false
	case a.screen == settingsScreen:
		l.rotation, l.scrollPx, l.switches = a.rotation, a.scrollPx, a.switches
	case a.screen == shopScreen || a.screen == cartScreen:
		l.basket, l.markUpCents = a.cart, a.markUpCents
	case a.screen == orderScreen:
		l.basket, l.payments, l.markUpCents = a.order, a.payments, a.markUpCents
	case a.screen == recentsScreen:
		l.subject, l.dark = append(slices.Clip(a.recent), "")[0], false
	case a.screen == infoScreen || a.screen == storageScreen:
		l.subject, l.running = a.subject, slices.Contains(a.recent, a.subject)
	case hasFields(a.screen) || a.screen == welcomeScreen:
		l.forms, l.keys = a.forms, a.keyboard.keyFace
	}
	return l
}

// draw gives the whole of a screen, which is taller than the display if it scrolls.
func (l look) draw() canvas.Canvas {
	c := l.drawScreen()
	if l.dark {
		darken(c.RGBA)
	}
	return c
}

func (l look) drawScreen() canvas.Canvas {
	switch l.screen {
	case launcherScreen:
		return drawLauncher(l.page, l.subject)
	case settingsScreen:
		return drawSettings(l.switches, l.rotation.size().X)
	case shopScreen:
		return drawShop(l.basket, l.markUpCents)
	case cartScreen:
		return drawCart(l.basket, l.markUpCents)
	case orderScreen:
		return drawOrder(l.basket.cents(l.markUpCents), l.payments)
	case lockScreen, pinScreen:
		return l.lock.draw()
	case shadeScreen:
		return drawShade()
	case recentsScreen:
		return drawRecents(l.subject)
	case infoScreen, storageScreen:
		return drawAppInfo(l.screen, l.subject, l.running)
	case loadingScreen:
		return drawLoading()
	case welcomeScreen:
		return drawWelcome(l.forms.account)
	}
	if hasFields(l.screen) {
		return l.drawForm()
	}
	return drawEmptyApp(l.screen)
}

// isDark reports whether the system's bars need light ink.
func (l look) isDark() bool {
	return l.dark || slices.Contains([]string{launcherScreen, lockScreen, pinScreen, shadeScreen, recentsScreen}, l.screen)
}

func parent(screen string) string {
	switch screen {
	case cartScreen, orderScreen:
		return shopScreen
	case storageScreen:
		return infoScreen
	}
	return launcherScreen
}

func (a *apps) open(screen string) {
	a.screen, a.scrollPx, a.rotation, a.page = screen, 0, Upright, 0
	a.shade, a.dialog, a.forms.focus = false, dialog{}, 0
	a.hideKeyboard()
	if screen == launcherScreen {
		a.subject = ""
	}
}

// launch starts an app, or brings it to the front.
func (a *apps) launch(app string) {
	a.recent = slices.Insert(slices.DeleteFunc(a.recent, func(name string) bool { return name == app }), 0, app)
	if a.open(app); app == signInScreen && a.forms.account != "" {
		a.open(welcomeScreen)
	}
}

// back closes the topmost thing.
func (a *apps) back() {
	switch {
	case a.shade:
		a.shade = false
	case a.dialog != dialog{}:
		a.dialog = dialog{}
	case a.keyboard.page != noKeys:
		a.hideKeyboard()
	default:
		a.open(parent(a.screen))
	}
}

// touch takes what the system has left: taps, and the few other gestures that an app knows.
func (a *apps) touch(t Touch) {
	switch at := t.Start(); {
	case a.shade:
		a.shade = !t.Moved() || t.EndY > t.Y
	case a.dialog != dialog{}:
		if t.Brief() {
			a.tapDialog(at)
		}
	case a.keyboard.page != noKeys && at.Y >= keyboardTop:
		if !t.Moved() {
			a.pressKey(t)
		}
	case a.screen == launcherScreen:
		a.touchLauncher(t)
	case a.screen == recentsScreen && within(recentCard, at) && t.Y-t.EndY > 3*pullPx && len(a.recent) > 0:
		a.stop(a.recent[0])
	case t.Brief():
		a.tap(at)
	}
}

func (a *apps) tap(at space.ScreenPx) {
	switch {
	case within(backArrow, at):
		a.open(parent(a.screen))
	case a.screen == settingsScreen:
		a.tapSettings(at)
	case hasFields(a.screen):
		a.tapForm(at)
	case a.screen == welcomeScreen && within(shopButton, at):
		a.launch(shopScreen)
	case a.screen == recentsScreen || a.screen == infoScreen || a.screen == storageScreen:
		a.tapSystem(at)
	default:
		a.tapShop(at)
	}
}
