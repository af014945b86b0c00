package action

import (
	"fmt"
	"slices"
	"strings"
)

// UI is what was read from a screen. What a camera cannot know is nil.
type UI struct {
	// SnapshotID names this list of elements, for targets that give a ref.
	SnapshotID string   `json:"snapshot_id"`
	App        App      `json:"app"`
	Keyboard   Keyboard `json:"keyboard"`
	// Elements are in reading order.
	Elements []Element `json:"elements"`
	// Truncated says that the screen had more than could be read.
	Truncated bool `json:"truncated"`
	// Text is the compact form.
	Text string `json:"text"`
}

// App is the app in the foreground.
type App struct {
	Package  *string `json:"package"`
	Activity *string `json:"activity"`
}

// The types of element: the Android widget that each looks like, on any phone.
const (
	TypeTextView    = "TextView"
	TypeButton      = "Button"
	TypeEditText    = "EditText"
	TypeSwitch      = "Switch"
	TypeImageButton = "ImageButton" // an icon with a name
	TypeImageView   = "ImageView"   // an icon with none
)

// The states that can be seen, in the order in which an element lists them.
const (
	Clickable = "clickable"
	Editable  = "editable"
	Focused   = "focused"
	Password  = "password"
	Checkable = "checkable"
	Checked   = "checked"
)

// Element is one thing that the screen shows. What a camera cannot know is null.
type Element struct {
	// Ref counts from 1, in reading order, within one snapshot.
	Ref  int     `json:"ref"`
	Type string  `json:"type"`
	Text *string `json:"text"`
	// Desc is an icon's name.
	Desc *string `json:"desc"`
	ID   *string `json:"id"`
	// Bounds is left, top, right and bottom, in device pixels.
	Bounds [4]int   `json:"bounds"`
	Center [2]int   `json:"center"`
	State  []string `json:"state"`
	// PasswordLength counts the characters that a password field shows as dots.
	PasswordLength int `json:"password_length,omitempty"`
}

// Is reports whether the element has a state.
func (e Element) Is(state string) bool { return slices.Contains(e.State, state) }

// KeyboardPage is the set of keys that a keyboard is showing.
type KeyboardPage string

// The pages.
const (
	LettersPage     KeyboardPage = "letters"
	SymbolsPage     KeyboardPage = "symbols"
	MoreSymbolsPage KeyboardPage = "more_symbols"
	NumberPad       KeyboardPage = "number_pad"
)

// The labels of the keys that are not characters. A key that turns to another
// page has that page's name as its label.
const (
	ShiftKey  = "shift"
	DeleteKey = "delete"
	SpaceKey  = "space"
	EnterKey  = "enter"
)

// Keyboard is the on-screen keyboard.
type Keyboard struct {
	Visible         bool         `json:"visible"`
	FocusedEditable bool         `json:"focused_editable"`
	Page            KeyboardPage `json:"page,omitempty"`
	// Layout is qwerty, qwertz or azerty, on the page of letters.
	Layout string `json:"layout,omitempty"`
	// Shifted says whether a letter would be a capital, and is nil when that does not show.
	Shifted *bool `json:"shifted,omitempty"`
	// Keys holds the x and y of each key by its label. Letters are always in lower case.
	Keys map[string][2]int `json:"keys,omitempty"`
}

// Compact is the form of a UI that takes a line for each element. Text from the
// screen is quoted and escaped, so that it cannot pass for a line of its own.
func (u UI) Compact(screen Screen) string {
	app, keyboard := "unknown", "hidden"
	if u.App.Package != nil {
		app = *u.App.Package
	}
	if u.Keyboard.Visible {
		keyboard = "visible"
	}
	if u.Keyboard.FocusedEditable {
		keyboard += ", text field focused"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "app %s\nkeyboard %s\nscreen %dx%d", app, keyboard, screen.Width, screen.Height)
	for _, e := range u.Elements {
		fmt.Fprintf(&b, "\n[%d] %s", e.Ref, e.Type)
		if e.Text != nil {
			fmt.Fprintf(&b, " %q", *e.Text)
		}
		if e.Desc != nil {
			fmt.Fprintf(&b, " desc=%q", *e.Desc)
		}
		if e.ID != nil {
			b.WriteString(" #" + ShortID(*e.ID))
		}
		for _, state := range e.State {
			b.WriteString(" " + state)
		}
		fmt.Fprintf(&b, " (%d,%d)", e.Center[0], e.Center[1])
	}
	return b.String()
}

// ShortID is the part of a resource id after ":id/", or all of one that has no such part.
func ShortID(id string) string {
	if _, short, found := strings.Cut(id, ":id/"); found {
		return short
	}
	return id
}
