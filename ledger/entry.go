package ledger

import (
	"strings"

	"github.com/robothand/robothand/action"
)

// entry is a stored receipt, with what the ledger keeps to itself.
type entry struct {
	action.Receipt
	// Batch is set on the entry of a key K, and the rest on those of its actions K/i.
	Batch *batchFacts `json:"batch,omitempty"`

	Seq       uint64           `json:"seq,omitempty"`
	Deadline  action.Clock     `json:"deadline,omitzero"`
	Sensitive bool             `json:"sensitive,omitempty"`
	Ms        int64            `json:"ms,omitempty"`
	Resolved  *action.Resolved `json:"resolved,omitempty"`
	// Cause is the failure as it happened. Receipt.Error adds the advice that holds now.
	Cause *action.Error `json:"cause,omitempty"`
	// Unanswered means that the entry was closed with no word from the rig.
	Unanswered bool `json:"unanswered,omitempty"`

	// details are the failure's, with the text from the screen that is never stored.
	details map[string]any
	// id and stored are the entry's row and its text there. stored is empty until it has been written.
	id     int64
	stored string
}

type batchFacts struct {
	Fingerprint []byte        `json:"fingerprint"`
	Size        int           `json:"size"`
	Others      action.Others `json:"others,omitzero"`
	// Refusal stopped the batch before the action after its last receipt was dispatched.
	Refusal *action.Error `json:"refusal,omitempty"`
}

func newEntry(request Request, key string, step action.Step) *entry {
	return &entry{Receipt: action.Receipt{
		OrgID: request.Caller.Org, DeviceID: request.Phone, Actor: request.Caller.Principal, IdempotencyKey: key, BackendKind: action.BackendKind,
		Action: step.Type, ArgsSummary: step.Summary(), Status: action.Pending, RequestedAt: now(),
	}}
}

func newStep(request Request, index int) *entry {
	step := request.Batch.Actions[index]
	e := newEntry(request, action.StepKey(request.Key, index), step)
	e.Sensitive = step.Sensitive
	return e
}

func (e *entry) device() action.Device { return action.Device{Org: e.OrgID, ID: e.DeviceID} }

// touched reports whether a committed action reached the phone.
func (e *entry) touched() bool { return e.Evidence != nil && e.Evidence.Touch != action.NoTouch }

// felt reports whether the phone felt the action, or may have.
func (e *entry) felt() bool {
	if e.Resolution != nil {
		return e.Resolution.Outcome != action.Failed
	}
	return e.touched() || e.RequiresManualReview || e.Cause.IsPartial()
}

// verdict applies the outcome rule to what a rig said. Whatever falls short of
// proof, such as a commit without evidence, is Unknown.
func (e *entry) verdict(o action.Outcome) action.Status {
	switch {
	case o.Status == action.Committed && o.Evidence.Proves(e.Action):
		return action.Committed
	case o.Status != action.Failed || o.Error == nil || o.Error.Code == action.OutcomeUnknown:
		return action.Unknown
	case o.Error.IsPartial():
		return action.PartlyDone
	default:
		return action.Failed
	}
}

// conclude records the rig's answer.
func (e *entry) conclude(o action.Outcome) {
	// Only a board's record, read after the rig was cut off, proves part of one stroke.
	// Its receipt is the same whether or not the unknown outcome was heard first.
	if e.verdict(o) == action.PartlyDone && e.Action.IsOneStroke() {
		e.fail(action.Errorf(action.OutcomeUnknown, "The rig was cut off after the stylus was sent down."))
		e.hearLate(o)
		return
	}
	e.linkPictures(o)
	var cause *action.Error
	switch e.verdict(o) {
	case action.Committed:
		e.commit()
		e.Evidence, e.DurationMs = o.Evidence, o.DurationMs
		if !e.Sensitive {
			e.Resolved = o.Resolved
		}
		return
	case action.Unknown:
		cause = action.Errorf(action.OutcomeUnknown, "The rig's answer proves neither a touch nor the lack of one.")
		if o.Error != nil {
			cause.Message, cause.Details = o.Error.Message, o.Error.Details
		}
		if o.Error.IsPartial() {
			cause.Next = o.Error.Next
		}
	default:
		cause = o.Error
	}
	// A rig's own words could give the position away.
	if e.Sensitive {
		cause = action.Errorf(cause.Code, "%s", cause.Code.Kind().Meaning)
	}
	if o.Error.IsPartial() {
		cause = cause.Partial()
		cause.Retryable = false
	}
	e.fail(cause)
}

func (e *entry) commit() { e.Status, e.CommittedAt = action.Committed, now() }

func (e *entry) fail(cause *action.Error) {
	e.Status, e.Cause, e.Reason, e.details = action.Failed, cause.ForRecord(), string(cause.Code), cause.Details
	if cause.Code == action.OutcomeUnknown {
		e.Reason, e.RequiresManualReview = action.ReasonUnknown, true
	}
}

// lose closes an action whose rig never answered.
func (e *entry) lose() {
	if !e.Action.Touches() {
		e.fail(action.Errorf(action.PhoneUnavailable, "The rig did not answer."))
		return
	}
	e.fail(action.Errorf(action.OutcomeUnknown, "The rig did not answer after the action was sent."))
	e.Unanswered = true
}

// interrupt closes an action that was in flight when the ledger stopped.
func (e *entry) interrupt() {
	e.fail(action.Errorf(action.OutcomeUnknown, "The ledger stopped while the action was in flight.").With("reason", action.ReasonInterrupted))
	e.Reason, e.Unanswered = action.ReasonInterrupted, e.Action.Touches()
	if !e.Action.Touches() {
		e.resolve(action.Failed, "ledger", nil)
	}
}

// hearLate takes a rig's answer for an entry that is closed, and reports whether it changed anything.
func (e *entry) hearLate(o action.Outcome) bool {
	proved, first := e.verdict(o), e.Unanswered
	e.Unanswered = false
	// A rig calls a command that it has forgotten unknown, so a late failure is proof too.
	// Its proof also overrules a person who found otherwise.
	overruled := e.Resolution != nil && strings.HasPrefix(e.Resolution.By, action.Person) && e.Resolution.Outcome != proved
	if (e.RequiresManualReview || overruled) && proved != action.Unknown {
		e.linkPictures(o)
		e.resolve(proved, "rig", o.Evidence)
		return true
	}
	return first
}

func (e *entry) resolve(outcome action.Status, by string, evidence *action.Evidence) {
	e.Resolution = &action.Resolution{Outcome: outcome, By: by, At: now(), Evidence: evidence}
	e.RequiresManualReview = false
}
