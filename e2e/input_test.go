package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/desk"
)

// where is the head's true place, to show that nothing has moved.
func (l *lab) where() desk.MM { return l.state().Tip }

func TestBadRequestsMoveNothing(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	const good = `{"type":"tap","target":{"x":540,"y":700}}`
	stood := l.where()
	for body, cause := range map[string]string{
		`{"actions":[{"type":"tap","target":{"x":1080,"y":700}}]}`:            "off the screen",
		`{"actions":[{"type":"tap","target":{"x":3,"y":3}}]}`:                 "corners",
		`{"actions":[` + good + `,{"type":"tap","target":{"x":-1,"y":700}}]}`: "actions[1]",
		`{"actions":[{"type":"tap","target":{"x":540}}]}`:                     "y",
		`{"actions":[` + good:                                             "JSON",
		`{"actions":[` + good + `],"obsevre":"none"}`:                     "obsevre",
		`{"actions":[{"type":"tap","target":{"x":5,"y":700},"force":2}]}`: "force",
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, l.api["api"]+"/v1/phones/demo/actions", strings.NewReader(body))
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+l.api["apiKey"])
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		var envelope action.Envelope
		must(t, json.NewDecoder(response.Body).Decode(&envelope))
		must(t, response.Body.Close())
		if response.StatusCode != http.StatusBadRequest || !strings.Contains(envelope.Error.Message, cause) {
			t.Errorf("%s gave %d %+v; want a 400 that names %q", body, response.StatusCode, envelope.Error, cause)
		}
	}
	if l.where() != stood {
		t.Error("the head moved")
	}
	l.checkInvariants()
}

func TestBadSetUpMovesNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.calibrate()
	stood, missing := l.where(), filepath.Join(l.data, "missing")
	refused := func(cause string, flags ...string) {
		t.Helper()
		_, stderr, err := run(t, append([]string{"up", "--config", l.config()}, flags...)...)
		if err == nil || !strings.Contains(stderr, cause) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("up %v gave %v, and said %q; want one line that names %q", flags, err, stderr, cause)
		}
	}
	refused(missing, "--serial", missing)
	refused("camera.source", "--camera", missing)
	refused("camera.source", "--camera", l.bench.URL+"/no-such-stream")
	refused("robothand calibrate", "--data", missing)

	sound, err := os.ReadFile(l.rigFile("calibration.json"))
	must(t, err)
	for _, damaged := range [][]byte{nil, sound[:len(sound)/2], bytes.Replace(sound, []byte(`"width": 1080`), []byte(`"width": 1030`), 1)} {
		must(t, os.WriteFile(l.rigFile("calibration.json"), damaged, 0o600))
		refused("calibration is damaged")
	}
	if l.where() != stood {
		t.Error("the head moved")
	}
}
