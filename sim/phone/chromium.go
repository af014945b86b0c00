package phone

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
	"os"
	"os/exec"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	events "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/robothand/robothand/sim/canvas"
)

// runChromium shows a page in headless Chromium, set up as a phone, and gives it the glass's touches as touch events.
func (p *Phone) runChromium(visit context.Context, url string, b *browser) error {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return fmt.Errorf("%w; install Chromium, or leave the browser out", err)
	}
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("force-device-scale-factor", fmt.Sprint(pxPerDp)),
		// Whatever the page asks for, the bench stays on this machine.
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"))
	process, end := chromedp.NewExecAllocator(visit, options...)
	tab, _ := chromedp.NewContext(process) // Ending the process ends the tab.
	p.running.Go(func() {
		<-visit.Done()
		end()
	})
	err = chromedp.Do(tab, chromedp.EmulateViewport(cssWidth, int64(math.Round(float64(viewport.Dy())/pxPerDp)),
		chromedp.EmulateScale(pxPerDp), chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulatePortrait,
		func(m *emulation.SetDeviceMetricsOverrideParams, _ *emulation.SetTouchEmulationEnabledParams) {
			m.ScreenWidth, m.ScreenHeight = cssWidth, cssHeight
		}))
	if err != nil {
		return fmt.Errorf("starting Chromium: %w", err)
	}
	frames := chromedp.Events(tab, page.ScreencastFrame)
	p.running.Go(func() {
		for frame, err := range frames {
			if err != nil {
				return
			}
			b.showFrame(frame.Data)
			_, _ = chromedp.Call(tab, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: frame.SessionID}) // It fails only as the tab closes.
		}
	})
	p.running.Go(func() { b.dispatchTouches(tab) })
	_, err = chromedp.Call(tab, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", Quality: new(int64(90))})
	if err == nil {
		err = chromedp.Do(tab, chromedp.Navigate(url))
	}
	if err != nil {
		return fmt.Errorf("%w (%w); start a calibration, and open the URL that it gives", ErrNoPage, err)
	}
	return nil
}

func (b *browser) showFrame(encoded []byte) {
	if frame, _, err := image.Decode(bytes.NewReader(encoded)); err == nil {
		b.show(func(c canvas.Canvas) { draw.Draw(c.RGBA, viewport, frame, image.Point{}, draw.Src) })
	}
}

// dispatchTouches sends each touch once it has lifted, stamped with the times at which it was made.
func (b *browser) dispatchTouches(tab context.Context) {
	for {
		select {
		case t := <-b.touches:
			began := float64(t.At.UnixMicro()) / 1e6
			for _, event := range []events.DispatchTouchEventParams{
				{Type: "touchStart", TouchPoints: []*events.TouchPoint{{X: t.X / pxPerDp, Y: t.Y / pxPerDp}}, Timestamp: events.TimeSinceEpoch(began)},
				{Type: "touchEnd", TouchPoints: []*events.TouchPoint{}, Timestamp: events.TimeSinceEpoch(began + t.DurationMs/1000)},
			} {
				_, _ = chromedp.Call(tab, events.DispatchTouchEvent, event) // It fails only as the tab closes.
			}
		case <-tab.Done():
			return
		}
	}
}
