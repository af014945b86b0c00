package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
)

// record is a batch's receipts: the head under its key K, and one for each
// action that began. Only the last of those can be other than committed.
type record struct {
	head  *entry
	steps []*entry
}

// newRecord gives a batch of one the action and arguments of its only member.
func newRecord(request Request, fingerprint []byte) *record {
	steps := request.Batch.Actions
	head := newEntry(request, request.Key, steps[0])
	if len(steps) > 1 {
		head.Action, head.ArgsSummary = action.BatchAction, map[string]any{"actions": len(steps)}
	}
	head.ObservedFrame = request.Batch.ObservedFrame
	head.Batch = &batchFacts{Fingerprint: fingerprint, Size: len(steps)}
	return &record{head: head}
}

func (r *record) last() *entry { return r.steps[len(r.steps)-1] }

// touched reports whether any of the first n actions, which are committed, touched the phone.
func (r *record) touched(n int) bool {
	return slices.ContainsFunc(r.steps[:n], (*entry).touched)
}

// refresh derives the head, and the advice on a failure, from the actions.
func (r *record) refresh() {
	head, last := r.head, r.last()
	head.Receipts = nil
	for _, step := range r.steps {
		head.Receipts = append(head.Receipts, step.IdempotencyKey)
	}
	head.Status, head.CommittedAt, head.Reason = last.Status, last.CommittedAt, last.Reason
	head.RequiresManualReview = last.RequiresManualReview
	if head.Batch.Size == 1 {
		head.Evidence, head.DurationMs, head.Pictures = last.Evidence, last.DurationMs, last.Pictures
	}

	failed := len(r.steps) - 1
	switch refusal := head.Batch.Refusal; {
	case refusal != nil:
		failed++
		head.Status, head.CommittedAt, head.Reason = action.Failed, time.Time{}, string(refusal.Code)
		head.Error = advise(refusal, nil, r.touched(failed))
	case last.Cause != nil:
		last.Error = advise(last.Cause, last.Resolution, r.touched(failed))
		head.Error = last.Error
	default:
		return
	}
	if r.touched(failed) {
		head.Error = head.Error.With("partial", true)
	}
	if last.Resolution != nil {
		whole := *last.Resolution
		if whole.Outcome == action.Failed && r.touched(failed) || whole.Outcome == action.Committed && len(r.steps) < head.Batch.Size {
			whole.Outcome = action.PartlyDone
		}
		head.Resolution = &whole
	}
}

// advise words a recorded failure, which is final for its key. It offers a new
// key only when nothing at all has reached the phone.
func advise(cause *action.Error, resolution *action.Resolution, afterTouches bool) *action.Error {
	const newKey = "This key will only replay the failure, so send it under a new key."
	advised := *cause
	advised.Retryable = false
	switch {
	case resolution != nil && resolution.Outcome == action.Committed:
		advised.Next = "The action has since been found to have happened. Do not repeat it: observe the screen and go on from there."
	case resolution != nil && resolution.Outcome == action.Failed && !afterTouches:
		advised.Next = "It has since been found that nothing was done on the phone. " + newKey
	case cause.Code == action.OutcomeUnknown || cause.IsPartial():
	case afterTouches:
		advised.Next = "This action did nothing, but earlier ones of the batch reached the phone. Observe the screen, and send only what is left. " +
			strings.TrimPrefix(cause.Next, action.NothingDone)
	default:
		advised.Next = cause.Next + " " + newKey
	}
	return &advised
}

// result is the answer to the request that made, or repeats, this finished record.
func (r *record) result(request action.Batch, replayed bool) action.BatchResult {
	result := action.BatchResult{IdempotencyKey: r.head.IdempotencyKey, Deduplicated: replayed, Others: r.head.Batch.Others}
	cause := r.last().Cause
	for i, e := range r.steps {
		one := action.Result{
			Index: i, Type: e.Action, OK: e.Status == action.Committed, Ms: e.Ms, Receipt: e.IdempotencyKey,
			CommittedAt: e.CommittedAt, Evidence: e.Evidence, Error: e.Error, Resolution: e.Resolution,
			Resolved: e.Resolved, DurationMs: e.DurationMs,
		}
		if one.OK {
			result.Completed++
			if p, ok := request.Actions[i].Target.Point(); ok && !e.Sensitive {
				one.Resolved = &action.Resolved{Center: [2]float64{p.X, p.Y}}
			}
		}
		result.Results = append(result.Results, one)
	}
	if refusal, i := r.head.Batch.Refusal, len(r.steps); refusal != nil {
		cause = refusal
		result.Results = append(result.Results, action.Result{
			Index: i, Type: request.Actions[i].Type, Error: advise(refusal, nil, r.touched(i)),
		})
	}
	// The first answer says whether the action is worth sending again. A replay
	// says no, or a loop that keeps its key would never end.
	if cause != nil && !replayed {
		first := *result.Failure()
		first.Retryable = cause.Retryable
		if details := r.last().details; details != nil {
			first.Details = details
		}
		result.Results[result.Completed].Error = &first
	}
	return result
}
