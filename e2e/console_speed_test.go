package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/robothand/robothand/api/console/consoletest"
)

// sampleLag notes, each time that the page is painted, how long ago the camera delivered the picture that it shows.
const sampleLag = `window.lags = [];
window.drawn = new Set();
(function sample() {
	const taken = document.querySelector(".monitor.screen canvas").dataset.takenMs;
	lags.push(Date.now() - taken);
	drawn.add(taken);
	requestAnimationFrame(sample);
})()`

// BenchmarkLiveView makes the same taps with nobody watching, with viewers that
// have stopped reading, with one that draws nothing, and with the console in Chromium.
func BenchmarkLiveView(b *testing.B) {
	l := runningLab(b)
	l.showBlank()
	points := randomPoints(1, l.observe().Screen, 1000)
	taps := func(b *testing.B) {
		l.commit(tapAt(540, 1200))
		for i := 0; b.Loop(); i++ {
			l.commit(tapAt(points[i%len(points)].X, points[i%len(points)].Y))
		}
		b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N), "ms/tap")
	}
	b.Run("unwatched", taps)
	b.Run("stalled", func(b *testing.B) {
		for range 8 {
			l.stallViewer(b)
		}
		taps(b)
	})
	b.Run("fetched", func(b *testing.B) {
		ctx, stop := context.WithCancel(b.Context())
		var lags []float64
		var viewers sync.WaitGroup
		viewers.Go(func() { l.fetchLive(ctx, "camera") })
		viewers.Go(func() { lags = l.fetchLive(ctx, "screen") })
		taps(b)
		stop()
		viewers.Wait()
		reportLags(b, lags)
	})
	b.Run("watched", func(b *testing.B) {
		browser := consoletest.Open(b, strings.TrimSpace(succeed(b, "console", "--data", l.data)))
		browser.Reads("1 of 1")
		browser.Go("#/phones/demo")
		browser.Plays("camera")
		browser.Plays("screen")
		began := time.Now()
		consoletest.Eval[bool](browser, sampleLag+"; true")
		taps(b)
		lags := consoletest.Eval[[]float64](browser, "lags")
		b.ReportMetric(consoletest.Eval[float64](browser, "drawn.size")/time.Since(began).Seconds(), "frames/s")
		reportLags(b, lags)
	})
}

func reportLags(b *testing.B, lags []float64) {
	slices.Sort(lags)
	for name, share := range map[string]float64{"median": 0.5, "p99": 0.99, "worst": 1} {
		b.ReportMetric(lags[int(share*float64(len(lags)-1))], "ms-lag-"+name)
	}
}

// fetchLive asks for a view's frames as the console does, and draws none. It gives their age at each of a display's refreshes.
func (l *lab) fetchLive(ctx context.Context, view string) (lags []float64) {
	const refreshMs = 1000.0 / 60
	for seen, at := int64(0), 0.0; ; {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("%s/v1/phones/demo/live/%s?seen=%d", l.api["api"], view, seen), nil)
		request.Header.Set("Authorization", "Bearer "+l.api["apiKey"])
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return lags
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		now := float64(time.Now().UnixMilli())
		if seen == 0 {
			at = now
		}
		for ; at < now; at += refreshMs {
			lags = append(lags, at-float64(seen))
		}
		if seen, err = strconv.ParseInt(response.Header.Get("Taken-Ms"), 10, 64); err != nil {
			l.t.Errorf("the %s view answered %s", view, response.Status)
			return lags
		}
	}
}

// stallViewer asks for more frames than its socket holds, and reads none, so the ledger is left stuck in a write.
func (l *lab) stallViewer(b *testing.B) {
	address, err := url.Parse(l.api["api"])
	must(b, err)
	viewer, err := net.Dial("tcp", address.Host)
	must(b, err)
	b.Cleanup(func() { _ = viewer.Close() })
	must(b, viewer.(*net.TCPConn).SetReadBuffer(1<<10))
	request := fmt.Sprintf("GET /v1/phones/demo/live/screen HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n", address.Host, l.api["apiKey"])
	_, err = viewer.Write([]byte(strings.Repeat(request, 400)))
	must(b, err)
}
