package procedure

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/configs"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var (
	screen = action.Screen{Width: 1170, Height: 2532}
	// pages are an iPhone's, and so unlike the bench's.
	pages = map[action.KeyboardPage][]string{
		action.LettersPage:     append(strings.Split("qwertyuiopasdfghjklzxcvbnm", ""), "shift", "symbols"),
		action.SymbolsPage:     append(strings.Split(`1234567890-/:;()$&@".,?!'`, ""), "more_symbols", "letters"),
		action.MoreSymbolsPage: append(strings.Split(`[]{}#%^*+=_\|~<>€£¥•.,?!'`, ""), "symbols", "letters"),
		action.NumberPad:       strings.Split("1234567890", ""),
	}
	endsSentence = regexp.MustCompile(`(^|[.!?] +)$`)
	endingWord   = regexp.MustCompile(`\S*$`)
)

// model is a phone with one field, a perfect arm and a reader that can be made to err.
type model struct {
	text, submitted string
	page            action.KeyboardPage
	shifted         bool
	// Prose has capitals and corrections. Those can be undone by delete, or are dropped once refused, or are stubborn.
	prose, undoes, stubborn bool
	corrections             map[string]string
	undo, kept              string
	refused                 map[string]bool
	masked                  bool
	// longest cuts the text short, and misread is what the camera makes of it.
	longest int
	misread *strings.Replacer
	touches int
}

func (m *model) keys() map[string][2]int {
	keys := map[string][2]int{"delete": {0, 2200}, "space": {100, 2200}, "enter": {200, 2200}}
	for i, label := range pages[m.page] {
		keys[label] = [2]int{i % 10 * 100, 1750 + i/10*150}
	}
	return keys
}

func (m *model) Look(context.Context) (Sight, error) {
	field := action.Element{Type: action.TypeEditText, Text: new(m.text), Bounds: [4]int{50, 400, 1100, 1400}, Center: [2]int{575, 900}, State: []string{action.Editable, action.Focused}}
	if m.misread != nil {
		field.Text = new(m.misread.Replace(m.text))
	}
	if m.masked && m.text != "" {
		field.Text, field.PasswordLength, field.State = nil, len([]rune(m.text)), append(field.State, action.Password)
	}
	ui := action.UI{Elements: []action.Element{field}, Keyboard: action.Keyboard{Visible: m.page != "", Page: m.page, Shifted: new(m.shifted), Keys: m.keys()}}
	if m.prose {
		ui.Elements = append(ui.Elements, action.Element{Text: new("suggestion"), Center: [2]int{575, 1620}})
	}
	return Sight{UI: ui, Screen: screen, Lit: true}, nil
}

func (m *model) Glimpse(ctx context.Context) (Sight, error)    { return m.Look(ctx) }
func (m *model) Reread(ctx context.Context) (Sight, error)     { return m.Look(ctx) }
func (m *model) Rouse(context.Context, action.Action) error    { return errors.New("the screen is lit") }
func (m *model) Press(context.Context, string) error           { return errors.New("nothing is wired") }
func (m *model) Screen(context.Context) (action.Screen, error) { return screen, nil }
func (m *model) Vouch()                                        {}
func (m *model) Sensed() bool                                  { return true }

func (m *model) PressKnown(context.Context, string) (bool, error) { return false, nil }

func (m *model) TouchUnlooked(context.Context, func(action.Screen) action.Action) (bool, error) {
	return false, nil
}

func (m *model) Touch(ctx context.Context, a action.Action) error {
	for range 1 + a.Duration()/(100*time.Millisecond) {
		if err := m.Strike(ctx, a.Points()); err != nil {
			return err
		}
	}
	return nil
}

func (m *model) Strike(_ context.Context, points []action.Point) error {
	for _, p := range points {
		if m.touches++; m.touches > 10_000 {
			return errors.New("the typing does not end")
		}
		for label, at := range m.keys() {
			if pointAt(at) == p {
				m.press(label)
			}
		}
	}
	return nil
}

func (m *model) press(label string) {
	undo := m.undo
	switch label {
	case "shift":
		m.shifted = !m.shifted
		return
	case "letters", "symbols", "more_symbols":
		m.page = action.KeyboardPage(label)
	case "delete":
		if runes := []rune(m.text); undo != "" && m.undoes {
			m.text, m.kept = undo, undo
		} else {
			m.text = string(runes[:max(0, len(runes)-1)])
		}
		m.undo = ""
	case "enter":
		m.correct()
		m.submitted = m.text
	default:
		m.write(strings.Replace(label, "space", " ", 1))
	}
	m.shifted = m.prose && endsSentence.MatchString(m.text)
}

func (m *model) write(character string) {
	if m.undo = ""; strings.Contains(" .,!?", character) {
		m.correct()
	}
	if m.shifted && m.page == action.LettersPage {
		character = strings.ToUpper(character)
	}
	if m.longest == 0 || len(m.text) < m.longest {
		m.text += character
	}
	if character == "'" {
		m.page = action.LettersPage
	}
}

func (m *model) correct() {
	word := endingWord.FindString(m.text)
	if better, known := m.corrections[word]; known && m.text != m.kept && !m.refused[m.text] {
		m.refused[m.text] = !m.undoes && !m.stubborn
		m.undo, m.text = m.text, strings.TrimSuffix(m.text, word)+better
	}
}

func newModel(prose bool) *model {
	m := &model{page: action.LettersPage, prose: prose, shifted: prose, refused: map[string]bool{}}
	if prose {
		m.corrections = map[string]string{"teh": "the", "alot": "a lot", "dont": "don't", "mugg": "mug", "nginx": "engine", "wifi": "WiFi"}
	}
	return m
}

func newPhone(t *testing.T) *Phone {
	profile, err := configs.LoadPhoneProfile("ios")
	latch, unopened := OpenLatch(filepath.Join(t.TempDir(), "latch"))
	if err := errors.Join(err, unopened); err != nil {
		t.Fatal(err)
	}
	return New(Options{Profile: profile, Latch: latch, Icons: func() []string { return []string{"back"} }, KeyTime: 200 * time.Millisecond, PxPerMM: 18})
}

func codeOf(err error) action.Code {
	if worded, ok := errors.AsType[*action.Error](err); ok {
		return worded.Code
	} else if err != nil {
		return action.Code(fmt.Sprint(err))
	}
	return ""
}
