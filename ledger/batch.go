package ledger

import (
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/robothand/robothand/action"
)

const saveRetryEvery = time.Second

// batch is one request while it runs. Each durable commit stores the end of one
// action and the start of the next, so n actions take n + 1. The first also
// claims the phone, and the last frees it.
type batch struct {
	*Ledger
	request     Request
	fingerprint []byte
	hold        hold
	claim       string
	record      *record
	began       time.Time
	// screen is as the rig last described it.
	screen action.Screen
	// rigFrame is the observed frame by the rig's own name for it.
	rigFrame string
	// unacknowledged is the outcome that the next save stores.
	unacknowledged *action.Outcome
	// ousted means that another batch came first, or that another ledger has closed this one.
	ousted bool
	// unsaved means that the batch has ended and the store does not say so.
	unsaved bool
}

func (b *batch) run() answer {
	b.began, b.record = time.Now(), newRecord(b.request, b.fingerprint)
	if err := b.admit(); err != nil {
		// A twin under the same key may have begun meanwhile, and its outcome is then the answer.
		latest, _ := b.store.hold(b.hold.Device)
		return answer{err: err, again: latest.version > b.hold.version}
	}
	for i := range b.request.Batch.Actions {
		if refusal := b.perform(i); refusal != nil {
			if i == 0 || b.ousted {
				return answer{err: refusal, again: b.ousted}
			}
			b.record.head.Batch.Refusal = refusal
			break
		}
		if b.record.last().Status != action.Committed {
			break
		}
	}
	if err := b.save(true); err != nil {
		b.unsaved = !b.ousted
		return answer{err: err.With("idempotencyKey", b.request.Key), again: b.ousted}
	}
	return answer{result: b.record.result(b.request.Batch, false)}
}

// inPixels is the batch as the rig must have it, on the screen as it now is.
func (b *batch) inPixels() action.Batch {
	converted := b.request.Batch
	if b.request.OnGrid {
		converted.Actions = slices.Clone(converted.Actions)
		for i, step := range converted.Actions {
			converted.Actions[i] = b.screen.FromGrid(step)
		}
	}
	return converted
}

// admit checks the whole batch before any of it moves.
func (b *batch) admit() *action.Error {
	status, err := b.readyRig()
	if err != nil {
		return err
	}
	if err := status.Capabilities.Check(b.inPixels()); err != nil {
		return err
	}
	if b.hold.doubtful {
		if err := b.checkNothingCanStillStart(b.hold.Device, status.Clock); err != nil {
			return err
		}
	}
	if b.request.Batch.ObservedFrame != "" {
		b.rigFrame, b.record.head.Batch.Others, err = b.checkFrame(b.request)
	}
	return err
}

func (b *batch) readyRig() (action.RigStatus, *action.Error) {
	status, err := b.rigs.Status(b.open, b.request.device())
	switch {
	case b.open.Err() != nil:
		return status, stopping()
	case err != nil:
		return status, b.explainAbsence(b.request.device(), err)
	case status.State == action.Stopped:
		return status, action.Errorf(action.RigStopped, "The rig %q is stopped: %s", b.request.Phone, status.Reason)
	case status.State != action.Ready:
		return status, action.Errorf(action.PhoneUnavailable, "The rig %q is not ready: %s", b.request.Phone, status.Reason)
	}
	b.screen = status.Capabilities.Screen
	return status, nil
}

// perform records and runs one action. It returns an error only for a refusal
// before dispatch, which leaves no receipt.
func (b *batch) perform(index int) *action.Error {
	if index > 0 && time.Since(b.began) >= b.options.BatchLimit {
		return action.Errorf(action.ProviderTimeout, "The batch has run for %v, and starts no more actions.", b.options.BatchLimit).
			With("not_run", len(b.request.Batch.Actions)-index)
	}
	began, step, e := time.Now(), b.request.Batch.Actions[index], newStep(b.request, index)
	if step.Type != action.Wait {
		if err := b.address(e); err != nil {
			return err
		}
	}
	b.record.steps = append(b.record.steps, e)
	if err := b.save(false); err != nil {
		b.record.steps = b.record.steps[:index]
		return err
	}
	if step.Type == action.Wait {
		b.pause(e, time.Duration(step.Ms)*time.Millisecond)
	} else {
		b.dispatch(e, index)
	}
	e.Ms = time.Since(began).Milliseconds()
	return nil
}

