package doctor

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
)

const (
	healthVersion = 1
	pollEvery     = 100 * time.Millisecond
	// repeatAfter spares the disk a fault that is met at each retry.
	repeatAfter = time.Second
	onsetWithin = 3 * time.Second
	// A reset cuts one frame short, so it takes leastDamaged to show a bad link.
	leastDamaged = 3
)

// health is a Recorder's file: the faults of the present, and the last time of each kind.
type health struct {
	Version int       `json:"version"`
	Board   *Finding  `json:"board,omitempty"`
	Stylus  *Finding  `json:"stylus,omitempty"`
	Camera  *Finding  `json:"camera,omitempty"`
	Past    []Finding `json:"past,omitempty"`
}

// readHealth gives nothing for a file that it can't read, which the rig replaces when it starts.
func readHealth(path string) (h health) {
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &h) != nil || h.Version != healthVersion {
		return health{Version: healthVersion}
	}
	return h
}

// Recorder keeps a running rig's faults in a file, since the rig mends most of
// them before anyone has asked. It holds no position and no typed text.
type Recorder struct {
	path string
	log  *slog.Logger

	mu     sync.Mutex
	health health
}

// NewRecorder is for the holder of the rig's journal.
func NewRecorder(path string, log *slog.Logger) *Recorder {
	r := &Recorder{path: path, log: log, health: health{Version: healthVersion, Past: readHealth(path).Past}}
	r.save()
	return r
}

// Log is the recorder's logger, which also notes each error and movement of a known cause that it is given.
func (r *Recorder) Log() *slog.Logger {
	return slog.New(slog.NewMultiHandler(r.log.Handler(), listener{r}))
}

// Sensed is the board, noting whether its strokes close the contact sensor.
func (r *Recorder) Sensed(board firmware.Board) firmware.Board {
	return contactWatch{board, func(closed bool) {
		var fault *Finding
		if !closed {
			fault = new(LostGround.finding())
		}
		r.set(&r.health.Stylus, fault)
	}}
}

// Parts say how a rig is, with no I/O. Damaged may be nil.
type Parts struct {
	Board, Camera func() error
	// Damaged counts the frames that the board's driver has thrown away.
	Damaged func() int
}

// Watch follows the parts until stop is called.
func (r *Recorder) Watch(parts Parts) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		for noted := 0; ctx.Err() == nil; pause(ctx, pollEvery) {
			r.set(&r.health.Board, faultOf(parts.Board(), func(err error) Finding { return explain(err, machineCause(err)) }))
			r.set(&r.health.Camera, faultOf(parts.Camera(), explainCamera))
			if parts.Damaged == nil {
				continue
			}
			if count := parts.Damaged(); count >= noted+leastDamaged {
				noted = count
				r.note(SerialCorrupt.finding())
			} else {
				noted = min(noted, count) // a new connection counts from zero
			}
		}
	})
	return func() { cancel(); watching.Wait() }
}

func faultOf(err error, explain func(error) Finding) *Finding {
	if err == nil {
		return nil
	}
	return new(explain(err))
}

func (r *Recorder) set(present **Finding, fault *Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if reflect.DeepEqual(*present, fault) {
		return
	}
	// A board is unready on every start, and silent for a moment in every reset. Its driver logs what lasts.
	for _, f := range []*Finding{*present, fault} {
		if f != nil && !slices.Contains([]Cause{BoardFault, BoardSilent}, f.Cause) {
			r.remember(*f)
		}
	}
	*present = fault
	r.save()
}

func (r *Recorder) note(f Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.health.Past, func(p Finding) bool { return p.Cause == f.Cause && time.Since(p.At).Abs() < repeatAfter }) {
		r.remember(f)
		r.save()
	}
}

// onsets are what a fault looks like as it begins: a frozen camera is first a silent one, and a pulled cable cuts a line short.
var onsets = map[Cause]Cause{CameraFrozen: CameraUnavailable, SerialUnplugged: SerialCorrupt}

func (r *Recorder) remember(f Finding) {
	f.At = time.Now()
	r.health.Past = append(slices.DeleteFunc(r.health.Past, func(p Finding) bool {
		return p.Cause == f.Cause || p.Cause == onsets[f.Cause] && f.At.Sub(p.At) < onsetWithin
	}), f)
}

func (r *Recorder) save() {
	text, err := json.Marshal(r.health)
	if err == nil {
		err = renameio.WriteFile(r.path, text, 0o600)
	}
	if err != nil {
		r.log.Warn("`robothand doctor` will not learn of this rig's faults", "error", err)
	}
}

// listener is the slog.Handler of a Recorder. It goes by the types of values, never by the words of a message.
type listener struct{ recorder *Recorder }

func (l listener) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (l listener) WithAttrs([]slog.Attr) slog.Handler               { return l }
func (l listener) WithGroup(string) slog.Handler                    { return l }

func (l listener) Handle(_ context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		var cause Cause
		switch value := attr.Value.Any().(type) {
		case model.Cause:
			cause = movements[value]
		case error:
			cause = causeOf(value)
		}
		if cause != "" {
			l.recorder.note(cause.finding())
		}
	}
	return nil
}
