package ledger

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"

	"github.com/robothand/robothand/action"
)

// Request asks for a batch on one phone.
type Request struct {
	Device action.Device
	// Key is the idempotency key. One is made up when it is empty.
	Key   string
	Batch action.Batch
}

// claim is one batch's hold on a device.
type claim struct {
	key string
	// answer gets the batch's answer. released closes when the device is free again.
	answer   chan answer
	released chan struct{}
}

type answer struct {
	result action.BatchResult
	err    *action.Error
}

// Act runs a batch, or replays what its key already stands for. An error other
// than InternalError means that this request moved nothing. When ctx ends the
// batch carries on, and its receipt has the outcome.
func (l *Ledger) Act(ctx context.Context, request Request) (action.BatchResult, *action.Error) {
	if request.Key == "" {
		request.Key = action.NewKey()
	}
	if err := cmp.Or(request.Device.Validate(), action.CheckKey(request.Key), request.Batch.Validate()); err != nil {
		return action.BatchResult{}, err
	}
	fingerprint, err := l.fingerprint(request)
	if err != nil {
		return action.BatchResult{}, err
	}
	got := l.runOrReplay(ctx, request, fingerprint)
	if got.err == nil {
		got.result.Observation = l.observeAfter(ctx, request, got.result)
		if failure := got.result.Failure(); failure != nil {
			got.result.Results[got.result.Completed].Error = failure.Rematched(got.result.Observation)
		}
	}
	return got.result, got.err
}

func (l *Ledger) runOrReplay(ctx context.Context, request Request, fingerprint []byte) answer {
	for rechecked := false; ; {
		earlier, err := l.recall(request, fingerprint)
		if err != nil {
			return answer{err: err}
		}
		if earlier != nil && earlier.head.Status != action.Pending {
			return answer{result: earlier.result(request.Batch, true)}
		}
		holder, mine := l.claim(request, fingerprint)
		var (
			answered <-chan answer
			released <-chan struct{}
		)
		switch {
		case holder == nil:
			return answer{err: stopping()}
		case mine:
			answered = holder.answer
		case holder.key == request.Key:
			released = holder.released
		case earlier != nil && !rechecked:
			rechecked = true
			continue // it has just ended, and another batch has the device already
		default:
			return answer{err: action.Errorf(action.DeviceBusy, "The phone is running another batch.")}
		}
		select {
		case got := <-answered:
			return got
		case <-released:
		case <-ctx.Done():
			return answer{err: action.Errorf(action.InternalError, "The caller stopped waiting; the receipt of %q will have the outcome.", request.Key)}
		}
	}
}

// claim starts the batch if the device is free, and otherwise says who holds
// it. A ledger that is closing gives nil.
func (l *Ledger) claim(request Request, fingerprint []byte) (holder *claim, mine bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if holder = l.running[request.Device]; holder != nil || l.open.Err() != nil {
		return holder, false
	}
	holder = &claim{key: request.Key, answer: make(chan answer, 1), released: make(chan struct{})}
	l.running[request.Device] = holder
	l.batches.Go(func() {
		b := &batch{Ledger: l, request: request, fingerprint: fingerprint}
		got := b.run()
		if b.unsaved {
			// The caller hears of the trouble now. The device waits until its record is true again.
			holder.answer <- got
			b.saveEventually()
			l.release(request.Device)
			return
		}
		l.release(request.Device)
		holder.answer <- got
	})
	return holder, true
}

func (l *Ledger) release(device action.Device) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.running[device].released)
	delete(l.running, device)
}

func (l *Ledger) fingerprint(request Request) ([]byte, *action.Error) {
	body, err := request.Batch.Canonical()
	if err != nil {
		return nil, action.Errorf(action.ValidationFailed, "A coordinate is not a finite number.")
	}
	// With the key in the hash, two presses of the same PIN digit look unrelated.
	mac := hmac.New(sha256.New, l.options.Secret)
	mac.Write([]byte(request.Device.String() + "\n" + request.Key + "\n"))
	mac.Write(body)
	return mac.Sum(nil), nil
}

// recall finds the earlier run of this request, or nil if its keys are unused.
func (l *Ledger) recall(request Request, fingerprint []byte) (*record, *action.Error) {
	head, err := l.store.entry(request.Device, request.Key)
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
		owner, err := l.store.entry(request.Device, key)
		if err != nil {
			return l.storeFailed(err)
		}
		if owner != nil && owner.Batch != nil && index < owner.Batch.Size {
			return belongsToBatch(request.Key)
		}
	}
	for i := range request.Batch.Actions {
		key := action.StepKey(request.Key, i)
		taken, err := l.store.entry(request.Device, key)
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
