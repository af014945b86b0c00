package phone

import (
	"image"
	"image/draw"
	"slices"
	"strings"
	"time"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

const (
	// signingIn is how long the sign-in form shows "Loading", and peekTime how long a password shows its last character.
	signingIn = 1500 * time.Millisecond
	peekTime  = 1200 * time.Millisecond
	blinkTime = 500 * time.Millisecond
)

func wideBox(top, heightPx int) image.Rectangle {
	return image.Rect(marginPx, top, WidthPx-marginPx, top+heightPx)
}

var (
	fields = [...]field{
		{"email", "Email", signInScreen, emailField, wideBox(620, 150)},
		{"password", "Password", signInScreen, passwordField, wideBox(850, 150)},
		{"to", "Number", messagesScreen, numberField, wideBox(370, 150)},
		{"message", "Text message", messagesScreen, messageField, wideBox(1330, 150)},
		{"note", "Write here", notesScreen, noteField, wideBox(370, 1080)},
		{"url", "Search or type web address", browserScreen, addressField, wideBox(340, 150)},
	}
	signInButton = wideBox(1130, 150)
)

// forms is what the apps with text fields show.
type forms struct {
	inputs [len(fields)]input
	// focus counts from 1, and is zero with no field focused.
	focus int
	peek  bool
	// refused says that the last sign-in failed.
	refused bool
	// account is who has signed in, sent the last message, and address the browser's page.
	account, sent, address string
}

func hasFields(screen string) bool {
	return slices.ContainsFunc(fields[:], func(f field) bool { return f.screen == screen })
}

func (f *forms) byName(screen string) map[string]string {
	named := map[string]string{}
	for i, field := range fields {
		if field.screen == screen {
			named[field.name] = f.inputs[i].text()
		}
	}
	return named
}

// erase forgets all that an app has stored.
func (f *forms) erase(screen string) {
	for i, field := range fields {
		if field.screen == screen {
			f.inputs[i] = input{}
		}
	}
	switch screen {
	case signInScreen:
		f.account, f.refused = "", false
	case messagesScreen:
		f.sent = ""
	case browserScreen:
		f.address = ""
	}
}

func (a *apps) focusOn(i int) {
	a.forms.focus = i + 1
	a.keyboard.attach(fields[i].kind, a.forms.inputs[i])
}

func (a *apps) hideKeyboard() { a.keyboard.page = noKeys }

func (a *apps) tapForm(at space.ScreenPx) {
	for i, f := range fields {
		if f.screen == a.screen && within(f.box.Inset(-20), at) {
			a.forms.inputs[i] = f.moveCaret(a.forms.inputs[i], at)
			a.focusOn(i)
		}
	}
	if a.screen == signInScreen && within(signInButton, at) {
		a.signIn()
	}
}

func (a *apps) pressKey(t Touch) {
	i, label := a.forms.focus-1, a.keyboard.keyAt(t.Start())
	kind, in := fields[i].kind, &a.forms.inputs[i]
	had := len(in.before)
	acted := a.keyboard.press(label, t, kind, in)
	a.forms.peek = kind == passwordField && len(in.before) > had
	if !acted {
		return
	}
	switch kind {
	case passwordField:
		a.signIn()
	case messageField:
		a.forms.sent, *in = in.text(), input{}
		a.focusOn(i)
	case addressField:
		a.forms.address, a.forms.focus = in.text(), 0
		a.hideKeyboard()
	default:
		a.focusOn(i + 1)
	}
}

// signIn takes any address with any password.
func (a *apps) signIn() {
	form := a.forms.byName(signInScreen)
	if a.forms.refused = !strings.Contains(form["email"], "@") || form["password"] == ""; !a.forms.refused {
		a.forms.erase(signInScreen)
		a.forms.account = form["email"]
		a.open(welcomeScreen)
	}
}

func (l look) drawForm() canvas.Canvas {
	c := newAppScreen(icons[iconOf(l.screen)].label, WidthPx, HeightPx)
	switch f := l.forms; {
	case l.screen == signInScreen:
		c.Text("Use your shop account", xy(WidthPx/2, 460), headline)
		drawButton(c, signInButton, "Sign in", accent)
		c.Text("Need help?", xy(WidthPx/2, 1390), canvas.Style{SizePx: 42, Ink: accent, Align: canvas.Centre})
		if f.refused {
			c.Text("Check your details and try again", xy(2*marginPx, 1060), canvas.Style{SizePx: 36, Ink: canvas.Hex(0xb3261e)})
		}
	case l.screen == messagesScreen && f.sent != "":
		c.RoundBox(image.Rect(240, 900, WidthPx-marginPx, 1220), 50, canvas.Hex(0xd3e1fb))
		c.Paragraph(f.sent, xy(290, 980), 700, body)
	case l.screen == browserScreen && f.address != "":
		c.Text("Example page", xy(WidthPx/2, 760), headline)
		c.Paragraph("This phone has no network, so every address shows the same few words.", xy(2*marginPx, 900), WidthPx-4*marginPx, body)
	}
	for i, f := range fields {
		if f.screen == l.screen {
			f.draw(c, l.forms.inputs[i], l.forms.focus == i+1, l.forms.peek)
		}
	}
	if l.keys.page == noKeys {
		return c
	}
	keys := l.keys.picture()
	draw.Draw(c.RGBA, keys.Rect, keys, keys.Rect.Min, draw.Src)
	if i := l.forms.focus - 1; fields[i].kind.prose() {
		for slot, word := range suggestions(l.forms.inputs[i]) {
			c.Text(word, xy(WidthPx*(2*slot+1)/6, (keyboardTop+keysTop)/2), canvas.Style{SizePx: 46, Bold: slot == 1, Ink: ink, Align: canvas.Centre})
		}
	}
	return c
}

// drawCaret is apart from the screen's sheet, because it blinks.
func (l look) drawCaret(c canvas.Canvas) {
	i := l.forms.focus - 1
	_, at := fields[i].layOut(l.forms.inputs[i], l.forms.peek)
	c.Box(image.Rect(1, 6, 6, textLinePx-6).Add(at), canvas.Hex(0x3a78e0))
}

var shopButton = wideBox(1400, 150)

func drawWelcome(account string) canvas.Canvas {
	c := newAppScreen("Account", WidthPx, HeightPx)
	c.Text("Welcome", xy(WidthPx/2, 900), headline)
	c.Text(account, xy(WidthPx/2, 1030), notice)
	drawButton(c, shopButton, "Start shopping", accent)
	return c
}

func drawLoading() canvas.Canvas {
	c := newAppScreen("Account", WidthPx, HeightPx)
	c.Text("Loading", xy(WidthPx/2, 1200), notice)
	return c
}
