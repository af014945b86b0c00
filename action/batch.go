package action

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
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
	Actions []Step `json:"actions"`
	// Observe is ObserveUI when empty.
	Observe Observe `json:"observe,omitempty"`
	// ObservedFrame is checked before the first action that touches the screen.
	ObservedFrame string `json:"observedFrame,omitempty"`
}

// Step is one member of a batch: an action of the stylus, or a wait.
type Step struct {
	Action
	// Ms is the length of a wait.
	Ms int `json:"ms,omitempty"`
}

// The API has these, and they need a rig that reads the screen. They are named
// so that a caller can tell "not here" from "misspelt".
var (
	unsupportedTypes = []Type{
		"scroll", "type", "key", "back", "home", "recents", "notifications",
		"open_app", "close_app", "open_url", "wait_for",
	}
	unsupportedTargets = []string{"ref", "text", "id", "desc"}
)

// ParseBatch reads a request body. The batch has still to pass Validate.
func ParseBatch(body []byte) (Batch, *Error) {
	var outer struct {
		Batch
		Actions []json.RawMessage `json:"actions"`
	}
	if err := Decode(body, &outer); err != nil {
		return Batch{}, err
	}
	if err := checkCount(len(outer.Actions)); err != nil {
		return Batch{}, err
	}
	batch := outer.Batch
	batch.Actions = make([]Step, len(outer.Actions))
	for i, raw := range outer.Actions {
		if err := parseStep(raw, &batch.Actions[i]); err != nil {
			return Batch{}, err.at(i)
		}
	}
	return batch, nil
}

func parseStep(raw []byte, step *Step) *Error {
	var form struct {
		Type   Type           `json:"type"`
		Target map[string]any `json:"target"`
	}
	// Whatever is malformed here is reported by the strict pass.
	_ = json.Unmarshal(raw, &form)
	if slices.Contains(unsupportedTypes, form.Type) {
		return Errorf(CapabilityUnsupported, "The action type %q is not supported; use tap, double_tap, long_press, swipe or wait.", form.Type)
	}
	for _, name := range unsupportedTargets {
		if _, given := form.Target[name]; given {
			return Errorf(CapabilityUnsupported, "A target by %s is not supported; give x and y.", name)
		}
	}
	return Decode(raw, step)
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
		waitMs += step.Ms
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
		if !slices.Contains(c.Actions, step.Type) {
			return Errorf(CapabilityUnsupported, "This rig cannot make a %s.", step.Type).at(i)
		}
		if err := c.Screen.Check(step.Action); err != nil {
			return err.at(i)
		}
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
	b.Actions = slices.Clone(b.Actions)
	for i, step := range b.Actions {
		if step.Duration() == time.Duration(durationsMs[step.Type].usual)*time.Millisecond {
			b.Actions[i].DurationMs = nil
		}
	}
	return json.Marshal(b)
}

// NextTap is the point of the action after index, when both are plain taps by coordinates.
func (b Batch) NextTap(index int) *Point {
	plain := func(s Step) bool { return s.Type == Tap && !s.Sensitive }
	if index+1 < len(b.Actions) && plain(b.Actions[index]) && plain(b.Actions[index+1]) {
		return b.Actions[index+1].Target
	}
	return nil
}

// at says which action of a batch an error is about.
func (e *Error) at(index int) *Error {
	located := e.With("index", index)
	located.Message = fmt.Sprintf("actions[%d]: %s", index, e.Message)
	return located
}
