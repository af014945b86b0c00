// Package ledger keeps the receipts. It stores an action before a rig hears of
// it, stores the outcome before a caller does, and answers a repeated key from
// what it stored. Reaching rigs is left to the bridge, and HTTP to the API.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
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
	Acknowledge(device action.Device, commandID string)
	Observe(context.Context, action.Device, action.ObserveRequest) (action.Observation, *action.Error)
	// Stop and Clear wait behind nothing, and give the rig's state afterwards.
	Stop(ctx context.Context, device action.Device, why string) (action.RigStatus, *action.Error)
	Clear(ctx context.Context, device action.Device, stopID string) (action.RigStatus, *action.Error)
	// Rigs gives the last that was heard from each rig, without asking any.
	Rigs() map[action.Device]action.RigStatus
	News() <-chan action.News
}

// Options set a ledger up.
type Options struct {
	// Secret keys the hash that binds an idempotency key to its body. Keep it out
	// of the database, or a sensitive position could be guessed from its hash.
	Secret []byte
	// StartWithin is the time from a dispatch to its deadline; 10 s when zero.
	StartWithin time.Duration
	// BatchLimit is how long a batch goes on starting actions; 90 s when zero.
	BatchLimit time.Duration
	Log        *slog.Logger
}

// Ledger runs batches and answers for them.
type Ledger struct {
	store   *Store
	rigs    Rigs
	options Options

	// open ends when no more actions may start, and alive when nothing more is waited for.
	open, alive       context.Context
	refuseMore, abort context.CancelFunc
	batches, watcher  sync.WaitGroup

	// resolving makes reading, judging and saving a late outcome one step.
	resolving sync.Mutex

	mu         sync.Mutex
	running    map[action.Device]*claim
	sequences  map[action.Device]uint64
	unanswered map[action.Device]map[string]action.Clock
}

// New closes whatever the last process left in flight, and starts listening to the rigs.
func New(store *Store, rigs Rigs, options Options) (*Ledger, error) {
	if len(options.Secret) == 0 {
		return nil, errors.New("ledger: it needs a secret for its keyed hash")
	}
	options.StartWithin = cmp.Or(options.StartWithin, 10*time.Second)
	options.BatchLimit = cmp.Or(options.BatchLimit, 90*time.Second)
	options.Log = cmp.Or(options.Log, slog.Default())
	sequences, err := store.sequences()
	if err != nil {
		return nil, fmt.Errorf("ledger: reading its devices: %w", err)
	}
	l := &Ledger{
		store: store, rigs: rigs, options: options, sequences: sequences,
		running: map[action.Device]*claim{}, unanswered: map[action.Device]map[string]action.Clock{},
	}
	if err := l.closeInterrupted(); err != nil {
		return nil, fmt.Errorf("ledger: closing the actions that were in flight: %w", err)
	}
	l.alive, l.abort = context.WithCancel(context.Background())
	l.open, l.refuseMore = context.WithCancel(l.alive)
	l.watcher.Go(l.watch)
	return l, nil
}

// Close starts no more actions, and waits for those in flight until ctx ends.
// Any that are left are recorded as interrupted. The store stays open.
func (l *Ledger) Close(ctx context.Context) {
	l.mu.Lock()
	l.refuseMore()
	l.mu.Unlock()
	defer context.AfterFunc(ctx, l.abort)()
	l.batches.Wait()
	l.abort()
	l.watcher.Wait()
}

// Receipt looks a key up.
func (l *Ledger) Receipt(device action.Device, key string) (action.Lookup, *action.Error) {
	if err := cmp.Or(device.Validate(), action.CheckReceiptKey(key)); err != nil {
		return action.Lookup{}, err
	}
	e, err := l.store.entry(device, key)
	if err != nil {
		return action.Lookup{}, l.storeFailed(err)
	}
	if e == nil {
		return action.Lookup{}, nil
	}
	return action.Lookup{Found: true, Receipt: &e.Receipt}, nil
}

func (l *Ledger) storeFailed(err error) *action.Error {
	l.options.Log.Error("the ledger's database failed; check its disk", "error", err)
	return action.Errorf(action.InternalError, "The ledger cannot use its database; its log says why.")
}

// explainAbsence corrects "not found" for a phone that an earlier process has driven.
func (l *Ledger) explainAbsence(device action.Device, err *action.Error) *action.Error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.sequences[device]; known && err.Code == action.PhoneNotFound {
		return action.Errorf(action.PhoneUnavailable, "The rig %q has not connected since the ledger started.", device.ID)
	}
	return err
}

func stopping() *action.Error {
	return action.Errorf(action.PhoneUnavailable, "The ledger is shutting down.")
}

// now is the ledger's clock, at the precision of a receipt.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
