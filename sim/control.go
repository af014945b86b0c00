package sim

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/robothand/robothand/sim/phone"
)

const (
	streamPath    = "/camera.mjpg"
	mostBodyBytes = 32 << 20
)

// Open is the body of POST /open. It has either App or URL.
type Open struct {
	App string `json:"app,omitempty"`
	URL string `json:"url,omitempty"`
	// Browser is "chromium" to open the URL in the real thing.
	Browser string `json:"browser,omitempty"`
	// Rotation turns an app to landscape.
	Rotation phone.Rotation `json:"rotation,omitempty"`
	// Dark and Keyboard choose the theme and the keyboard's layout, until the next app is opened.
	Dark     bool   `json:"dark,omitempty"`
	Keyboard string `json:"keyboard,omitempty"`
}

func (b *Bench) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", reads(func() Parts { return b.parts }))
	mux.Handle("GET /touches", reads(b.phone.Touches))
	mux.Handle("GET /state", reads(func() State { return State{b.phone.State(), b.robot.Pose().Tip, b.robot.Wear()} }))
	mux.Handle("PUT /screen", does(b.putScreen))
	mux.Handle("DELETE /screen", always(b.phone.ShowApps))
	mux.Handle("POST /open", does(b.postOpen))
	mux.Handle("POST /faults", does(b.postFault))
	mux.Handle("DELETE /faults", always(b.mend))
	mux.HandleFunc("GET "+streamPath, b.camera.ServeStream)
	mux.HandleFunc("GET /camera.jpg", b.camera.ServeStill)
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, mostBodyBytes))
}

func (b *Bench) putScreen(r *http.Request) error {
	picture, err := io.ReadAll(r.Body)
	if err != nil {
		return fmt.Errorf("the picture did not arrive (%w); send a file of at most %d MiB", err, mostBodyBytes>>20)
	}
	return b.phone.ShowPicture(picture)
}

func (b *Bench) postOpen(r *http.Request) error {
	const example = `{"app": "shop"} or {"url": "http://127.0.0.1:8080/"}`
	var open Open
	switch err := decode(r, &open, example); {
	case err != nil:
		return err
	case (open.App == "") == (open.URL == ""):
		return fmt.Errorf("name either an app or a url, as in %s", example)
	case open.App != "":
		return b.phone.Open(phone.Opening{App: open.App, Rotation: open.Rotation, Dark: open.Dark, Keyboard: open.Keyboard})
	case open.Rotation != phone.Upright:
		return errors.New("a page does not turn; leave the rotation out")
	}
	return b.phone.OpenURL(r.Context(), open.URL, open.Browser)
}

func (b *Bench) postFault(r *http.Request) error {
	var fault Fault
	if err := decode(r, &fault, `{"kind": "lose_ground"}`); err != nil {
		return err
	}
	return b.inject(fault)
}

func decode(r *http.Request, into any, example string) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the body cannot be read (%w); send JSON like %s", err, example)
	}
	return nil
}

func reads[T any](read func() T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, read()) }
}

func always(do func()) http.HandlerFunc {
	return does(func(*http.Request) error { do(); return nil })
}

func does(do func(*http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch err := do(r); {
		case err == nil:
			reply(w, http.StatusOK, map[string]bool{"ok": true})
		case errors.Is(err, phone.ErrNoPage):
			reply(w, http.StatusBadGateway, map[string]string{"error": err.Error()})
		default:
			reply(w, http.StatusBadRequest, map[string]string{"error": err.Error()})
		}
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no error.
}
