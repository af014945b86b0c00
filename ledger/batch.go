package ledger

import (
	"time"

	"github.com/google/uuid"

	"github.com/robothand/robothand/action"
)

const saveRetryEvery = time.Second

// batch is one request while it holds its device. Each durable commit stores
// the end of one action and the start of the next, so n actions take n + 1.
type batch struct {
	*Ledger
	request     Request
	fingerprint []byte
	record      *record
	began       time.Time
	// unacknowledged is the command whose outcome the next save stores.
	unacknowledged string
	// unsaved means that the batch has ended and the store does not say so.
	unsaved bool
}

func (b *batch) run() answer {
	// Asked again, because the first answer came before the device was ours.
	earlier, err := b.recall(b.request, b.fingerprint)
	if err != nil {
		return answer{err: err}
	}
	if earlier != nil {
		return b.replay(earlier)
	}
	b.began, b.record = time.Now(), newRecord(b.request, b.fingerprint)
	if err := b.admit(); err != nil {
		return answer{err: err}
	}
	for i, step := range b.request.Batch.Actions {
		if refusal := b.perform(i, step); refusal != nil {
			if i == 0 {
				return answer{err: refusal}
			}
			b.record.head.Batch.Refusal = refusal
			break
		}
		if b.record.last().Status != action.Committed {
			break
		}
	}
	if err := b.save(); err != nil {
		b.unsaved = true
		return answer{err: b.storeFailed(err).With("idempotencyKey", b.request.Key)}
	}
	return answer{result: b.record.result(b.request.Batch, false)}
}

// replay answers from a record that nobody is running. One that is still
// pending is from a write that was reported as failed and yet took effect.
func (b *batch) replay(earlier *record) answer {
	if earlier.head.Status == action.Pending {
		if err := b.interrupt(earlier); err != nil {
			return answer{err: b.storeFailed(err)}
		}
	}
	return answer{result: earlier.result(b.request.Batch, true)}
}

// admit checks the whole batch before any of it moves.
func (b *batch) admit() *action.Error {
	status, err := b.readyRig()
	if err != nil {
		return err
	}
	if err := status.Capabilities.Check(b.request.Batch); err != nil {
		return err
	}
	if frame := b.request.Batch.ObservedFrame; frame != "" {
		if err := b.checkFrame(b.request.Device, frame); err != nil {
			return err
		}
	}
	return b.checkNothingCanStillStart(b.request.Device, status.Clock)
}

func (b *batch) readyRig() (action.RigStatus, *action.Error) {
	status, err := b.rigs.Status(b.open, b.request.Device)
	switch {
	case b.open.Err() != nil:
		return status, stopping()
	case err != nil:
		return status, b.explainAbsence(b.request.Device, err)
	case status.State == action.Stopped:
		return status, action.Errorf(action.RigStopped, "The rig %q is stopped: %s", b.request.Device.ID, status.Reason)
	case status.State != action.Ready:
		return status, action.Errorf(action.PhoneUnavailable, "The rig %q is not ready: %s", b.request.Device.ID, status.Reason)
	}
	return status, nil
}

// perform records and runs one action. It returns an error only for a refusal
// before dispatch, which leaves no receipt.
func (b *batch) perform(index int, step action.Step) *action.Error {
	if index > 0 && time.Since(b.began) >= b.options.BatchLimit {
		return action.Errorf(action.ProviderTimeout, "The batch has run for %v, and starts no more actions.", b.options.BatchLimit).
			With("not_run", len(b.request.Batch.Actions)-index)
	}
	began := time.Now()
	e := newStep(b.request, index)
	if step.Type != action.Wait {
		if err := b.address(e); err != nil {
			return err
		}
	}
	b.record.steps = append(b.record.steps, e)
	if err := b.save(); err != nil {
		b.record.steps = b.record.steps[:index]
		return b.storeFailed(err)
	}
	if step.Type == action.Wait {
		b.pause(e, time.Duration(step.Ms)*time.Millisecond)
	} else {
		b.dispatch(e, step.Action, b.request.Batch.NextTap(index))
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
	b.mu.Lock()
	defer b.mu.Unlock()
	e.Seq = max(b.sequences[b.request.Device], status.LastSeq) + 1
	b.sequences[b.request.Device] = e.Seq
	return nil
}

func (b *batch) dispatch(e *entry, a action.Action, next *action.Point) {
	outcome, answered := b.rigs.Dispatch(b.alive, b.request.Device, action.Command{
		ID: e.CommandID, IdempotencyKey: e.IdempotencyKey, Seq: e.Seq,
		Action: a, Deadline: e.Deadline, ObservedFrame: e.ObservedFrame, Next: next,
	}, b.options.StartWithin)
	switch {
	case answered:
		e.conclude(outcome)
		b.unacknowledged = e.CommandID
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

func (b *batch) save() error {
	if err := b.store.save(b.record); err != nil {
		return err
	}
	b.track(b.record.last())
	if b.unacknowledged != "" {
		b.rigs.Acknowledge(b.request.Device, b.unacknowledged)
		b.unacknowledged = ""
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
			if b.save() == nil {
				return
			}
		}
	}
}
