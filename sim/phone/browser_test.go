package phone

import (
	"encoding/json"
	"errors"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
)

// rigPage is the rig's end of the calibration page.
type rigPage struct {
	url     string
	hello   chan page.Hello
	scenes  chan page.Scene
	shown   chan page.Shown
	touches chan page.Touch
}

func receives[T any](mux *http.ServeMux, route string) chan T {
	messages := make(chan T, 8)
	mux.HandleFunc("POST /secret/"+route, func(w http.ResponseWriter, r *http.Request) {
		var message T
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
		messages <- message
	})
	return messages
}

func openPage(t *testing.T, h *hand) rigPage {
	t.Helper()
	mux := http.NewServeMux()
	p := rigPage{"", receives[page.Hello](mux, "hello"), make(chan page.Scene), receives[page.Shown](mux, "shown"), receives[page.Touch](mux, "touch")}
	mux.HandleFunc("GET /secret/scene", func(w http.ResponseWriter, r *http.Request) {
		select {
		case scene := <-p.scenes:
			if scene.Seq == 0 {
				w.WriteHeader(http.StatusNoContent)
			} else if err := json.NewEncoder(w).Encode(scene); err != nil {
				t.Error(err)
			}
		case <-r.Context().Done():
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Cleanup(h.Close)
	p.url = server.URL + "/secret/"
	if err := h.OpenURL(t.Context(), p.url, ""); err != nil {
		t.Fatal(err)
	}
	return p
}

// whiteness gives the area and centroid of what is brighter than a grey, away from the corners.
func whiteness(picture *image.RGBA, grey uint8) (area float64, centroid space.ScreenPx) {
	for y := viewport.Min.Y; y < HeightPx-200; y++ {
		for x := range WidthPx {
			share := float64(picture.RGBAAt(x, y).G-grey) / float64(255-grey)
			area += share
			centroid.X += share * (float64(x) + 0.5)
			centroid.Y += share * (float64(y) + 0.5)
		}
	}
	return area, space.ScreenPx{X: centroid.X / area, Y: centroid.Y / area}
}

func TestPageShowsScenesAtOnceAndReportsTouches(t *testing.T) {
	h, painter := newHand(1), Painter{}
	p := openPage(t, h)
	if hello := <-p.hello; hello != (page.Hello{Version: page.Version, Width: 1080, Height: 2053, ScreenWidth: 412, ScreenHeight: 915, Ratio: 2.625}) {
		t.Errorf("greeted with %+v", hello)
	}
	p.scenes <- page.Scene{}
	p.scenes <- page.Scene{Seq: 3, Grey: 40, Discs: []page.Disc{{X: 300.25, Y: 700.6, Radius: 20}}}
	if shown := <-p.shown; shown.Seq != 3 {
		t.Errorf("shown: %+v", shown)
	}
	area, centroid := whiteness(painter.Paint(h.View()), 40)
	if math.Abs(area/(math.Pi*400)-1) > 0.01 || space.Distance(centroid, space.ScreenPx{X: 300.25, Y: 700.6 + 284}) > 0.02 {
		t.Errorf("the disc covers %.1f px about %v", area, centroid)
	}

	h.press(space.ScreenPx{X: 540, Y: 200}, 45*ms) // the address bar's
	h.press(middle, 45*ms)
	if touch := <-p.touches; space.Distance(space.ScreenPx{X: touch.X, Y: touch.Y + 284}, middle) > 1e-6 || touch.DurationMs != 45 {
		t.Errorf("reported %+v", touch)
	}

	p.scenes <- page.Scene{Seq: 4, Done: true, Message: "Calibration is complete. You can close this page."}
	<-p.shown
	if area, _ := whiteness(painter.Paint(h.View()), 0); area < 5000 {
		t.Errorf("the message covers only %.0f px", area)
	}
	h.expect(t, "page")
	h.swipeBack()
	h.expect(t, "launcher")
}

func TestOnlyALoopbackCalibrationPageOpens(t *testing.T) {
	h := newHand(1)
	if err := h.OpenURL(t.Context(), "file:///page/", ""); err == nil || !strings.Contains(err.Error(), "loopback") {
		t.Errorf("a file gave %v", err)
	}
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	if err := h.OpenURL(t.Context(), other.URL, ""); !errors.Is(err, ErrNoPage) {
		t.Errorf("another server gave %v", err)
	}
	h.expect(t, "launcher")
}
