// Package ledger keeps the receipts. It stores an action before a rig hears of
// it, stores the outcome before a caller does, and answers a repeated key from
// what it stored. It also decides who may do what, and to which phone. Reaching
// rigs is left to the bridge, and HTTP to the API.
package ledger

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robothand/robothand/action"
)

// Rigs is the way to the robots.
type Rigs interface {
	// Status is the state of a rig that is alive, with its clock as of now.
	Status(context.Context, action.Device) (action.RigStatus, *action.Error)
	// Dispatch returns the command's outcome, or no answer once window has passed.
	Dispatch(ctx context.Context, device action.Device, cmd action.Command, window time.Duration) (outcome action.Outcome, answered bool)
	// Inquire asks what became of a command, which writes it off if it never arrived.
	Inquire(ctx context.Context, device action.Device, commandID string, deadline action.Clock) (outcome action.Outcome, answered bool)
	Acknowledge(device action.Device, stored action.Outcome)
	Observe(context.Context, action.Device, action.ObserveRequest) (action.Observation, *action.Error)
	// Picture fetches a JPEG that the rig has kept of a command.
	Picture(ctx context.Context, device action.Device, commandID string, moment action.Moment) ([]byte, *action.Error)
	// Stop and Clear wait behind nothing, and give the rig's state afterwards.
	Stop(ctx context.Context, device action.Device, why string) (action.RigStatus, *action.Error)
	Clear(ctx context.Context, device action.Device, stopID string) (action.RigStatus, *action.Error)
	// Rigs gives the last that was heard from each rig, without asking any.
	Rigs() map[action.Device]action.RigStatus
	News() <-chan action.News
	Studio
}

// Options set a ledger up.
type Options struct {
	// Secret keys the hashes that bind an idempotency key to its body, and a frame to
	// its phone. Keep it out of the database, or a sensitive position could be guessed
	// from its hash. Ledgers that share a store need the same one.
	Secret []byte
	// Name tells this ledger from the others on a shared store, and stays the same across its restarts.
	Name string
	// Lapse is how long another ledger's heartbeat may stand still before its actions are closed; 10 s when zero.
	Lapse time.Duration
	// StartWithin is the time from a dispatch to its deadline; 10 s when zero.
	StartWithin time.Duration
	// BatchLimit is how long a batch goes on starting actions; 90 s when zero.
	BatchLimit time.Duration
	Log        *slog.Logger
	// Stored, when set, is told how long each durable write of a batch took.
	Stored func(action.Device, time.Duration)
}

// Ledger runs batches and answers for them.
type Ledger struct {
	store   *Store
	rigs    Rigs
	options Options
	bootID  string

	// open ends when no more actions may start, and alive when nothing more is waited for.
	open, alive       context.Context
	refuseMore, abort context.CancelFunc
	batches, watchers sync.WaitGroup
	// starting orders the start of a batch against the closing of the ledger.
	starting sync.RWMutex

	claims atomic.Uint64
	// failing says that the store has failed since Check last found it sound.
	failing atomic.Bool
	// running holds the claims of this process's batches, owing the devices that have
	// unanswered commands, and limiters the rate limiter of each API key.
	running, owing, limiters sync.Map
	// pulses belongs to the heartbeat.
	pulses map[string]pulse
}

// New closes whatever its last process left in flight, and starts listening to the rigs.
func New(store *Store, rigs Rigs, options Options) (*Ledger, error) {
	if len(options.Secret) == 0 {
		return nil, errors.New("ledger: it needs a secret for its keyed hash")
	}
	if !store.shared {
		options.Name = "" // whoever had the file before has gone, whatever it was called
	}
	options.Lapse = cmp.Or(options.Lapse, 10*time.Second)
	options.StartWithin = cmp.Or(options.StartWithin, 10*time.Second)
	options.BatchLimit = cmp.Or(options.BatchLimit, 90*time.Second)
	options.Log = cmp.Or(options.Log, slog.Default())
	l := &Ledger{store: store, rigs: rigs, options: options, bootID: newSecret("")[:16]}
	if err := l.join(); err != nil {
		return nil, fmt.Errorf("ledger: %w", err)
	}
	l.alive, l.abort = context.WithCancel(context.Background())
	l.open, l.refuseMore = context.WithCancel(l.alive)
	l.watchers.Go(l.watch)
	l.watchers.Go(l.keepBeating)
	return l, nil
}

// Close starts no more actions, and waits for those in flight until ctx ends.
// Any that are left are recorded as interrupted. The store stays open.
func (l *Ledger) Close(ctx context.Context) {
	l.starting.Lock()
	l.refuseMore()
	l.starting.Unlock()
	defer context.AfterFunc(ctx, l.abort)()
	l.batches.Wait()
	l.abort()
	l.watchers.Wait()
	l.leave()
}

// Check says why the ledger can't take an action, or nil.
func (l *Ledger) Check() *action.Error {
	if l.open.Err() != nil {
		return stopping()
	}
	_, err := l.store.hold(action.Device{})
	if err == nil && l.failing.Swap(false) { // a full disk can still be read
		err = l.announce()
	}
	return l.storeFailed(err)
}

// mac is the keyed hash of some lines of text.
func (l *Ledger) mac(lines ...string) []byte {
	mac := hmac.New(sha256.New, l.options.Secret)
	for _, line := range lines {
		mac.Write([]byte(line + "\n"))
	}
	return mac.Sum(nil)
}

// storeFailed words a store's error for a caller. It passes on nil, and a refusal.
func (l *Ledger) storeFailed(err error) *action.Error {
	if refusal, ok := errors.AsType[*action.Error](err); ok || err == nil {
		return refusal
	}
	l.failing.Store(true)
	l.options.Log.Error("the ledger's database failed; check its disk, or its server", "error", err)
	return action.Errorf(action.InternalError, "The ledger cannot use its database; its log says why.")
}

// explainAbsence corrects "not found" for a phone that an earlier process has driven.
func (l *Ledger) explainAbsence(device action.Device, err *action.Error) *action.Error {
	if err.Code != action.PhoneNotFound {
		return err
	}
	if h, _ := l.store.hold(device); h.version > 0 {
		return action.Errorf(action.PhoneUnavailable, "The rig %q has not connected since the ledger started.", device.ID)
	}
	return err
}

func stopping() *action.Error {
	return action.Errorf(action.PhoneUnavailable, "The ledger is shutting down.")
}

func busy() *action.Error {
	return action.Errorf(action.DeviceBusy, "The phone is running another batch.")
}

// now is the ledger's clock, at the precision of a receipt.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
