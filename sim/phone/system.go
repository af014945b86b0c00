package phone

import (
	"image"
	"image/color"
	"slices"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// dialog is a question in front of a screen, with "Cancel" and one other answer.
type dialog struct{ title, detail, confirm string }

var (
	stopDialog   = dialog{"Stop this app?", "It may lose what you were doing.", "OK"}
	eraseDialog  = dialog{"Erase app data?", "Its files and accounts will be removed.", "Delete"}
	updateDialog = dialog{"Update available", "A new version is ready to install.", "Install"}

	dialogBox     = image.Rect(100, 960, WidthPx-100, 1440)
	cancelButton  = image.Rect(480, 1280, 710, 1400)
	confirmButton = image.Rect(720, 1280, 950, 1400)

	recentCard    = image.Rect(190, 480, 890, 1900)
	stopButton    = image.Rect(560, 860, WidthPx-marginPx, 1000)
	openButton    = image.Rect(marginPx, 860, 520, 1000)
	storageRow    = wideBox(1480, 190)
	eraseButton   = openButton
	scrim         = color.RGBA{A: 110}
	onSystemPanel = canvas.Style{SizePx: 46, Ink: white, Align: canvas.Centre}
)

// stop ends an app, which loses what it has not stored.
func (a *apps) stop(app string) {
	a.recent = slices.DeleteFunc(a.recent, func(name string) bool { return name == app })
	if app == signInScreen && a.forms.account == "" {
		a.forms.erase(app)
	}
}

func (a *apps) erase(app string) {
	a.forms.erase(app)
	if a.stop(app); app == shopScreen {
		a.cart = basket{}
	}
}

func (a *apps) tapDialog(at space.ScreenPx) {
	asked := a.dialog
	if confirmed := within(confirmButton, at); confirmed || within(cancelButton, at) || !within(dialogBox, at) {
		a.dialog = dialog{}
		if confirmed && asked == stopDialog {
			a.stop(a.subject)
		} else if confirmed && asked == eraseDialog {
			a.erase(a.subject)
		}
	}
}

func (a *apps) tapSystem(at space.ScreenPx) {
	switch {
	case a.screen == recentsScreen && within(recentCard, at) && len(a.recent) > 0:
		a.launch(a.recent[0])
	case a.screen == recentsScreen:
		a.open(launcherScreen)
	case a.screen == infoScreen && within(openButton, at):
		a.launch(a.subject)
	case a.screen == infoScreen && within(stopButton, at) && slices.Contains(a.recent, a.subject):
		a.dialog = stopDialog
	case a.screen == infoScreen && within(storageRow, at):
		a.open(storageScreen)
	case a.screen == storageScreen && within(eraseButton, at):
		a.dialog = eraseDialog
	}
}

func (d dialog) draw(c canvas.Canvas) {
	c.Box(c.Rect, scrim)
	box := dialogBox
	c.RoundBox(box, 70, white)
	c.Text(d.title, xy(box.Min.X+64, box.Min.Y+110), canvas.Style{SizePx: 60, Ink: ink})
	c.Text(d.detail, xy(box.Min.X+64, box.Min.Y+220), caption)
	answer := canvas.Style{SizePx: 42, Bold: true, Ink: accent, Align: canvas.Centre}
	c.Text("Cancel", canvas.Middle(cancelButton), answer)
	c.Text(d.confirm, canvas.Middle(confirmButton), answer)
}

func drawRecents(app string) canvas.Canvas {
	c := canvas.New(WidthPx, HeightPx, canvas.Hex(0x3c4252))
	if app == "" {
		c.Text("No recent items", xy(WidthPx/2, 1200), onSystemPanel)
		return c
	}
	icon := icons[iconOf(app)]
	c.RoundBox(recentCard, 56, paper)
	icon.draw(c, canvas.Middle(recentCard))
	c.Text(icon.label, xy(WidthPx/2, recentCard.Min.Y-70), onSystemPanel)
	c.Text("Screenshot", xy(WidthPx/2, recentCard.Max.Y+110), onSystemPanel)
	return c
}

func drawShade() canvas.Canvas {
	c := canvas.New(WidthPx, HeightPx, canvas.Hex(0x14161c))
	for i, label := range []string{"Internet", "Bluetooth", "Torch", "Auto-rotate"} {
		drawButton(c, image.Rect(0, 0, 480, 170).Add(image.Pt(marginPx+i%2*504, 220+i/2*194)), label, []color.RGBA{accent, faint}[min(i, 1)])
	}
	drawBanner(c, bannerBox.Add(image.Pt(0, 560)))
	c.Text("Clear all", xy(WidthPx-200, 1020), onSystemPanel)
	return c
}

func drawAppInfo(screen, app string, running bool) canvas.Canvas {
	c, icon := newAppScreen(map[string]string{infoScreen: "App info", storageScreen: "Storage"}[screen], WidthPx, HeightPx), icons[iconOf(app)]
	icon.draw(c, xy(WidthPx/2, 490))
	c.Text(icon.label, xy(WidthPx/2, 690), headline)
	if screen == storageScreen {
		drawButton(c, eraseButton, "Clear storage", accent)
		drawButton(c, stopButton, "Clear cache", accent)
		return c
	}
	drawButton(c, openButton, "Open", accent)
	drawButton(c, stopButton, "Force stop", map[bool]color.RGBA{true: accent, false: canvas.Hex(0x8d929e)}[running])
	for i, row := range [][2]string{{"Notifications", "About 2 a week"}, {"Permissions", "None granted"}, {"Storage & cache", "24 MB used"}} {
		top := storageRow.Min.Y + (i-2)*storageRow.Dy()
		c.Text(row[0], xy(marginPx+16, top+68), body)
		c.Text(row[1], xy(marginPx+16, top+128), caption)
	}
	return c
}

// darken turns light to dark and keeps each hue, as Android does to an app with no dark theme of its own.
func darken(picture *image.RGBA) {
	var was, now [3]byte
	for i := 0; i < len(picture.Pix); i += 4 {
		pixel := (*[3]byte)(picture.Pix[i:])
		if *pixel != was || i == 0 {
			was = *pixel
			shift := 255 - int(max(was[0], was[1], was[2])) - int(min(was[0], was[1], was[2]))
			for channel, level := range was {
				now[channel] = byte(16 + (int(level)+shift)*239/255)
			}
		}
		*pixel = now
	}
}
