package phone

import (
	"image"
	"strings"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// PIN opens the lock screen.
const PIN = "2580"

var pinKeys = []string{"1", "2", "3", "4", "5", "6", "7", "8", "9", deleteKey, "0", enterKey}

// lock is the lock screen. The zero value is unlocked.
type lock struct {
	// screen is lockScreen, or pinScreen after a swipe up.
	screen  string
	entered string
	wrong   bool
}

func pinKey(i int) image.Rectangle {
	return image.Rect(0, 0, 230, 230).Add(image.Pt(145+i%3*280, 1060+i/3*270))
}

func (a *apps) touchLock(t Touch) {
	l := &a.lock
	if l.screen == lockScreen && t.Y-t.EndY >= 3*pullPx {
		l.screen = pinScreen
	}
	for i, label := range pinKeys {
		switch {
		case l.screen != pinScreen || !t.Brief() || !within(pinKey(i), t.Start()):
		case label == deleteKey:
			l.entered = l.entered[:max(0, len(l.entered)-1)]
		case label != enterKey:
			l.entered, l.wrong = l.entered+label, false
		case l.entered == PIN:
			*l = lock{}
		case l.entered != "":
			l.entered, l.wrong = "", true
			a.wrongPINs++
		}
	}
}

// doze is all that a dark screen does with a touch: a double tap wakes it, and only then is logged.
func (p *Phone) doze(c desk.Contact, tip sample, felt bool) {
	if felt {
		p.dozing.sense(tip, p.now())
	}
	if felt && c.Phase != desk.Up {
		return
	}
	if touch, ok := p.dozing.lift(); ok && touch.Gesture == DoubleTap {
		p.digitiser.touches = append(p.digitiser.touches, p.dozing.touches[len(p.dozing.touches)-2:]...)
		p.off, p.dozing = false, digitiser{}
		p.showNow()
	}
}

func (l lock) draw() canvas.Canvas {
	c := drawWallpaper()
	if l.screen == lockScreen {
		c.Text("Tuesday 14 May", xy(WidthPx/2, 520), canvas.Style{SizePx: 90, Ink: white, Align: canvas.Centre})
		c.Text("Swipe up to open", xy(WidthPx/2, 2200), onSystemPanel)
		return c
	}
	c.Box(c.Rect, canvas.Hex(0x1c2030))
	c.Text(map[bool]string{false: "Enter your PIN", true: "Wrong PIN. Try again."}[l.wrong], xy(WidthPx/2, 560), onSystemPanel)
	large := canvas.Style{SizePx: 84, Ink: white, Align: canvas.Centre}
	c.Text(strings.Repeat("• ", len(l.entered)), xy(WidthPx/2, 820), large)
	for i, label := range pinKeys {
		middle := canvas.Middle(pinKey(i))
		c.Disc(middle, 115, canvas.Hex(0x363c52))
		drawPINKey(c, label, middle, large)
	}
	c.Text("Emergency", xy(WidthPx/2, 2220), onSystemPanel)
	return c
}

func drawPINKey(c canvas.Canvas, label string, middle space.XY, style canvas.Style) {
	if g, drawn := keyGlyphs[label]; drawn {
		g.draw(c, middle, 64, style.Ink)
	} else {
		c.Text(label, middle, style)
	}
}
