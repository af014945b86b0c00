package phone

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"net/http"
	"strings"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/loopback"
	"github.com/robothand/robothand/space"
)

const (
	helloTimeout = 5 * time.Second
	// mostUnreported touches wait for a page that is slow to take them; later ones are lost.
	mostUnreported = 256
)

// ErrNoPage is wrapped by the error of a URL that does not answer as a calibration page.
var ErrNoPage = errors.New("no calibration page answers there")

// browser speaks the calibration page's protocol, as the page's script does on a real phone.
type browser struct {
	url     string
	touches chan page.Touch
	leave   context.CancelFunc
}

// OpenURL opens the calibration page at a loopback URL, full screen.
func (p *Phone) OpenURL(ctx context.Context, url string) error {
	if err := loopback.CheckURL(url); err != nil {
		return err
	}
	b := &browser{url: strings.TrimSuffix(url, "/") + "/", touches: make(chan page.Touch, mostUnreported)}
	greeting, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	if err := b.post(greeting, "hello", page.Hello{Version: page.Version, Width: WidthPx, Height: HeightPx}); err != nil {
		return fmt.Errorf("%w (%w); start a calibration, and open the URL that it gives", ErrNoPage, err)
	}
	visit, leave := context.WithCancel(context.WithoutCancel(ctx))
	b.leave = leave
	blank := drawScene(page.Scene{})
	p.byHand(func() { p.browser, p.apps.cover = b, look{screen: pageScreen, bitmap: blank} })
	go b.reportTouches(visit)
	go func() {
		defer leave()
		if err := p.showScenes(visit, b); err != nil {
			p.showPage(b, drawScene(page.Scene{Done: true, Message: "The page stopped answering."}))
		}
	}()
	return nil
}

func (b *browser) post(ctx context.Context, route string, message any) error {
	return loopback.Call(ctx, http.MethodPost, b.url+route, message, nil)
}

func (b *browser) report(t Touch) {
	select {
	case b.touches <- page.Touch{X: t.X, Y: t.Y, DurationMs: t.DurationMs}:
	default:
	}
}

func (b *browser) reportTouches(ctx context.Context) {
	for {
		select {
		case touch := <-b.touches:
			// A report is never sent again, or the rig might count one touch twice.
			_ = b.post(ctx, "touch", touch)
		case <-ctx.Done():
			return
		}
	}
}

func (p *Phone) showScenes(ctx context.Context, b *browser) error {
	for seq := 0; ; {
		var scene page.Scene
		if err := loopback.Call(ctx, http.MethodGet, fmt.Sprintf("%sscene?after=%d", b.url, seq), nil, &scene); err != nil {
			return err
		}
		if scene.Seq <= seq {
			continue
		}
		seq = scene.Seq
		p.showPage(b, drawScene(scene))
		err := b.post(ctx, "shown", page.Shown{Seq: seq})
		if scene.Done {
			// The rig may close the page as soon as it has sent its last scene.
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// showPage does nothing if the phone has left b.
func (p *Phone) showPage(b *browser, bitmap *image.RGBA) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.browser == b {
		p.apps.cover.bitmap = bitmap
		p.showNow()
	}
}

func drawScene(scene page.Scene) *image.RGBA {
	c := canvas.New(WidthPx, HeightPx, color.Gray{Y: scene.Grey})
	for _, disc := range scene.Discs {
		c.Disc(space.XY{X: disc.X, Y: disc.Y}, disc.Radius, white)
	}
	if scene.Done {
		style := canvas.Style{SizePx: 60, Ink: white, Align: canvas.Centre}
		if scene.Grey >= 128 {
			style.Ink = ink
		}
		c.Paragraph(scene.Message, xy(WidthPx/2, 1000), WidthPx-4*marginPx, style)
	}
	return c.RGBA
}
