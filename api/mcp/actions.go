package mcp

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/ledger"
)

// Acting is what every tool that acts takes.
type Acting struct {
	OnDevice
	IdempotencyKey      string `json:"idempotencyKey,omitempty" minLength:"1" maxLength:"128" pattern:"^[ -~]+$" doc:"Your name for this action. The same call under it replays the outcome, and touches nothing."`
	ObservedFrame       string `json:"observedFrame,omitempty" doc:"A frameId. The action is refused unless the screen still shows it."`
	RefuseIfOthersActed *bool  `json:"refuseIfOthersActed,omitempty" doc:"Refuse if anyone else has acted since observedFrame. True for an agent by default."`
}

func (a Acting) request(caller ledger.Caller, steps ...action.Step) ledger.Request {
	return ledger.Request{Caller: caller, Phone: a.DeviceID, Key: a.IdempotencyKey, OnGrid: true, Batch: action.Batch{
		Actions: steps, Observe: action.ObserveNone, ObservedFrame: a.ObservedFrame, RefuseIfOthersActed: a.RefuseIfOthersActed, LeaseID: a.LeaseID,
	}}
}

// Touch is the input of a tool that acts at one place.
type Touch struct {
	Acting
	X         float64 `json:"x" minimum:"0" maximum:"1000"`
	Y         float64 `json:"y" minimum:"0" maximum:"1000"`
	Sensitive bool    `json:"sensitive,omitempty" doc:"Keeps the place out of every record, as for a PIN pad."`
}

func (in Touch) as(t action.Type) action.Action {
	return action.Action{Type: t, Target: action.At(in.X, in.Y), Sensitive: in.Sensitive}
}

type pressInput struct {
	Touch
	DurationMs *int `json:"durationMs,omitempty" minimum:"300" maximum:"5000" doc:"800 by default."`
}

type swipeInput struct {
	Acting
	FromX      float64 `json:"fromX" minimum:"0" maximum:"1000"`
	FromY      float64 `json:"fromY" minimum:"0" maximum:"1000"`
	ToX        float64 `json:"toX" minimum:"0" maximum:"1000"`
	ToY        float64 `json:"toY" minimum:"0" maximum:"1000"`
	DurationMs *int    `json:"durationMs,omitempty" minimum:"50" maximum:"5000" doc:"300 by default."`
	Sensitive  bool    `json:"sensitive,omitempty" doc:"Keeps the places out of every record."`
}

type typeInput struct {
	Acting
	Text   action.Secret `json:"text" doc:"It is never recorded."`
	Clear  bool          `json:"clear,omitempty" doc:"Empty the field first."`
	Submit bool          `json:"submit,omitempty" doc:"Press Enter afterwards."`
}

type keyInput struct {
	Acting
	Key keyName `json:"key"`
}

type appInput struct {
	Acting
	AppID string `json:"appId" minLength:"1" doc:"A package name, such as com.android.settings."`
}

type batchInput struct {
	Acting
	Actions []action.Step `json:"actions" minItems:"1" maxItems:"20" nullable:"false"`
	Observe string        `json:"observe,omitempty" enum:"ui,none" doc:"ui, the default, adds the elements on the screen afterwards."`
}

// outcome answers one action that was committed.
type outcome struct {
	Status         action.Status    `json:"status" enum:"committed" doc:"The phone felt it."`
	CommittedAt    time.Time        `json:"committedAt"`
	IdempotencyKey string           `json:"idempotencyKey"`
	Deduplicated   bool             `json:"deduplicated" doc:"This is a replay from the ledger, and nothing was touched again."`
	Others         action.Others    `json:"others"`
	Evidence       *action.Evidence `json:"evidence,omitempty"`
}

type batchOutcome struct {
	Status      action.Status `json:"status" enum:"committed" doc:"Every action was committed."`
	CommittedAt time.Time     `json:"committedAt"`
	action.BatchResult
}

func (t tools) addActionTools() {
	addAction(t, "tap", "Tap a place.", func(in Touch) action.Action { return in.as(action.Tap) })
	addAction(t, "double_tap", "Tap a place twice.", func(in Touch) action.Action { return in.as(action.DoubleTap) })
	addAction(t, "long_press", "Press and hold a place.", func(in pressInput) action.Action {
		press := in.as(action.LongPress)
		press.DurationMs = in.DurationMs
		return press
	})
	addAction(t, "swipe", "Drag from one place to another.", func(in swipeInput) action.Action {
		return action.Action{Type: action.Swipe, From: &action.Point{X: in.FromX, Y: in.FromY}, To: &action.Point{X: in.ToX, Y: in.ToY}, DurationMs: in.DurationMs, Sensitive: in.Sensitive}
	})
	addAction(t, "type_text", "Type into the focused field, on the phone's own keyboard. Tap the field first.", func(in typeInput) action.Action {
		return action.Action{Type: action.TypeText, Text: in.Text, Clear: in.Clear, Submit: in.Submit}
	})
	addAction(t, "press_key", "Press one key, or go back, home or to the recent apps.", func(in keyInput) action.Action { return in.Key.action() })
	addAction(t, "open_app", "Open an app from the launcher.", func(in appInput) action.Action {
		return action.Action{Type: action.OpenApp, Package: in.AppID}
	})
	addAction(t, "wake", "Light a dark screen.", func(Acting) action.Action { return action.Action{Type: action.Wake} })
	add(t, "act", touches, "Run up to 20 actions in order, stopping at the first that fails. A target may be text on the screen.", t.act)
}

type actionInput interface {
	request(ledger.Caller, ...action.Step) ledger.Request
}

func addAction[In actionInput](t tools, name, description string, meaning func(In) action.Action) {
	add(t, name, touches, description, func(ctx context.Context, caller ledger.Caller, in In) (outcome, *action.Error) {
		request := in.request(caller, action.Step{Action: meaning(in)})
		request.Blind = true
		result, err := t.run(ctx, request)
		if err != nil {
			return outcome{}, err
		}
		done := result.Results[0]
		return outcome{action.Committed, done.CommittedAt, result.IdempotencyKey, result.Deduplicated, result.Others, done.Evidence}, nil
	})
}

func (t tools) act(ctx context.Context, caller ledger.Caller, in batchInput) (batchOutcome, *action.Error) {
	request := in.request(caller, in.Actions...)
	request.Batch.Observe = action.Observe(in.Observe)
	result, err := t.run(ctx, request)
	switch {
	case err == nil:
		return batchOutcome{action.Committed, result.Results[result.Completed-1].CommittedAt, result}, nil
	case len(result.Results) == 0:
		return batchOutcome{}, err
	case result.Completed > 0:
		// The call as a whole must not be sent again under a new key, whatever its last action's error says.
		err = err.With("partial", true)
		err.Retryable = false
	}
	return batchOutcome{}, err.With("completed", result.Completed).With("results", result.Results).With("observation", result.Observation)
}

// run makes an error of a failed action.
func (t tools) run(ctx context.Context, request ledger.Request) (action.BatchResult, *action.Error) {
	result, err := t.ledger.Act(ctx, request)
	if err != nil || result.Failure() == nil {
		return result, err
	}
	failed := result.Results[result.Completed]
	err = failed.Error.With("idempotencyKey", result.IdempotencyKey).With("deduplicated", result.Deduplicated).With("others", result.Others)
	if failed.Resolution != nil {
		err = err.With("resolution", failed.Resolution)
	}
	return result, err.With("requiresManualReview", err.Code == action.OutcomeUnknown && failed.Resolution == nil)
}
