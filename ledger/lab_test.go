package ledger

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger/postgrestest"
)

var (
	device                   = rigtest.Device
	agent, colleague, person = caller("agent", action.Agent), caller("colleague", action.Agent), caller("person", action.Person)
)

func caller(name, kind string) Caller {
	return Caller{device.Org, action.Grant{Principal: action.Principal{Name: name, Kind: kind}, Scopes: []action.Scope{action.ScopeControl}}}
}

// wire reaches a scripted rig directly, and fails on demand.
type wire struct {
	Studio
	rig                                *rigtest.Rig
	news                               chan action.News
	offline, losesCommand, losesAnswer atomic.Bool
}

func (w *wire) Status(context.Context, action.Device) (action.RigStatus, *action.Error) {
	if w.offline.Load() {
		return action.RigStatus{}, action.Errorf(action.PhoneNotFound, "Never heard of.")
	}
	return w.rig.Status(), nil
}

func (w *wire) Dispatch(ctx context.Context, _ action.Device, cmd action.Command, _ time.Duration) (action.Outcome, bool) {
	if w.losesCommand.Load() {
		return action.Outcome{}, false
	}
	done := make(chan action.Outcome, 1)
	go func() { done <- w.rig.Perform(context.WithoutCancel(ctx), cmd) }()
	select {
	case outcome := <-done:
		return outcome, !w.losesAnswer.Load()
	case <-ctx.Done():
		return action.Outcome{}, false
	}
}

func (w *wire) Inquire(_ context.Context, _ action.Device, id string, deadline action.Clock) (action.Outcome, bool) {
	return w.rig.Inquire(id, deadline), true
}

func (w *wire) Observe(ctx context.Context, _ action.Device, request action.ObserveRequest) (action.Observation, *action.Error) {
	return w.rig.Observe(ctx, request)
}

func (w *wire) Picture(ctx context.Context, _ action.Device, id string, moment action.Moment) ([]byte, *action.Error) {
	return w.rig.Picture(ctx, id, moment)
}

func (w *wire) Stop(_ context.Context, _ action.Device, why string) (action.RigStatus, *action.Error) {
	w.rig.Stop(why)
	return w.rig.Status(), nil
}

func (w *wire) Clear(_ context.Context, _ action.Device, stopID string) (action.RigStatus, *action.Error) {
	err := w.rig.Clear(stopID)
	return w.rig.Status(), err
}

func (w *wire) Rigs() map[action.Device]action.RigStatus {
	return map[action.Device]action.RigStatus{device: w.rig.Status()}
}

func (w *wire) Acknowledge(_ action.Device, stored action.Outcome) {
	w.rig.Acknowledge(stored.CommandID, stored.Status)
}
func (w *wire) News() <-chan action.News { return w.news }

// lab is a ledger on a real database, and its rig.
type lab struct {
	*Ledger
	*wire
	t          testing.TB
	name, path string
	stop       func()
}

var postgres postgrestest.Server

func TestMain(m *testing.M) {
	defer postgres.Stop()
	m.Run()
}

func onEachStore(t *testing.T, test func(*testing.T, *lab)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newLab(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, labAt(t, postgres.Database(t))) })
}

func newLab(t testing.TB) *lab { return labAt(t, filepath.Join(t.TempDir(), "a ledger?.db")) }

func labAt(t testing.TB, location string) *lab {
	l := &lab{t: t, wire: &wire{rig: rigtest.New(), news: make(chan action.News)}}
	l.start(location)
	return l
}

func (l *lab) start(path string) {
	l.t.Helper()
	store, err := OpenStore(l.t.Context(), path)
	l.must(err)
	ledger, err := New(store, l.wire, Options{Secret: []byte("secret"), Name: l.name, StartWithin: time.Hour, Log: rigtest.Quiet})
	l.must(err)
	l.Ledger, l.path = ledger, path
	l.stop = sync.OnceFunc(func() {
		ended, end := context.WithCancel(context.Background())
		end()
		ledger.Close(ended)
		l.must(store.Close())
	})
	l.t.Cleanup(l.stop)
}

