package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/sim"
)

// lab is a bench in a process of its own, and a data directory for a rig on it.
type lab struct {
	t      testing.TB
	flags  []string
	bench  sim.Client
	parts  sim.Parts
	data   string
	server *process
	api    map[string]string
	phone  *client.Client
	history
}

// newLab starts a bench with the flags of `robothand sim`.
func newLab(t testing.TB, flags ...string) *lab {
	t.Helper()
	l := &lab{t: t, flags: flags, data: t.TempDir()}
	l.bench = sim.Client{URL: start(t, append([]string{"sim", "--json"}, flags...)...).ready()["sim"]}
	var err error
	l.parts, err = l.bench.Endpoints(t.Context())
	must(t, err)
	return l
}

// runningLab is a calibrated lab under `robothand demo`, which configures itself for any bench.
func runningLab(t testing.TB, flags ...string) *lab {
	t.Helper()
	l := newLab(t, flags...)
	l.calibrate()
	l.demo()
	return l
}

// config writes the config of a rig on the reference gantry, with any further lines.
func (l *lab) config(more ...string) string {
	path := filepath.Join(l.data, "rig.yaml")
	text := fmt.Sprintf("version: 1\ndata_dir: %s\nrig: {device: demo}\nstylus: {sensor: %v}\nboard: {kind: %s, port: %s}\ncamera: {source: %q}\n"+
		"ledger: {listen: \"127.0.0.1:0\"}\ncalibration: {listen: \"127.0.0.1:0\"}\n", l.data, l.parts.Sensor, l.parts.Board, l.parts.Serial, l.parts.Camera)
	if len(more) == 0 {
		more = []string{`broker: {listen: "127.0.0.1:0"}`}
	}
	must(l.t, os.WriteFile(path, []byte(text+strings.Join(more, "\n")), 0o600))
	return path
}

func (l *lab) rigFile(name string) string {
	return filepath.Join(l.data, "rigs", "org_local", "demo", name)
}

// calibrations holds one file for each set of bench flags, since the same flags build the same bench.
var calibrations sync.Map

func (l *lab) calibrate() {
	l.t.Helper()
	shared, _ := calibrations.LoadOrStore(strings.Join(l.flags, " "), sync.OnceValues(func() ([]byte, error) {
		if _, stderr, err := run(l.t, "calibrate", "--config", l.config(), "--sim", l.bench.URL); err != nil {
			return nil, fmt.Errorf("calibrate: %w\n%s", err, stderr)
		}
		return os.ReadFile(l.rigFile("calibration.json"))
	}))
	file, err := shared.(func() ([]byte, error))()
	must(l.t, err)
	must(l.t, os.MkdirAll(l.rigFile(""), 0o700))
	must(l.t, os.WriteFile(l.rigFile("calibration.json"), file, 0o600))
	must(l.t, os.WriteFile(l.rigFile("bench"), []byte(l.parts.Serial), 0o600))
	l.open("launcher")
	l.startHistory()
}

func (l *lab) up() { l.serve("up", "--json", "--config", l.config()) }

func (l *lab) demo() { l.serve("demo", "--json", "--data", l.data, "--sim", l.bench.URL) }

// serve starts a command that has the API.
func (l *lab) serve(args ...string) {
	l.t.Helper()
	l.server = start(l.t, args...)
	l.api = l.server.ready()
	var err error
	l.phone, err = client.New(l.api["api"], l.api["apiKey"], "demo")
	must(l.t, err)
}

func (l *lab) open(app string) { must(l.t, l.bench.Open(l.t.Context(), sim.Open{App: app})) }

func (l *lab) fault(kind string) { must(l.t, l.bench.Fault(l.t.Context(), sim.Fault{Kind: kind})) }

// mend ends the faults, and waits for the rig to notice.
func (l *lab) mend() {
	l.t.Helper()
	must(l.t, l.bench.Mend(l.t.Context()))
	l.awaitReady()
}

func (l *lab) awaitReady() {
	l.t.Helper()
	eventually(l.t, "the rig to be ready", func() bool {
		wait := action.Batch{Actions: []action.Step{{Action: action.Action{Type: action.Wait}, Ms: 1}}}
		result, err := l.phone.Act(l.t.Context(), "", wait)
		return err == nil && result.Observation != nil
	})
}

func (l *lab) state() sim.State {
	state, err := l.bench.State(l.t.Context())
	must(l.t, err)
	return state
}

func (l *lab) observe() action.Observation {
	l.t.Helper()
	seen, err := l.phone.Observe(l.t.Context(), false)
	must(l.t, err)
	return seen
}

// showBlank puts up a screen that records touches and never reacts.
func (l *lab) showBlank() {
	blank := image.NewGray(image.Rect(0, 0, 108, 240))
	draw.Draw(blank, blank.Rect, image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	must(l.t, png.Encode(&file, blank))
	must(l.t, l.bench.ShowPicture(l.t.Context(), file.Bytes()))
}

// stockGRBL gives the bench flags for real firmware, or skips.
func stockGRBL(t testing.TB) []string {
	image := os.Getenv("ROBOTHAND_GRBL_IMAGE")
	if image == "" {
		t.Skip("set ROBOTHAND_GRBL_IMAGE to a GRBL 1.1h image to run this on real firmware")
	}
	return []string{"--board", "grbl", "--firmware", image}
}
