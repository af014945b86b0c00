package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
)

// Resolve records what a person found of an action that requires review, given its key or its batch's.
func (l *Ledger) Resolve(ctx context.Context, caller Caller, phone string, verdict action.Verdict) (action.Receipt, *action.Error) {
	device, refusal := l.reach(caller, action.ScopeControl, phone)
	if refusal = cmp.Or(refusal, caller.mustBePerson("resolve a receipt")); refusal != nil {
		return action.Receipt{}, refusal
	}
	if !slices.Contains([]action.Status{action.Committed, action.Failed, action.PartlyDone}, verdict.Outcome) {
		return action.Receipt{}, action.Errorf(action.ValidationFailed, "An outcome is committed, failed or partial.")
	}
	e, refusal := l.lastAction(device, verdict.Key)
	if refusal == nil && e.Unanswered {
		refusal = l.checkIsOver(ctx, e)
	}
	if refusal == nil {
		e, refusal = l.lastAction(device, verdict.Key) // the rig may have answered just now
	}
	if refusal != nil {
		return action.Receipt{}, refusal
	}
	const settled = "The receipt %q does not require review."
	if !e.RequiresManualReview {
		return action.Receipt{}, action.Errorf(action.NotReviewable, settled, verdict.Key)
	}
	e.resolve(verdict.Outcome, action.Person+":"+caller.Name, nil)
	e.Resolution.Note = verdict.Note
	err := l.store.amend(e)
	return e.Receipt, l.storeFailed(unchanged(err, action.NotReviewable, settled, verdict.Key))
}

// checkIsOver refuses while an unanswered command could still start, or go on. A
// rig that cannot be asked is waited out.
func (l *Ledger) checkIsOver(ctx context.Context, e *entry) *action.Error {
	over := e.RequestedAt.Add(l.options.StartWithin + action.Action{Type: e.Action}.LongestRun())
	if _, err := l.rigs.Status(ctx, e.device()); err == nil && l.inquire(e.device(), e.CommandID, e.Deadline) || now().After(over) {
		return nil
	}
	return action.Errorf(action.DeviceBusy, "The action may still start or be running, until its rig answers or %s.", over.Format(time.RFC3339))
}

// lastAction is the action with this key, or the last that began of the batch with it.
func (l *Ledger) lastAction(device action.Device, key string) (*entry, *action.Error) {
	if err := action.CheckReceiptKey(key); err != nil {
		return nil, err
	}
	e, err := l.store.entry(device, key)
	if e != nil && e.Batch != nil {
		e, err = l.store.required(device, e.Receipts[len(e.Receipts)-1])
	}
	if e == nil && err == nil {
		return nil, action.Errorf(action.NotFound, "The phone has no receipt %q.", key)
	}
	return e, l.storeFailed(err)
}
