package procedure

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/configs"
)

const (
	// labelWithin is how long a step waits for its label, as an app may be slow to draw.
	labelWithin = 3 * time.Second
	// optionalWithin is the same for a label that may never come.
	optionalWithin = time.Second
	clearSteps     = "clear_app"
)

// errand follows a profile's steps.
type errand struct {
	*Phone
	hand Hand
	// dark says that the steps are to wake the screen.
	dark bool
	// app is the label of the app that the steps are about.
	app string
}

func (p *Phone) errand(h Hand, app string) errand { return errand{Phone: p, hand: h, app: app} }

func (e errand) touch(ctx context.Context, a action.Action) error {
	if e.dark {
		return e.hand.Rouse(ctx, a)
	}
	return e.hand.Touch(ctx, a)
}

func (p *Phone) labelOf(pkg string) (string, error) {
	if label := p.Profile.Apps[pkg]; label != "" {
		return label, nil
	}
	err := action.Errorf(action.AppNotFound, "The phone's profile gives no launcher label for that package.")
	err.Next = action.NothingDone + err.Next
	return "", err
}

func (p *Phone) workApp(ctx context.Context, h Hand, a action.Action) error {
	steps := p.Profile.Steps[string(a.Type)]
	if a.ClearData {
		if steps = p.Profile.Steps[clearSteps]; len(steps) == 0 {
			return action.Errorf(action.CapabilityUnsupported, "This phone's profile has no steps that clear an app's data.")
		}
	}
	label, err := p.labelOf(a.Package)
	if err != nil {
		return err
	}
	return p.errand(h, label).follow(ctx, steps)
}

var webAddress = regexp.MustCompile(`(?i)^https?://`)

func (p *Phone) openURL(ctx context.Context, h Hand, a action.Action) (string, error) {
	browsers := p.Profile.Browsers
	if len(browsers) == 0 || a.Package != "" && !slices.Contains(browsers, a.Package) || !webAddress.MatchString(string(a.URL)) {
		return "", action.Errorf(action.CapabilityUnsupported, "A stylus can only type an http or https address into a browser; this phone's are %v.", browsers)
	}
	typing := action.Action{Type: action.TypeText, Text: a.URL, Clear: true, Submit: true}
	if err := p.checkText([]rune(string(a.URL)), nil); err != nil {
		return "", err
	}
	if err := p.errand(h, p.Profile.Apps[cmp.Or(a.Package, browsers[0])]).follow(ctx, p.Profile.Steps[string(a.Type)]); err != nil {
		return "", err
	}
	return p.typeText(ctx, h, typing)
}

