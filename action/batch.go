package action

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Wait pauses a batch. The ledger does it; it never reaches a rig.
const Wait Type = "wait"

// The limits of a batch.
const (
	MaxActions     = 20
	maxWaitMs      = 10_000
	maxTotalWaitMs = 60_000
	maxFrameIDLen  = 128
)

// Observe says what a batch's answer shows of the screen.
type Observe string

// The values of Batch.Observe.
const (
	ObserveUI         Observe = "ui"
	ObserveScreenshot Observe = "screenshot"
	ObserveBoth       Observe = "both"
	ObserveNone       Observe = "none"
)

// Batch is a list of actions that run in order until one fails.
type Batch struct {
	Actions []Step `json:"actions" minItems:"1" maxItems:"20" nullable:"false"`
	// Observe is ObserveUI when empty.
	Observe Observe `json:"observe,omitempty" enum:"ui,screenshot,both,none"`
	// ObservedFrame is checked before the first action that touches the screen.
	ObservedFrame string `json:"observedFrame,omitempty"`
	// RefuseIfOthersActed is true for an agent and false for a person, when it is nil.
	RefuseIfOthersActed *bool `json:"refuseIfOthersActed,omitempty"`
	// LeaseID is needed while the phone is leased.
	LeaseID string `json:"leaseId,omitempty"`
}

// Step is one member of a batch: an action of the rig, or a wait.
type Step struct {
	Action
	// Ms is the length of a wait.
	Ms int `json:"ms,omitempty" doc:"For wait: 1 to 10000."`
}

// ParseBatch reads a request body. The batch has still to pass Validate.
func ParseBatch(body []byte) (Batch, *Error) {
	var outer struct {
		Batch
		Actions []json.RawMessage `json:"actions"`
	}
	if err := decodeFields(body, &outer); err != nil {
		return Batch{}, err
	}
	if err := checkCount(len(outer.Actions)); err != nil {
		return Batch{}, err
	}
	batch := outer.Batch
	batch.Actions = make([]Step, len(outer.Actions))
	for i, raw := range outer.Actions {
		if err := Decode(raw, &batch.Actions[i]); err != nil {
			return Batch{}, err.at(i)
		}
	}
	// Last, so that a repeat within an action is refused with its index.
	return batch, CheckRepeats(body)
}

func checkCount(n int) *Error {
	if n < 1 || n > MaxActions {
		return Errorf(ValidationFailed, "A batch takes 1 to %d actions, not %d.", MaxActions, n)
	}
	return nil
}

// Validate refuses a batch that is malformed on any phone.
func (b Batch) Validate() *Error {
	if err := checkCount(len(b.Actions)); err != nil {
		return err
	}
	if !slices.Contains([]Observe{"", ObserveUI, ObserveScreenshot, ObserveBoth, ObserveNone}, b.Observe) {
		return Errorf(ValidationFailed, "observe must be ui, screenshot, both or none, not %.80q.", b.Observe)
	}
	if len(b.ObservedFrame) > maxFrameIDLen {
		return Errorf(ValidationFailed, "observedFrame has more than %d characters, so it is not a frameId.", maxFrameIDLen)
	}
	waitMs := 0
	for i, step := range b.Actions {
		if err := step.validate(); err != nil {
			return err.at(i)
		}
		waitMs += step.Ms + int(step.Timeout().Milliseconds())
	}
	if waitMs > maxTotalWaitMs {
		return Errorf(ValidationFailed, "A batch may wait for %d ms in all, not %d.", maxTotalWaitMs, waitMs)
	}
	return nil
}

func (s Step) validate() *Error {
	switch {
	case s.Type != Wait && s.Ms != 0:
		return Errorf(ValidationFailed, "Only a wait takes ms.")
	case s.Type != Wait:
		return s.Validate()
	case s.Action != Action{Type: Wait} || s.Ms < 1 || s.Ms > maxWaitMs:
		return Errorf(ValidationFailed, "A wait takes ms from 1 to %d, and nothing else.", maxWaitMs)
	}
	return nil
}

// Check refuses a valid batch of which this rig could not do every action.
func (c Capabilities) Check(b Batch) *Error {
	if b.ObservedFrame != "" && !c.FramesAreReferenceable {
		return Errorf(CapabilityUnsupported, "This rig cannot check an observedFrame.")
	}
	for i, step := range b.Actions {
		if step.Type == Wait {
			continue
		}
		if err := c.Admit(step.Action); err != nil {
			return err.at(i)
		}
	}
	return nil
}

// Admit refuses an action that is malformed, or that this rig could not do on any screen.
func (c Capabilities) Admit(a Action) *Error {
	if err := c.Screen.Check(a); err != nil {
		return err
	}
	if meant, ok := a.Key.Action(); ok {
		a = Action{Type: meant}
	}
	switch {
	case !slices.Contains(c.Actions, a.Type):
		return Errorf(CapabilityUnsupported, "This rig cannot make a %s.", a.Type)
	case a.Activity != "":
		return Errorf(CapabilityUnsupported, "A stylus cannot open an activity; open the app, and tap your way there.")
	case a.Type == PressKey && len(a.Key.Name()) > 1 && !slices.Contains(c.Keys, a.Key.Name()):
		return Errorf(CapabilityUnsupported, "The key %s is neither on this phone's screen nor wired to the rig, which has: %s.", a.Key.Name(), strings.Join(c.Keys, ", "))
	case a.TypedLen() > c.MaxTextLength:
		return Errorf(CapabilityUnsupported, "This rig can type %d characters within one request, not %d; send the text in parts.", c.MaxTextLength, a.TypedLen())
	}
	return nil
}

// Canonical is the same for valid batches that mean the same, however their
// JSON was spaced and ordered, and whether or not defaults were spelt out.
// Stored keys are bound to it, so a new field must be left out at its default.
func (b Batch) Canonical() ([]byte, error) {
	if b.Observe == ObserveUI {
		b.Observe = ""
	}
	// These decide whether a batch may start, and a retry may bring a newer lease.
	b.RefuseIfOthersActed, b.LeaseID = nil, ""
	b.Actions = slices.Clone(b.Actions)
	for i, step := range b.Actions {
		b.Actions[i].Action = step.withoutDefaults()
	}
	return json.Marshal(b)
}

// NextTap is the point of the action after index, when both are plain taps by coordinates.
func (b Batch) NextTap(index int) *Point {
	plain := func(s Step) bool { return s.Type == Tap && !s.Sensitive && !s.Target.IsElement() }
	if index+1 < len(b.Actions) && plain(b.Actions[index]) && plain(b.Actions[index+1]) {
		return &b.Actions[index+1].Points()[0]
	}
	return nil
}

// at says which action of a batch an error is about.
func (e *Error) at(index int) *Error {
	located := e.With("index", index)
	located.Message = fmt.Sprintf("actions[%d]: %s", index, e.Message)
	return located
}
