package phone

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/loopback"
	"github.com/robothand/robothand/space"
)

// mostUnreported touches wait for a page that is slow to take them; later ones are lost.
const mostUnreported = 256

// viewport is what the status bar, the address bar and the navigation bar leave to a page.
var viewport = image.Rect(0, 284, WidthPx, 2337)

// The screen in CSS pixels, rounded up as Chrome on Android has it.
const cssWidth, cssHeight = 412, 915

// ErrNoPage is wrapped by the error of a URL that does not answer as a calibration page.
var ErrNoPage = errors.New("no calibration page answers there")

// engine loads a URL into a browser. It returns once the page has opened, and
// keeps it going until the visit ends.
type engine func(visit context.Context, url string, b *browser) error

// browser is the app around a page: its bars, and the touches that get past them.
type browser struct {
	phone    *Phone
	darkBars bool
	// touches are in the viewport's pixels.
	touches chan Touch
	leave   context.CancelFunc
}

// OpenURL opens the calibration page at a loopback URL. The browser is
// "chromium", or "" for a quick stand-in that speaks the page's protocol itself.
func (p *Phone) OpenURL(ctx context.Context, url, browserName string) error {
	load, ok := map[string]engine{"": speakProtocol, "chromium": p.runChromium}[browserName]
	if !ok {
		return fmt.Errorf("this phone has no browser %q; use chromium, or leave it out", browserName)
	}
	if err := loopback.CheckURL(url); err != nil {
		return err
	}
	visit, leave := context.WithCancel(context.WithoutCancel(ctx))
	b := &browser{phone: p, touches: make(chan Touch, mostUnreported), leave: leave}
	p.byHand(func() { p.browser, b.darkBars = b, p.darkBars })
	b.show(func(c canvas.Canvas) { c.Box(viewport, black) })
	defer context.AfterFunc(ctx, leave)()
	if err := load(visit, url, b); err != nil {
		p.ShowApps()
		return err
	}
	return nil
}

func (b *browser) report(t Touch) {
	if !within(viewport, t.Start()) {
		return
	}
	t.Y, t.EndY = t.Y-float64(viewport.Min.Y), t.EndY-float64(viewport.Min.Y)
	select {
	case b.touches <- t:
	default:
	}
}

// show has the viewport painted, and puts it on the glass unless the phone has left this browser.
func (b *browser) show(paint func(canvas.Canvas)) {
	c := canvas.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, WidthPx, HeightPx))}
	paint(c)
	b.drawBars(c)
	p := b.phone
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == b {
		p.apps.cover = look{screen: pageScreen, bitmap: c.RGBA}
		p.showNow()
	}
}

func (b *browser) drawBars(c canvas.Canvas) {
	top, field, bottom, text := white, rule, paper, ink
	if b.darkBars {
		top, field, bottom, text = ink, faint, black, white
	}
	c.Box(image.Rect(0, 0, WidthPx, viewport.Min.Y), top)
	c.Box(image.Rect(0, viewport.Max.Y, WidthPx, HeightPx), bottom)
	c.RoundBox(image.Rect(marginPx, 156, WidthPx-marginPx, 260), 52, field)
	c.Text("127.0.0.1", xy(2*marginPx, 208), canvas.Style{SizePx: 42, Ink: text})
	// The notch.
	c.Box(image.Rect(WidthPx/2-150, 0, WidthPx/2+150, 45), black)
	c.Line(90, black, space.XY{X: WidthPx/2 - 105, Y: 45}, space.XY{X: WidthPx/2 + 105, Y: 45})
}