func (e errand) follow(ctx context.Context, steps []configs.PhoneStep) error {
	for _, s := range steps {
		err := e.step(ctx, s)
		if s.Optional {
			err = unlessUnseen(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e errand) step(ctx context.Context, s configs.PhoneStep) error {
	switch {
	case s.Do != "":
		return e.follow(ctx, e.Profile.Steps[s.Do])
	case s.App != "":
		return e.touchApp(ctx, s.App == "hold")
	case s.AddressBar != "":
		return e.tapFound(ctx, s, "the address bar", func(sight Sight) (action.Element, bool) { return addressBar(sight, s.AddressBar == "top") })
	case len(s.TapText) > 0:
		return e.tapFound(ctx, s, s.TapText[0], func(sight Sight) (action.Element, bool) { return labelled(sight, s.After, s.TapText...) })
	}
	if !e.dark {
		if tried, err := e.hand.TouchUnlooked(ctx, func(screen action.Screen) action.Action { return gesture(s, screen) }); tried {
			return err
		}
	}
	screen, err := e.hand.Screen(ctx)
	if err != nil {
		return err
	}
	return e.touch(ctx, gesture(s, screen))
}

func gesture(s configs.PhoneStep, screen action.Screen) action.Action {
	place := func(shares []float64) *action.Point {
		return &action.Point{X: shares[0] * float64(screen.Width), Y: shares[1] * float64(screen.Height)}
	}
	if s.Swipe != nil {
		return action.Action{Type: action.Swipe, From: place(s.Swipe), To: place(s.Swipe[2:]), DurationMs: s.Ms}
	}
	tap := tapAt(*place(slices.Concat(s.Tap, s.DoubleTap)))
	if s.DoubleTap != nil {
		tap.Type = action.DoubleTap
	}
	return tap
}

func (e errand) tapFound(ctx context.Context, s configs.PhoneStep, what string, find func(Sight) (action.Element, bool)) error {
	within := labelWithin
	if s.Optional {
		within = optionalWithin
	}
	sight, found, err := await(ctx, e.hand.Look, within, func(sight Sight) bool { _, ok := find(sight); return ok })
	switch {
	case err != nil || !found && s.Optional:
		return err
	case !found:
		return action.Errorf(action.ProviderError, "The screen does not show %q, which the phone's profile expects next.", what)
	}
	element, _ := find(sight)
	return e.touch(ctx, tapAt(pointAt(element.Center)))
}

// labelled finds the first of the labels that one element has in full. Those before the label after do not count.
func labelled(sight Sight, after string, labels ...string) (action.Element, bool) {
	elements := sight.Elements
	if after != "" {
		i := slices.IndexFunc(elements, func(e action.Element) bool { return strings.EqualFold(textOf(e), after) })
		if i < 0 {
			return action.Element{}, false
		}
		elements = elements[i:]
	}
	for _, label := range labels {
		if same := slices.DeleteFunc(slices.Clone(elements), func(e action.Element) bool { return !strings.EqualFold(textOf(e), label) }); len(same) == 1 {
			return same[0], true
		}
	}
	return action.Element{}, false
}

var addressLike = regexp.MustCompile(`(?i)\bsearch\b|^\S+\.[a-z]{2,}(/\S*)?$`)

// addressBar is the outermost field, or text that reads as an address, in its quarter of the screen.
func addressBar(sight Sight, top bool) (action.Element, bool) {
	elements := slices.Clone(sight.Elements)
	if !top {
		slices.Reverse(elements)
	}
	for _, e := range elements {
		fromEdge := e.Center[1]
		if !top {
			fromEdge = sight.Screen.Height - fromEdge
		}
		if 4*fromEdge < sight.Screen.Height && (e.Is(action.Editable) || addressLike.MatchString(textOf(e))) {
			return e, true
		}
	}
	return action.Element{}, false
}

// touchApp goes through the launcher until it shows the app's label.
func (e errand) touchApp(ctx context.Context, hold bool) error {
	// With no sensor, going home from home proves nothing: this could be any screen.
	left := false
	for _, s := range e.Profile.Steps[configs.FindApp] {
		var last Sight
		for range max(s.Repeat, 1) {
			err := e.step(ctx, s)
			if left = left || err == nil; err != nil && !errors.Is(err, ErrUnseen) {
				return err
			}
			sight, err := lookLit(ctx, e.hand)
			if err != nil {
				return err
			}
			if !left && !isLauncher(sight) {
				return action.Errorf(action.ProviderError, "The phone did not go to its launcher.")
			}
			if icon, found := labelled(sight, "", e.app); found && !icon.Is(action.Editable) {
				touch := tapAt(pointAt(icon.Center))
				if hold {
					touch.Type = action.LongPress
				}
				return e.touch(ctx, touch)
			}
			if last.Lit && !differ(last, sight) {
				break
			}
			last = sight
		}
	}
	return action.Errorf(action.AppNotFound, "No page of the launcher shows the label %q.", e.app)
}

// isLauncher looks for a row of three or more plain labels, as under icons.
func isLauncher(sight Sight) bool {
	labels := slices.DeleteFunc(slices.Clone(sight.Elements), func(e action.Element) bool { return e.Type != action.TypeTextView })
	for i := 2; i < len(labels); i++ {
		if first := labels[i-2]; labels[i].Center[1] < first.Bounds[3] && 8*first.Center[1] > sight.Screen.Height {
			return true
		}
	}
	return false
}

// differ reports whether two sights say different things, below the status bar's clock.
func differ(a, b Sight) bool {
	says := func(s Sight) (said []string) {
		for _, e := range s.Elements {
			if 20*e.Center[1] > s.Screen.Height && (e.Text != nil || e.PasswordLength > 0) {
				said = append(said, strings.ReplaceAll(bare(textOf(e)), " ", "")+strings.Repeat("•", e.PasswordLength))
			}
		}
		return said
	}
	return a.Keyboard.Visible != b.Keyboard.Visible || !slices.Equal(says(a), says(b))
}
