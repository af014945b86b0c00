package phone

import (
	"context"
	"fmt"
	"image/color"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/loopback"
	"github.com/robothand/robothand/space"
)

const answerTimeout = 5 * time.Second

// script does what the calibration page's own script does on a real phone.
type script struct {
	*browser
	url string
}

func speakProtocol(visit context.Context, url string, b *browser) error {
	s := script{b, strings.TrimSuffix(url, "/") + "/"}
	hello := page.Hello{Version: page.Version, Width: viewport.Dx(), Height: viewport.Dy(), ScreenWidth: cssWidth, ScreenHeight: cssHeight, Ratio: pxPerDp}
	if err := s.post(visit, "hello", hello); err != nil {
		return fmt.Errorf("%w (%w); start a calibration, and open the URL that it gives", ErrNoPage, err)
	}
	go s.reportTouches(visit)
	go func() {
		defer b.leave()
		if err := s.showScenes(visit); err != nil {
			s.draw(page.Scene{Done: true, Message: "The page stopped answering."})
			_ = s.post(context.WithoutCancel(visit), "bye", nil) // The rig may be what has gone.
		}
	}()
	return nil
}

func (s script) post(ctx context.Context, route string, message any) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	return loopback.Call(ctx, http.MethodPost, s.url+route, message, nil)
}

func (s script) reportTouches(ctx context.Context) {
	for {
		select {
		case t := <-s.touches:
			// A report is never sent again, or the rig might count one touch twice.
			_ = s.post(ctx, "touch", page.Touch{X: t.X, Y: t.Y, DurationMs: t.DurationMs, AgeMs: milliseconds(s.phone.now().Sub(t.At))})
		case <-ctx.Done():
			return
		}
	}
}

func (s script) showScenes(ctx context.Context) error {
	for last := (page.Scene{}); ; {
		var scene page.Scene
		if err := loopback.Call(ctx, http.MethodGet, fmt.Sprintf("%sscene?after=%d", s.url, last.Seq), nil, &scene); err != nil {
			return err
		}
		if scene.Seq <= last.Seq {
			continue
		}
		shown := page.Shown{Seq: scene.Seq}
		if last.Seq = scene.Seq; !reflect.DeepEqual(scene, last) {
			shown.DrawMs, last = milliseconds(s.draw(scene)), scene
		}
		err := s.post(ctx, "shown", shown)
		if scene.Done {
			// The rig may close the page as soon as it has sent its last scene.
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// draw gives the time that it took before the display had the scene.
func (s script) draw(scene page.Scene) (took time.Duration) {
	began := time.Now()
	s.show(func(c canvas.Canvas) {
		c.Box(viewport, color.Gray{Y: scene.Grey})
		for _, disc := range scene.Discs {
			c.Disc(space.XY{X: disc.X, Y: disc.Y + float64(viewport.Min.Y)}, disc.Radius, white)
		}
		if scene.Done {
			style := canvas.Style{SizePx: 60, Ink: white, Align: canvas.Centre}
			if scene.Grey >= 128 {
				style.Ink = ink
			}
			c.Paragraph(scene.Message, xy(WidthPx/2, 1000), WidthPx-4*marginPx, style)
		}
		took = time.Since(began)
	})
	return took
}
