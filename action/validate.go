package action

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// shapes gives the fields that each type needs, and those that it may have.
var shapes = map[Type]struct{ needs, may []string }{
	Tap:           {needs: []string{"target"}},
	DoubleTap:     {needs: []string{"target"}},
	LongPress:     {needs: []string{"target"}, may: []string{"duration_ms"}},
	Swipe:         {needs: []string{"from", "to"}, may: []string{"duration_ms"}},
	Scroll:        {needs: []string{"direction"}, may: []string{"target", "amount"}},
	TypeText:      {may: []string{"text", "clear", "submit"}},
	PressKey:      {needs: []string{"key"}},
	Back:          {},
	Home:          {},
	Recents:       {},
	Notifications: {},
	OpenApp:       {needs: []string{"package"}, may: []string{"activity"}},
	CloseApp:      {needs: []string{"package"}, may: []string{"clear_data"}},
	OpenURL:       {needs: []string{"url"}, may: []string{"package"}},
	WaitFor:       {needs: []string{"target"}, may: []string{"gone", "timeout_ms"}},
	Wake:          {},
	Unlock:        {needs: []string{"pin"}},
}

// Types lists every action that a rig can be asked for, by name.
func Types() []Type { return slices.Sorted(maps.Keys(shapes)) }

const maxPackageLen = 255

var (
	// With its length in it, this pattern would take milliseconds to compile, at each start.
	packagePattern = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	pinPattern     = regexp.MustCompile(`^[0-9]{4,16}$`)
)

// Validate refuses an action that is malformed on any phone. It quotes no
// value, because the action may be sensitive.
func (a Action) Validate() *Error {
	if a.unreadable != nil {
		return a.unreadable
	}
	if err := a.checkShape(); err != nil {
		return err
	}
	return cmp.Or(
		durationsMs[a.Type].check(a.Type, "duration_ms", a.DurationMs),
		timeoutsMs[a.Type].check(a.Type, "timeout_ms", a.TimeoutMs),
		a.checkTarget(), a.checkValues(),
	)
}

func (a Action) checkShape() *Error {
	shape, known := shapes[a.Type]
	if !known {
		return Errorf(ValidationFailed, "%.80q is not an action type.", a.Type)
	}
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"target", a.Target != nil}, {"from", a.From != nil}, {"to", a.To != nil}, {"duration_ms", a.DurationMs != nil},
		{"direction", a.Direction != ""}, {"amount", a.Amount != nil}, {"text", a.Text != ""}, {"clear", a.Clear},
		{"submit", a.Submit}, {"key", a.Key != ""}, {"package", a.Package != ""}, {"activity", a.Activity != ""},
		{"clear_data", a.ClearData}, {"url", a.URL != ""}, {"gone", a.Gone}, {"timeout_ms", a.TimeoutMs != nil}, {"pin", a.PIN != ""},
	} {
		switch needed := slices.Contains(shape.needs, field.name); {
		case needed && !field.given:
			return Errorf(ValidationFailed, "The action %s needs %s.", a.Type, strings.Join(shape.needs, " and "))
		case field.given && !needed && !slices.Contains(shape.may, field.name):
			return Errorf(ValidationFailed, "The action %s takes no %s.", a.Type, field.name)
		}
	}
	return nil
}

func (r rangeMs) check(t Type, field string, ms *int) *Error {
	if ms != nil && (*ms < r.least || *ms > r.most) {
		return Errorf(ValidationFailed, "A %s takes a %s from %d to %d, not %d.", t, field, r.least, r.most, *ms)
	}
	return nil
}

func (a Action) checkTarget() *Error {
	switch {
	case a.Target == nil:
		return nil
	case a.Type == Scroll && !a.Target.IsElement():
		return Errorf(ValidationFailed, "A scroll's target is an element; to drag between points, use swipe.")
	case a.Type == WaitFor && (!a.Target.IsElement() || a.Target.Ref != 0):
		return Errorf(ValidationFailed, "A wait_for takes a target by text, id or desc.")
	}
	return a.Target.validate()
}

func (a Action) checkValues() *Error {
	switch amount := a.ScrollAmount(); {
	case a.Type == Scroll && !slices.Contains([]Direction{Up, Down, Left, Right}, a.Direction):
		return Errorf(ValidationFailed, "A scroll's direction is up, down, left or right.")
	case !(amount >= 0.1 && amount <= 1):
		return Errorf(ValidationFailed, "A scroll's amount is from 0.1 to 1.")
	case a.Type == TypeText && a.Text == "" && !a.Clear && !a.Submit:
		return Errorf(ValidationFailed, "The action type needs text, or else clear or submit.")
	case a.TypedLen() > MaxTextLen:
		return Errorf(ValidationFailed, "A text or url may have %d characters, not %d.", MaxTextLen, a.TypedLen())
	case a.Package != "" && !packagePattern.MatchString(a.Package) || len(a.Package) > maxPackageLen:
		return Errorf(ValidationFailed, "A package is a name such as com.android.settings.")
	case a.Type == Unlock && !pinPattern.MatchString(string(a.PIN)):
		return Errorf(ValidationFailed, "A pin is 4 to 16 digits, given as a string.")
	case a.Type == OpenURL && a.origin() == "":
		return Errorf(ValidationFailed, "A url begins with its scheme, such as https://, and has no spaces.")
	case a.Type == PressKey:
		return a.Key.validate()
	}
	return nil
}

// TypedLen is how many characters of text or URL the action types.
func (a Action) TypedLen() int { return utf8.RuneCountInString(string(a.Text + a.URL)) }

// origin is the URL without the parts that may hold a token, or empty when it is no URL.
func (a Action) origin() string {
	parsed, err := url.Parse(string(a.URL))
	if err != nil || parsed.Scheme == "" || strings.Contains(string(a.URL), " ") {
		return ""
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host}).String()
}