// address gives an action its command id, sequence number and deadline.
func (b *batch) address(e *entry) *action.Error {
	status, err := b.readyRig()
	if err != nil {
		return err
	}
	e.CommandID = "cmd_" + uuid.Must(uuid.NewV7()).String()
	e.Deadline = action.Clock{BootID: status.Clock.BootID, Ms: status.Clock.Ms + b.options.StartWithin.Milliseconds()}
	if e.Action.Touches() && !b.record.touched(len(b.record.steps)) {
		e.ObservedFrame = b.request.Batch.ObservedFrame
	}
	e.Seq = max(uint64(b.hold.lastSeq), status.LastSeq) + 1
	b.hold.lastSeq = int64(e.Seq)
	return nil
}

func (b *batch) dispatch(e *entry, index int) {
	pixels := b.inPixels()
	cmd := action.Command{
		ID: e.CommandID, IdempotencyKey: e.IdempotencyKey, Actor: b.request.Caller.Name, Seq: e.Seq,
		Action: pixels.Actions[index].Action, Deadline: e.Deadline, Next: pixels.NextTap(index),
	}
	if e.ObservedFrame != "" {
		cmd.ObservedFrame = b.rigFrame
	}
	if b.request.Batch.LeaseID != "" {
		cmd.Fence = uint64(b.hold.lease.fence)
	}
	outcome, answered := b.rigs.Dispatch(b.alive, b.hold.Device, cmd, b.options.StartWithin)
	touch := touchOnPictures(cmd.Action, outcome, b.screen)
	if b.request.OnGrid {
		outcome = outcome.OnGrid(b.screen)
	}
	switch {
	case answered:
		if e.conclude(outcome); e.Pictures != nil {
			e.Pictures.Touch = touch
		}
		b.unacknowledged = &outcome
	case b.alive.Err() != nil:
		e.interrupt()
	default:
		e.lose()
	}
}

func (b *batch) pause(e *entry, length time.Duration) {
	select {
	case <-time.After(length):
		e.commit()
	case <-b.open.Done():
		e.fail(stopping())
	}
}

func (b *batch) save(ended bool) *action.Error {
	h := b.hold
	h.lease.renew()
	if h.claim, h.key = b.claim, b.request.Key; ended {
		h.free(b.record.last())
	}
	began := time.Now()
	err := b.store.save(b.record, func(tx session) error {
		if b.record.head.stored == "" {
			return h.put(tx)
		}
		if err := h.advance(tx, b.claim); err != nil || b.record.head.Batch.Refusal == nil {
			return err
		}
		return dropStep(tx, h.Device, action.StepKey(b.request.Key, len(b.record.steps)))
	})
	if b.ousted = errors.Is(err, errChanged); b.ousted {
		return busy()
	}
	if err != nil {
		return b.storeFailed(err)
	}
	if b.options.Stored != nil {
		b.options.Stored(h.Device, time.Since(began))
	}
	b.track(b.record.last())
	if b.unacknowledged != nil {
		b.rigs.Acknowledge(b.request.device(), *b.unacknowledged)
		b.unacknowledged = nil
	}
	return nil
}

// saveEventually keeps trying until the ledger closes. After that the next
// start finds the batch pending, and asks the rig, which has had no ack.
func (b *batch) saveEventually() {
	for {
		select {
		case <-b.open.Done():
			return
		case <-time.After(saveRetryEvery):
			if b.save(true) == nil || b.ousted {
				return
			}
		}
	}
}
