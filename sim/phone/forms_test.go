package phone

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/space"
)

func (h *hand) open(t rapid.TB, app string, field int) {
	if err := h.Open(Opening{App: app}); err != nil {
		t.Fatal(err)
	}
	h.tap(centre(fields[field].box))
}

// keys presses the keys with these labels, in either case, at a typist's pace.
func (h *hand) keys(t rapid.TB, labels ...string) {
	t.Helper()
	for _, label := range labels {
		keys := h.apps.keyboard.keys()
		i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.label, label) })
		if i < 0 {
			t.Fatalf("the keyboard shows no %q", label)
		}
		h.press(centre(keys[i].box), 40*ms)
		h.clock += 150 * ms
	}
}

func spell(text string) []string { return strings.Split(text, "") }

func TestKeyboardCapitalisesAndCorrectsProseOnly(t *testing.T) {
	for _, c := range []struct {
		app   string
		field int
		keys  []string
		want  string
	}{
		{notesScreen, 4, spell("see teh cat. it  "), "See the cat. It. "},
		{notesScreen, 4, slices.Concat([]string{shiftKey}, spell("teh "), []string{deleteKey, " ", symbolsKey, "1", " ", "a"}), "teh 1 a"},
		{signInScreen, 0, slices.Concat(spell("teh.i@"), []string{shiftKey, shiftKey, "a", "b", symbolsKey, moreKey, "%"}), "teh.i@AB%"},
		{messagesScreen, 2, []string{"0", "7", "7", deleteKey}, "07"},
	} {
		h := newHand(1)
		h.open(t, c.app, c.field)
		h.keys(t, c.keys...)
		if got := h.State().Fields[fields[c.field].name]; got != c.want {
			t.Errorf("%q typed %q, want %q", c.keys, got, c.want)
		}
	}
}

func TestSigningInShowsLoadingAndClearingDataSignsOut(t *testing.T) {
	h := newHand(1)
	h.open(t, signInScreen, 0)
	h.keys(t, "a", "@", "b", enterKey, "x")
	if shown := h.View().to; !shown.forms.peek {
		t.Error("a password does not show its last character")
	}
	h.keys(t, enterKey)
	if h.View().to.screen != loadingScreen || h.State().Account != "a@b" {
		t.Fatalf("shows %s, holds %+v", h.View().to.screen, h.State())
	}
	h.clock += signingIn
	h.swipeHome()
	h.press(centre(iconCell(iconOf(signInScreen))), 600*ms)
	for _, button := range []space.ScreenPx{centre(infoButton(signInScreen)), centre(storageRow), centre(eraseButton), centre(confirmButton)} {
		h.tap(button)
	}
	if s := h.State(); s.Account != "" || len(s.Running) != 0 {
		t.Errorf("%+v", s)
	}
}

func TestRecentsAndTheShade(t *testing.T) {
	h := newHand(1)
	h.tapIcon("shop")
	h.swipe(space.ScreenPx{X: 540, Y: 20}, middle, 200*ms, 0)
	h.expect(t, shadeScreen)
	h.swipeBack()
	h.swipe(space.ScreenPx{X: 540, Y: 2380}, middle, 700*ms, 60*ms)
	h.expect(t, recentsScreen)
	h.tap(middle)
	h.expect(t, shopScreen)
}

func TestDoubleTapWakesAndOnlyThePINUnlocks(t *testing.T) {
	h := newHand(1)
	h.open(t, lockScreen, 0)
	h.SwitchOff()
	h.press(middle, 40*ms)
	h.clock += 80 * ms
	h.tap(middle)
	h.expect(t, lockScreen)
	h.swipeHome()
	for _, c := range [][2]string{{"1234", pinScreen}, {PIN, launcherScreen}} {
		for _, label := range append(spell(c[0]), enterKey) {
			h.tap(centre(pinKey(slices.Index(pinKeys, label))))
		}
		h.expect(t, c[1])
	}
	if got := h.State().WrongPINs; got != 1 {
		t.Errorf("%d wrong PINs", got)
	}
}

func TestAnyTextKeepsItsCaretInTheFieldAndSurvivesATap(t *testing.T) {
	text := rapid.StringMatching(`[a-zW \n]{0,400}`)
	rapid.Check(t, func(t *rapid.T) {
		f, in := rapid.SampledFrom(fields[:]).Draw(t, "field"), input{text.Draw(t, "before"), text.Draw(t, "after")}
		if _, caret := f.layOut(in, false); !caret.In(f.box) {
			t.Fatalf("the caret is at %v, outside %v", caret, f.box)
		}
		if moved := f.moveCaret(in, centre(f.box)); moved.text() != in.text() {
			t.Fatalf("a tap made it %q", moved.text())
		}
	})
}
