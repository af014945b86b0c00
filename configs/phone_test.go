package configs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestShippedPhoneProfilesNavigate(t *testing.T) {
	for _, name := range []string{"android-gestures", "android-buttons", "ios", "bench"} {
		profile, err := LoadPhoneProfile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, steps := range []string{"back", "home", "recents", "notifications", "wake", "show_pin_pad", "open_app", "open_url", "close_app"} {
			if len(profile.Steps[steps]) == 0 {
				t.Errorf("%s has no %s", name, steps)
			}
		}
	}
}

func TestOwnPhoneProfileAddsToItsBaseOrSaysWhatIsWrong(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	load := func(more string) (PhoneProfile, error) {
		if err := os.WriteFile(path, []byte("version: 1\r\nbase: android-buttons\r\n"+more), 0o600); err != nil {
			t.Fatal(err)
		}
		return LoadPhoneProfile(path)
	}
	if p, err := load("apps: {com.bank: My Bank}"); err != nil || p.Apps["com.bank"] != "My Bank" || p.Apps["com.android.settings"] == "" || p.Steps["back"][0].Tap == nil {
		t.Errorf("%+v, %v", p, err)
	}
	p, err := load("apps: {a.b: 1.10}\nsteps: {back: [{tap_text: [+1, 1_000, 2.0e3]}, {swipe: [0, 0.50, .9, 0.5], ms: 200}]}")
	if err != nil {
		t.Fatal(err)
	}
	if back := p.Steps["back"]; p.Apps["a.b"] != "1.10" || strings.Join(back[0].TapText, " ") != "+1 1_000 2.0e3" || !slices.Equal(back[1].Swipe, []float64{0, 0.5, 0.9, 0.5}) || *back[1].Ms != 200 {
		t.Errorf("labels that look like numbers: %q, %+v", p.Apps["a.b"], back)
	}
	for more, says := range map[string]string{
		"app: {}":                               `unknown field "app"`,
		"steps: {back: [{tap: [540, 2300]}]}":   "not in pixels",
		"steps: {back: [{swipe: [0.1, 0.5]}]}":  "[x, y, x, y]",
		"steps: {back: [{do: hom}]}":            "no steps named hom",
		"steps: {home: [{app: tap}]}":           "back to themselves",
		"steps: {back: [{do: home, app: tap}]}": "one of",
		"apps: {com.bond: 007}":                 "mine.yaml:3: has a number that begins with 0",
		"apps: {com.bank: }":                    "com.bank has no label",
		"apps: {a.b: One, a.b: Two}":            "duplicate key",
		"apps: {a.b: Caf\xe9}":                  "not UTF-8",
		"browsers: [com.other]":                 "no label",
		"keys: {esc: [{do: back}]}":             "not a key",
	} {
		if _, err := load(more); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", more, err, says)
		}
	}
}
