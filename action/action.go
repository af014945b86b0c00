// Package action declares what callers ask of a phone and what they are told:
// actions, commands, outcomes, observations and errors. Every interface (REST,
// MQTT, the command line) carries these types. It does no I/O and imports
// nothing of the product.
package action

import (
	"cmp"
	"time"
)

// Type names a kind of action.
type Type string

// The actions that a rig performs.
const (
	Tap           Type = "tap"
	DoubleTap     Type = "double_tap"
	LongPress     Type = "long_press"
	Swipe         Type = "swipe"
	Scroll        Type = "scroll"
	TypeText      Type = "type"
	PressKey      Type = "key"
	Back          Type = "back"
	Home          Type = "home"
	Recents       Type = "recents"
	Notifications Type = "notifications"
	OpenApp       Type = "open_app"
	CloseApp      Type = "close_app"
	OpenURL       Type = "open_url"
	WaitFor       Type = "wait_for"
	Wake          Type = "wake"
	Unlock        Type = "unlock"
)

// Direction is the way in which a scroll goes through the content: Down shows what lies below.
type Direction string

// The directions.
const (
	Up    Direction = "up"
	Down  Direction = "down"
	Left  Direction = "left"
	Right Direction = "right"
)

// Point is a place on the screen in device pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Action is one thing to do on the phone. Each type takes only some of the fields.
type Action struct {
	Type       Type    `json:"type"`
	Target     *Target `json:"target,omitempty" doc:"For tap, double_tap, long_press and wait_for, and optionally scroll."`
	From       *Point  `json:"from,omitempty" doc:"For swipe."`
	To         *Point  `json:"to,omitempty" doc:"For swipe."`
	DurationMs *int    `json:"duration_ms,omitempty" doc:"For long_press: 300 to 5000, default 800. For swipe: 50 to 5000, default 300."`
	Sensitive  bool    `json:"sensitive,omitempty" doc:"Keeps the action's arguments out of results, receipts, journals and logs."`

	Direction Direction `json:"direction,omitempty" enum:"up,down,left,right" doc:"For scroll."`
	Amount    *float64  `json:"amount,omitempty" doc:"For scroll: 0.1 to 1, default 0.6."`
	Text      Secret    `json:"text,omitempty" doc:"For type: up to 5000 characters. It is never recorded."`
	Clear     bool      `json:"clear,omitempty" doc:"For type: empty the field first."`
	Submit    bool      `json:"submit,omitempty" doc:"For type: press Enter afterwards."`
	Key       Button    `json:"key,omitempty" doc:"For key: a key's name, or an Android key code from 0 to 400."`
	Package   string    `json:"package,omitempty" doc:"For open_app and close_app, and optionally open_url."`
	Activity  string    `json:"activity,omitempty" doc:"For open_app. A stylus cannot open one, so it is refused."`
	ClearData bool      `json:"clear_data,omitempty" doc:"For close_app: also erase the app's data."`
	URL       Secret    `json:"url,omitempty" doc:"For open_url. Only its scheme and host are recorded."`
	Gone      bool      `json:"gone,omitempty" doc:"For wait_for: wait until the target disappears."`
	TimeoutMs *int      `json:"timeout_ms,omitempty" doc:"For wait_for: 100 to 30000, default 10000."`
	PIN       Secret    `json:"pin,omitempty" doc:"For unlock: 4 to 16 digits. It is never recorded."`

	unreadable *Error
}

// Secret is text for the stylus to type. It travels in JSON, and prints as dots.
type Secret string

func (Secret) String() string { return "•••" }

// Unreadable stands in for an action that could not be decoded. Validate
// refuses it with err, so it takes the same durable path as any other refusal.
func Unreadable(err *Error) Action { return Action{unreadable: err} }

// The defaults and limits of an action's fields.
const (
	// MaxTextLen is the API's limit. A rig's capabilities state what it can type in time.
	MaxTextLen = 5000
	// TypeWithin is how long an action may spend typing. A batch that starts one at
	// its last moment still ends within a request's 300 s.
	TypeWithin = 170 * time.Second

	usualAmount = 0.6
)

type rangeMs struct{ least, most, usual int }

var (
	durationsMs = map[Type]rangeMs{LongPress: {300, 5000, 800}, Swipe: {50, 5000, 300}}
	timeoutsMs  = map[Type]rangeMs{WaitFor: {100, 30_000, 10_000}}
)

func (r rangeMs) of(ms *int) time.Duration {
	return time.Duration(*cmp.Or(ms, &r.usual)) * time.Millisecond
}

// Duration is how long a long press or a swipe lasts, and zero for the rest.
func (a Action) Duration() time.Duration { return durationsMs[a.Type].of(a.DurationMs) }

// Timeout is how long a wait_for lasts at most, and zero for the rest.
func (a Action) Timeout() time.Duration { return timeoutsMs[a.Type].of(a.TimeoutMs) }

// ScrollAmount is the share of its span that a scroll covers.
func (a Action) ScrollAmount() float64 { return *cmp.Or(a.Amount, new(usualAmount)) }

// LongestRun bounds how long a rig may go on with the action once it has begun.
func (a Action) LongestRun() time.Duration {
	if a.Type == TypeText || a.Type == OpenURL {
		return TypeWithin + 15*time.Second
	}
	return time.Minute
}

// Points lists the coordinates that a valid action gives, first touch first.
func (a Action) Points() []Point {
	if a.Type == Swipe {
		return []Point{*a.From, *a.To}
	}
	if p, ok := a.Target.Point(); ok {
		return []Point{p}
	}
	return nil
}

// Touches reports whether an action of this type can touch the phone at all.
func (t Type) Touches() bool { return t != Wait && t != WaitFor }

// IsOneStroke is true of an action that the stylus makes in one go, with no look in between.
func (t Type) IsOneStroke() bool {
	return t == Tap || t == DoubleTap || t == LongPress || t == Swipe || t == Scroll
}

// withoutDefaults leaves out each field that has its default value.
func (a Action) withoutDefaults() Action {
	if a.Duration() == durationsMs[a.Type].of(nil) {
		a.DurationMs = nil
	}
	if a.Timeout() == timeoutsMs[a.Type].of(nil) {
		a.TimeoutMs = nil
	}
	if a.ScrollAmount() == usualAmount {
		a.Amount = nil
	}
	return a
}
