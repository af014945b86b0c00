package phone

import (
	"image"
	"math"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

var settings = [...]struct{ label, detail string }{
	{"Wi-Fi", "Join known networks"},
	{"Bluetooth", "Connect to nearby devices"},
	{"Aeroplane mode", "Turn off all radios"},
	{"Mobile data", "Use the mobile network"},
	{"Network & internet", "Share this connection"},
	{"Location", "Let apps see where you are"},
	{"Do not disturb", "Silence calls and alerts"},
	{"Battery saver", "Limit background activity"},
	{"Adaptive brightness", "Follow the light in the room"},
	{"Night light", "Tint the screen after sunset"},
	{"Vibrate for calls", "Buzz as well as ring"},
	{"Touch sounds", "Click at each tap"},
	{"Contactless", "Hold near a reader"},
	{"Automatic updates", "Install overnight"},
	{"Backup", "Copy data every day"},
	{"Captions", "Show speech as text"},
	{"Usage reports", "Send anonymous statistics"},
	{"Automatic time", "Take the time from the network"},
	{"Data roaming", "Use data abroad"},
	{"Developer options", "Show advanced controls"},
}

// switches holds the position of each of the settings.
type switches [len(settings)]bool

var factorySwitches = switches{0: true, 3: true, 5: true, 8: true, 10: true, 13: true, 17: true}

func (s switches) byLabel() map[string]bool {
	labelled := map[string]bool{}
	for i, on := range s {
		labelled[settings[i].label] = on
	}
	return labelled
}

const (
	settingHeightPx  = 190
	settingsHeightPx = appBarBottom + len(settings)*settingHeightPx + 100
)

// settingRow is row i of the list before any scrolling.
func settingRow(i, widthPx int) image.Rectangle {
	return image.Rect(0, 0, widthPx, settingHeightPx).Add(image.Pt(0, appBarBottom+i*settingHeightPx))
}

func (a *apps) scrollTo(px float64) {
	a.scrollPx = min(max(int(math.Round(px)), 0), settingsHeightPx-a.rotation.size().Y)
}

func (a *apps) tapSettings(at space.ScreenPx) {
	for i := range settings {
		if at.Y >= appBarBottom && within(settingRow(i, a.rotation.size().X).Sub(image.Pt(0, a.scrollPx)), at) {
			a.switches[i] = !a.switches[i]
		}
	}
}

func drawSettings(on switches, widthPx int) canvas.Canvas {
	c := newAppScreen("Settings", widthPx, settingsHeightPx)
	for i, setting := range settings {
		row := settingRow(i, widthPx)
		c.Text(setting.label, xy(marginPx+16, row.Min.Y+68), body)
		c.Text(setting.detail, xy(marginPx+16, row.Min.Y+128), caption)
		c.Box(image.Rect(marginPx, row.Max.Y-2, widthPx-marginPx, row.Max.Y), rule)

		track := image.Rect(widthPx-200, row.Min.Y+53, widthPx-64, row.Min.Y+137)
		colour, knobPx, side := canvas.Hex(0x9da2ae), 24.0, -1.0
		if on[i] {
			colour, knobPx, side = accent, 32, 1
		}
		c.RoundBox(track, track.Dy()/2, colour)
		c.Disc(beside(canvas.Middle(track), 26*side, 0), knobPx, white)
	}
	return c
}