// crash starts a new ledger on the store as it is now, as after kill -9.
func (l *lab) crash() {
	l.t.Helper()
	if l.store.shared {
		l.must(l.store.Close())
	} else {
		dir := l.t.TempDir()
		l.must(os.CopyFS(dir, os.DirFS(filepath.Dir(l.path))))
		l.path = filepath.Join(dir, filepath.Base(l.path))
	}
	l.stop()
	l.start(l.path)
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func tap(x float64) action.Step {
	return action.Step{Action: action.Action{Type: action.Tap, Target: action.At(x, 900)}}
}

func wait(ms int) action.Step { return action.Step{Action: action.Action{Type: action.Wait}, Ms: ms} }

func request(key string, steps ...action.Step) Request {
	return Request{Caller: agent, Phone: device.ID, Key: key, Batch: action.Batch{Actions: steps, Observe: action.ObserveNone}}
}

func (l *lab) act(r Request) action.BatchResult {
	l.t.Helper()
	result, err := l.Act(l.t.Context(), r)
	if err != nil {
		l.t.Fatalf("%s: %v", r.Key, err)
	}
	return result
}

// hold starts a request whose caller hangs up once its first stroke has begun.
func (l *lab) hold(r Request) (release func()) {
	begun, release := l.rig.Hold()
	l.t.Cleanup(release)
	ctx, hangUp := context.WithCancel(l.t.Context())
	go func() { <-begun; hangUp() }()
	_, _ = l.Act(ctx, r)
	return release
}

func (l *lab) refused(r Request, code action.Code) {
	l.t.Helper()
	before := len(l.rig.Strokes())
	if _, err := l.Act(l.t.Context(), r); err == nil || err.Code != code {
		l.t.Fatalf("%s: got %v, want %s", r.Key, err, code)
	}
	l.wantStrokes(before)
}

// receipt is nil for a key that has none.
func (l *lab) receipt(key string) *action.Receipt {
	l.t.Helper()
	lookup, err := l.Receipt(agent, device.ID, "", key)
	if err != nil {
		l.t.Fatal(err)
	}
	return lookup.Receipt
}

// look gives the caller a frame.
func (l *lab) look(by Caller) string {
	l.t.Helper()
	seen, err := l.Ledger.Observe(l.t.Context(), by, device.ID, "", action.ObserveRequest{})
	l.want(err, "")
	return seen.FrameID
}

// want takes the empty code for no error.
func (l *lab) want(err *action.Error, code action.Code) {
	l.t.Helper()
	if err == nil && code != "" || err != nil && err.Code != code {
		l.t.Fatalf("got %v, want %q", err, code)
	}
}

func (l *lab) wantStrokes(n int) {
	l.t.Helper()
	if got := len(l.rig.Strokes()); got != n {
		l.t.Fatalf("%d strokes, want %d", got, n)
	}
}

// showRig has the rig announce itself until the key's receipt is resolved.
func (l *lab) showRig(key string) *action.Receipt {
	l.t.Helper()
	rigtest.Eventually(l.t, "a resolution of "+key, func() bool {
		l.must(l.listOwing())
		l.news <- action.News{Device: device}
		return l.receipt(key).Resolution != nil
	})
	return l.receipt(key)
}

// tell delivers a late outcome, and returns once the ledger has dealt with it.
func (l *lab) tell(outcome action.Outcome) {
	l.news <- action.News{Device: device, Outcome: &outcome}
	l.news <- action.News{Device: action.Device{Org: "other", ID: "other"}}
}

func answering(outcome action.Outcome) rigtest.Stroke {
	return func(context.Context, action.Command) action.Outcome { return outcome }
}

func failure(status action.Status, code action.Code) action.Outcome {
	return action.Outcome{Status: status, Error: action.Errorf(code, "Scripted.")}
}
