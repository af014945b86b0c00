// Package action declares what callers ask of a phone and what they are told:
// actions, commands, outcomes, observations and errors. Every interface (REST,
// MQTT, the command line) carries these types. It does no I/O and imports
// nothing of the product.
package action

import (
	"math"
	"time"
)

// Type names a kind of action.
type Type string

// The actions that a rig makes with its stylus.
const (
	Tap       Type = "tap"
	DoubleTap Type = "double_tap"
	LongPress Type = "long_press"
	Swipe     Type = "swipe"
)

// Point is a place on the screen in device pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Action is one thing to do on the phone.
type Action struct {
	Type       Type   `json:"type"`
	Target     *Point `json:"target,omitempty"`
	From       *Point `json:"from,omitempty"`
	To         *Point `json:"to,omitempty"`
	DurationMs *int   `json:"duration_ms,omitempty"`
	// Sensitive keeps the action's positions out of receipts, journals and logs.
	Sensitive bool `json:"sensitive,omitempty"`

	unreadable *Error
}

// Unreadable stands in for an action that could not be decoded. Validate
// refuses it with err, so it takes the same durable path as any other refusal.
func Unreadable(err *Error) Action { return Action{unreadable: err} }

// durationsMs bounds duration_ms for the types that take it.
var durationsMs = map[Type]struct{ least, most, usual int }{
	LongPress: {300, 5000, 800},
	Swipe:     {50, 5000, 300},
}

// Duration is how long a long press or a swipe lasts, and zero for the rest.
func (a Action) Duration() time.Duration {
	if a.DurationMs != nil {
		return time.Duration(*a.DurationMs) * time.Millisecond
	}
	return time.Duration(durationsMs[a.Type].usual) * time.Millisecond
}

// Points lists where a valid action touches the screen, first touch first.
func (a Action) Points() []Point {
	if a.Type == Swipe {
		return []Point{*a.From, *a.To}
	}
	return []Point{*a.Target}
}

// Validate refuses an action that is malformed on any phone.
func (a Action) Validate() *Error {
	if a.unreadable != nil {
		return a.unreadable
	}
	switch a.Type {
	case Tap, DoubleTap, LongPress:
		if a.Target == nil || a.From != nil || a.To != nil {
			return Errorf(ValidationFailed, "A %s takes a target, and no from or to.", a.Type)
		}
	case Swipe:
		if a.From == nil || a.To == nil || a.Target != nil {
			return Errorf(ValidationFailed, "A swipe takes from and to, and no target.")
		}
	default:
		return Errorf(ValidationFailed, "%q is not an action type.", a.Type)
	}
	if a.DurationMs == nil {
		return nil
	}
	bounds, timed := durationsMs[a.Type]
	if !timed {
		return Errorf(ValidationFailed, "A %s takes no duration_ms.", a.Type)
	}
	if ms := *a.DurationMs; ms < bounds.least || ms > bounds.most {
		return Errorf(ValidationFailed, "A %s takes a duration_ms from %d to %d, not %d.", a.Type, bounds.least, bounds.most, ms)
	}
	return nil
}

// Screen is the shape of a phone's display, in device pixels.
type Screen struct {
	Width        int `json:"width"`
	Height       int `json:"height"`
	CornerRadius int `json:"cornerRadius,omitempty"`
}

// Contains reports whether p is on the display, rounded corners considered.
func (s Screen) Contains(p Point) bool {
	w, h, r := float64(s.Width), float64(s.Height), float64(s.CornerRadius)
	if !(p.X >= 0 && p.X < w && p.Y >= 0 && p.Y < h) {
		return false
	}
	return math.Hypot(max(r-p.X, p.X-(w-r), 0), max(r-p.Y, p.Y-(h-r), 0)) <= r
}

// Check refuses an action that is malformed or that leaves this screen. The
// message names no position, because the action may be sensitive.
func (s Screen) Check(a Action) *Error {
	if err := a.Validate(); err != nil {
		return err
	}
	for _, p := range a.Points() {
		if !s.Contains(p) {
			return Errorf(ValidationFailed, "The %s has a point off the screen, which is %d × %d pixels with corners of radius %d.",
				a.Type, s.Width, s.Height, s.CornerRadius)
		}
	}
	return nil
}
