package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/robothand/robothand/action"
)

//go:embed phones/*.yaml
var phoneFiles embed.FS

// PhoneProfile says how a person works one kind of phone.
type PhoneProfile struct {
	Version int `yaml:"version"`
	// Base names a shipped profile, which this one adds to.
	Base string `yaml:"base"`
	// Platform is what callers are told that the phone runs.
	Platform string `yaml:"platform"`
	// Apps maps each package to its label on the launcher.
	Apps map[string]string `yaml:"apps"`
	// Browsers are packages; the first is the default.
	Browsers []string `yaml:"browsers"`
	// Symbols are what the keyboard can type besides letters, digits and spaces.
	Symbols string `yaml:"symbols"`
	// PINPadWords tell the lock screen from any other number pad.
	PINPadWords      []string `yaml:"pin_pad_words"`
	PINRejectedWords []string `yaml:"pin_rejected_words"`

	Steps map[string][]PhoneStep `yaml:"steps"`
	Keys  map[string][]PhoneStep `yaml:"keys"`
}

// PhoneStep is one gesture. Its places are shares of the screen's width and height.
type PhoneStep struct {
	Tap       []float64 `yaml:"tap"`
	DoubleTap []float64 `yaml:"double_tap"`
	Swipe     []float64 `yaml:"swipe"`
	// TapText taps the first of these labels that shows.
	TapText []string `yaml:"tap_text"`
	// App finds the action's app on the launcher, and is "tap" or "hold".
	App string `yaml:"app"`
	// AddressBar taps the browser's, which is at the "top" or the "bottom".
	AddressBar string `yaml:"address_bar"`
	// Do names other steps.
	Do string `yaml:"do"`

	// Ms is how long a swipe takes.
	Ms *int `yaml:"ms"`
	// After is a label that must come before TapText's, as Cancel does in a dialog.
	After string `yaml:"after"`
	// Optional lets a label be missing, or a touch have no effect.
	Optional bool `yaml:"optional"`
	// Repeat is how often a step of find_app may be made, while the screen keeps changing.
	Repeat int `yaml:"repeat"`
}

// FindApp names the steps that go through the launcher.
const FindApp = "find_app"

const mostNesting = 8

// LoadPhoneProfile takes a shipped profile's name, or the path of a YAML file.
func LoadPhoneProfile(name string) (PhoneProfile, error) {
	profile, err := readPhoneProfile(name, IsProfileFile(name))
	if err == nil {
		err = profile.check()
	}
	if _, namesFile := errors.AsType[Problem](err); err != nil && !namesFile {
		err = fmt.Errorf("phone profile %s: %w", name, err)
	}
	return profile, err
}

// PhoneProfiles lists those that are shipped for real phones.
func PhoneProfiles() []string { return []string{"android-gestures", "android-buttons", "ios"} }

// IsProfileFile tells the path of a profile from a shipped one's name.
func IsProfileFile(name string) bool { return filepath.Ext(name) != "" }

func readPhoneProfile(name string, isFile bool) (p PhoneProfile, err error) {
	shipped, missing := phoneFiles.ReadFile("phones/" + name + ".yaml")
	text := string(shipped)
	if isFile {
		text, err = readText(name)
	} else if missing != nil {
		err = fmt.Errorf("%q is not shipped; use %s, or name a .yaml file in phone.profile", name, strings.Join(PhoneProfiles(), ", "))
	}
	if err != nil {
		return p, err
	}
	root, err := parseAsTyped(name, text)
	if err != nil {
		return p, err
	}
	ast.Walk(numbersAsText{}, root)
	if err := unmarshal(name, root, &p); err != nil {
		return p, err
	}
	if p.Version != Version {
		return p, fmt.Errorf("begin it with \"version: %d\"", Version)
	}
	if p.Base == "" {
		return p, nil
	}
	base, err := readPhoneProfile(p.Base, false)
	if err != nil {
		return p, err
	}
	maps.Copy(base.Apps, p.Apps)
	maps.Copy(base.Steps, p.Steps)
	maps.Copy(base.Keys, p.Keys)
	base.Platform = cmp.Or(p.Platform, base.Platform)
	base.Symbols, base.Browsers = cmp.Or(p.Symbols, base.Symbols), append(p.Browsers, base.Browsers...)
	base.PINPadWords = append(base.PINPadWords, p.PINPadWords...)
	base.PINRejectedWords = append(base.PINRejectedWords, p.PINRejectedWords...)
	return base, nil
}

func (p PhoneProfile) check() error {
	for _, app := range slices.Sorted(maps.Keys(p.Apps)) {
		if p.Apps[app] == "" {
			return fmt.Errorf("apps: %s has no label; write it as the launcher shows it", app)
		}
	}
	for _, browser := range p.Browsers {
		if p.Apps[browser] == "" {
			return fmt.Errorf("browsers: %s has no label; add it under apps", browser)
		}
	}
	for name := range p.Keys {
		if !slices.Contains(action.ButtonNames(), name) {
			return fmt.Errorf("keys: %q is not a key; use one of %v", name, action.ButtonNames())
		}
	}
	for section, lists := range map[string]map[string][]PhoneStep{"steps": p.Steps, "keys": p.Keys} {
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			if err := p.checkSteps(lists[name], 0); err != nil {
				return fmt.Errorf("%s.%s: %w", section, name, err)
			}
		}
	}
	return nil
}

func (p PhoneProfile) checkSteps(steps []PhoneStep, depth int) error {
	if depth > mostNesting {
		return errors.New("its steps lead back to themselves; remove a do or an app")
	}
	for _, s := range steps {
		if err := s.check(); err != nil {
			return err
		}
		if s.App != "" {
			s.Do = FindApp
		}
		if s.Do != "" && len(p.Steps[s.Do]) == 0 {
			return fmt.Errorf("there are no steps named %s; add them, or correct the name", s.Do)
		}
		if err := p.checkSteps(p.Steps[s.Do], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s PhoneStep) check() error {
	kinds := []bool{s.Tap != nil, s.DoubleTap != nil, s.Swipe != nil, len(s.TapText) > 0, s.App != "", s.AddressBar != "", s.Do != ""}
	place := slices.Concat(s.Tap, s.DoubleTap, s.Swipe)
	switch {
	case len(slices.DeleteFunc(kinds, func(given bool) bool { return !given })) != 1:
		return errors.New("give each step one of tap, double_tap, swipe, tap_text, app, address_bar and do")
	case s.Swipe != nil && len(place) != 4, (s.Tap != nil || s.DoubleTap != nil) && len(place) != 2:
		return errors.New("write a tap as [x, y], and a swipe as [x, y, x, y]")
	case slices.ContainsFunc(place, func(share float64) bool { return !(share >= 0 && share < 1) }):
		return errors.New("a place is a share of the screen, from 0 to below 1, and not in pixels")
	case s.Ms != nil && (s.Swipe == nil || *s.Ms < 50 || *s.Ms > 5000):
		return errors.New("only a swipe takes ms, from 50 to 5000")
	case !slices.Contains([]string{"", "tap", "hold"}, s.App) || !slices.Contains([]string{"", "top", "bottom"}, s.AddressBar):
		return errors.New("app is tap or hold, and address_bar is top or bottom")
	}
	return nil
}
