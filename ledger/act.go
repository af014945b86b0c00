package ledger

import (
	"cmp"
	"context"
	"crypto/hmac"
	"strconv"
	"time"

	"github.com/robothand/robothand/action"
)

// A request that finds its key running looks again after a pause that grows between these.
const (
	firstPause   = 2 * time.Millisecond
	longestPause = 100 * time.Millisecond
)

// Request asks for a batch on one phone.
type Request struct {
	Caller Caller
	Phone  string
	// Key is the idempotency key. One is made up when it is empty.
	Key   string
	Batch action.Batch
	// OnGrid puts every place, in the batch, its answer and its receipts, on the grid of action.GridSize.
	OnGrid bool
	// Blind leaves the observation out even when the batch fails.
	Blind bool
}

func (r Request) device() action.Device { return action.Device{Org: r.Caller.Org, ID: r.Phone} }

type answer struct {
	result action.BatchResult
	err    *action.Error
	// again means that the phone is not as it was read, and the store has or will have the answer.
	again bool
}

// Act runs a batch, or replays what its key already stands for. An error other
// than InternalError means that this request moved nothing. When ctx ends the
// batch carries on, and its receipt has the outcome.
func (l *Ledger) Act(ctx context.Context, request Request) (action.BatchResult, *action.Error) {
	if request.Key == "" {
		request.Key = action.NewKey()
	}
	_, err := l.reach(request.Caller, action.ScopeControl, request.Phone)
	if err := cmp.Or(err, action.CheckKey(request.Key), request.Batch.Validate()); err != nil {
		return action.BatchResult{}, err
	}
	fingerprint, err := l.fingerprint(request)
	if err != nil {
		return action.BatchResult{}, err
	}
	got := l.runOrReplay(ctx, request, fingerprint)
	for pause := firstPause; got.again; pause = min(2*pause, longestPause) {
		select {
		case <-time.After(pause):
			got = l.runOrReplay(ctx, request, fingerprint)
		case <-ctx.Done():
			got = hungUp(request)
		}
	}
	if got.err == nil && !request.Blind {
		got.result.Observation = l.observeAfter(ctx, request, got.result)
		if failure := got.result.Failure(); failure != nil {
			got.result.Results[got.result.Completed].Error = failure.Rematched(got.result.Observation)
		}
	}
	return got.result, got.err
}

func (l *Ledger) runOrReplay(ctx context.Context, request Request, fingerprint []byte) answer {
	// Read before the keys, so that its version vouches for all that is read after it.
	h, fresh, storeErr := l.store.holdAndKey(request.device(), request.Key)
	if storeErr != nil {
		return answer{err: l.storeFailed(storeErr)}
	}
	earlier, err := l.recall(request, fingerprint, fresh)
	switch {
	case err != nil:
		return answer{err: err}
	case earlier != nil && earlier.head.Status != action.Pending:
		return answer{result: earlier.result(request.Batch, true)}
	case earlier != nil:
		return answer{again: true}
	}
	if err := h.lease.use(request.Batch.LeaseID); err != nil && h.claim == "" {
		return answer{err: err}
	}
	if h.claim != "" {
		return answer{err: busy()}
	}
	select {
	case got := <-l.start(&batch{Ledger: l, request: request, fingerprint: fingerprint, hold: h}):
		return got
	case <-ctx.Done():
		return hungUp(request)
	}
}

func hungUp(request Request) answer {
	return answer{err: action.Errorf(action.InternalError, "The caller stopped waiting; the receipt of %q will have the outcome.", request.Key)}
}

// start runs a batch apart from its caller.
func (l *Ledger) start(b *batch) <-chan answer {
	answered := make(chan answer, 1)
	l.starting.RLock()
	defer l.starting.RUnlock()
	if l.open.Err() != nil {
		answered <- answer{err: stopping()}
		return answered
	}
	b.claim = l.newClaim()
	l.running.Store(b.claim, true)
	l.batches.Go(func() {
		defer l.running.Delete(b.claim)
		answered <- b.run()
		if b.unsaved {
			b.saveEventually() // the caller has heard of the trouble, and the phone waits until its record is true again
		}
	})
	return answered
}

func (l *Ledger) fingerprint(request Request) ([]byte, *action.Error) {
	body, err := request.Batch.Canonical()
	if err != nil {
		return nil, action.Errorf(action.ValidationFailed, "A coordinate is not a finite number.")
	}
	// With the key in the hash, two presses of the same PIN digit look unrelated.
	return l.mac("batch", request.device().String(), request.Key, strconv.FormatBool(request.OnGrid), string(body)), nil
}

// recall finds the earlier run of this request, or nil if its keys are unused.
func (l *Ledger) recall(request Request, fingerprint []byte, fresh bool) (*record, *action.Error) {
	if _, _, likeAStep := action.SplitStepKey(request.Key); fresh && !likeAStep {
		return nil, nil
	}
	head, err := l.store.entry(request.device(), request.Key)
	switch {
	case err != nil:
		return nil, l.storeFailed(err)
	case head == nil:
		return nil, l.checkKeysAreFree(request)
	case head.Batch == nil:
		return nil, belongsToBatch(request.Key)
	case !hmac.Equal(head.Batch.Fingerprint, fingerprint):
		return nil, action.Errorf(action.IdempotencyConflict, "The key %q was used with another body.", request.Key)
	}
	r, err := l.store.record(head)
	if err != nil {
		return nil, l.storeFailed(err)
	}
	return r, nil
}

// checkKeysAreFree keeps a batch's keys K/i to itself, whichever came first,
// and whether or not action i ran.
func (l *Ledger) checkKeysAreFree(request Request) *action.Error {
	if key, index, ok := action.SplitStepKey(request.Key); ok {
		owner, err := l.store.entry(request.device(), key)
		if err != nil {
			return l.storeFailed(err)
		}
		if owner != nil && owner.Batch != nil && index < owner.Batch.Size {
			return belongsToBatch(request.Key)
		}
	}
	for i := range request.Batch.Actions {
		key := action.StepKey(request.Key, i)
		taken, err := l.store.entry(request.device(), key)
		if err != nil {
			return l.storeFailed(err)
		}
		// An action's entry here is our own, stored since recall looked for the head.
		if taken != nil && taken.Batch != nil {
			return action.Errorf(action.IdempotencyConflict, "Action %d needs the key %q, which another request has used.", i, key)
		}
	}
	return nil
}

func belongsToBatch(key string) *action.Error {
	return action.Errorf(action.IdempotencyConflict, "The key %q belongs to an action of another batch.", key)
}
