package procedure

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

func typing(text string) action.Action {
	return action.Action{Type: action.TypeText, Text: action.Secret(text)}
}

func TestAnyTypableTextArrivesExactly(t *testing.T) {
	phone, texts := newPhone(t), rapid.StringMatching(`([!-_a-~£€]{1,9} ?){1,14}`)
	rapid.Check(t, func(r *rapid.T) {
		m, a := newModel(rapid.Bool().Draw(r, "prose")), typing(texts.Draw(r, "text"))
		m.masked = !m.prose && rapid.Bool().Draw(r, "masked")
		m.page = rapid.SampledFrom(pageOrder[1:]).Draw(r, "page")
		want := string(a.Text)
		if m.text, a.Clear = rapid.SampledFrom([]string{"", "Old words, and many of them. "}).Draw(r, "old"), rapid.Bool().Draw(r, "clear"); !a.Clear {
			want = m.text + want
		}
		if _, err := phone.Perform(t.Context(), m, a); err != nil || m.text != want {
			r.Fatalf("the field holds %q, want %q: %v", m.text, want, err)
		}
	})
}

func TestCorrectionsAreMendedBeforeSubmitting(t *testing.T) {
	phone := newPhone(t)
	words := rapid.SampledFrom(strings.Fields("teh alot dont mugg nginx wifi the cat sat on a Mat it's 42"))
	rapid.Check(t, func(r *rapid.T) {
		m, text := newModel(true), words.Draw(r, "first")
		m.undoes = rapid.Bool().Draw(r, "undoes")
		for range rapid.IntRange(0, 25).Draw(r, "words") {
			text += rapid.SampledFrom([]string{" ", " ", ", ", ". ", "! "}).Draw(r, "gap") + words.Draw(r, "word")
		}
		a := typing(text)
		a.Submit = true
		// A keyboard with no undo may win, but then nothing wrong is sent.
		if _, err := phone.Perform(t.Context(), m, a); err == nil && m.submitted != text || err != nil && (m.undoes || m.submitted != "") {
			r.Fatalf("sent %q from %q, want %q: %v", m.submitted, m.text, text, err)
		}
	})
}

func TestTypingThatCannotBeRightSaysSoAndSubmitsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		prepare func(*model)
		want    action.Code
		touches bool
	}{
		"no keyboard":          {"hello", func(m *model) { m.page = "" }, action.NoFocusedField, false},
		"no such key":          {"naïve", func(*model) {}, action.CapabilityUnsupported, false},
		"letter on a pad":      {"12a", func(m *model) { m.page = action.NumberPad }, action.CapabilityUnsupported, false},
		"too many keys":        {strings.Repeat("A1", 200), func(*model) {}, action.CapabilityUnsupported, false},
		"stubborn correction":  {"see teh cat", func(m *model) { m.stubborn = true }, action.TextMismatch, true},
		"field is too short":   {"ada@example.com", func(m *model) { m.longest = 11 }, action.TextMismatch, true},
		"password is cut":      {"secret", func(m *model) { m.masked, m.longest = true, 5 }, action.TextMismatch, true},
		"nothing can be read":  {"hello", func(m *model) { m.misread = strings.NewReplacer("hello", "") }, action.TextMismatch, true},
		"a stray first letter": {"nginx ok", func(m *model) { m.misread = strings.NewReplacer("eman", "man", "Eman", "Man") }, action.TextMismatch, true},
		"a steady misreading":  {"modern times", func(m *model) { m.misread = strings.NewReplacer("t", "f") }, "", true},
		"lookalikes and space": {"Illinois 10 cows", func(m *model) { m.misread = strings.NewReplacer("I", "l", "0", "O", " c", "C") }, "", true},
	} {
		m, a := newModel(true), typing(c.text)
		a.Submit = true
		c.prepare(m)
		_, err := newPhone(t).Perform(t.Context(), m, a)
		if codeOf(err) != c.want || (m.submitted == c.text) != (err == nil) || err != nil && m.submitted != "" || (m.touches > 0) != c.touches {
			t.Errorf("%s: %v after %d touches, with %q in the field and %q sent", name, err, m.touches, m.text, m.submitted)
		}
		if err != nil && strings.Contains(err.Error(), c.text[:min(5, len(c.text))]) {
			t.Errorf("%s: the error gives the text away: %v", name, err)
		}
	}
}
