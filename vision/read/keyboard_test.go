package read

import (
	"image"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/canvas"
)

// keys draws a keyboard across the bottom of a screen, and gives each key's box.
func (s screen) keys(rows [3]string, capitals bool, beside, turnTo string) map[string]image.Rectangle {
	size, boxes := s.Bounds().Size(), map[string]image.Rectangle{}
	pitch, step := size.X/10, min(size.Y/9, 150)
	key := func(label, glyph string, x, width, row int) image.Point {
		box := image.Rect(x, 0, x+width, step).Add(image.Pt(0, size.Y-(5-row)*step))
		s.RoundBox(box.Inset(8), 12, s.raised)
		s.centred(glyph, box, map[bool]float64{true: 58, false: 38}[len([]rune(glyph)) == 1])
		boxes[label] = box
		return middle(box)
	}
	for row, text := range rows {
		labels := strings.Split(text, "")
		for i, label := range labels {
			key(label, map[bool]string{true: strings.ToUpper(label), false: label}[capitals], (size.X-len(labels)*pitch)/2+i*pitch, pitch, row)
		}
	}
	at := key(beside, "", 0, 3*pitch/2, 2)
	if capitals {
		s.Polygon(s.ink, xy(at.X, at.Y-24), xy(at.X+26, at.Y+14), xy(at.X-26, at.Y+14))
	} else {
		s.strokes(at.X, at.Y, []int{0, -24, 26, 14, -26, 14, 0, -24})
	}
	s.backspace(key(action.DeleteKey, "", size.X-3*pitch/2, 3*pitch/2, 2))
	key(turnTo, "ABC", 0, 3*pitch/2, 3)
	key(",", ",", 3*pitch/2, pitch, 3)
	key(action.SpaceKey, "", 5*pitch/2, 5*pitch, 3)
	key(".", ".", 15*pitch/2, pitch, 3)
	key(action.EnterKey, "Go", 17*pitch/2, 3*pitch/2, 3)
	return boxes
}

func (s screen) backspace(at image.Point) {
	s.strokes(at.X, at.Y, []int{-32, 0, -14, -24, 32, -24, 32, 24, -14, 24, -32, 0}, []int{-3, -10, 17, 10}, []int{17, -10, -3, 10})
}

func expectKeys(t *testing.T, k action.Keyboard, boxes map[string]image.Rectangle) {
	t.Helper()
	for label, box := range boxes {
		if at, found := k.Keys[label]; !found || !point(at).In(box.Inset(20)) {
			t.Errorf("%q is at %v, want it in %v", label, at, box)
		}
	}
	if len(k.Keys) != len(boxes) || !k.Visible {
		t.Errorf("want %d keys, got %+v", len(boxes), k)
	}
}

var qwerty = [3]string{"qwertyuiop", "asdfghjkl", "zxcvbnm"}

func TestLetterKeysAreFoundBySight(t *testing.T) {
	r := newReader(t, Options{})
	for _, c := range []struct {
		layout   string
		rows     [3]string
		size     image.Point
		look     theme
		capitals bool
	}{
		{"qwerty", qwerty, portrait, themes[0], false},
		{"qwerty", qwerty, landscape, themes[1], true},
		{"qwertz", [3]string{"qwertzuiop", "asdfghjkl", "yxcvbnm"}, portrait, themes[1], false},
		{"azerty", [3]string{"azertyuiop", "qsdfghjklm", "wxcvbn"}, portrait, themes[0], true},
	} {
		t.Run(c.layout, func(t *testing.T) {
			s := newScreen(c.size, c.look)
			boxes := s.keys(c.rows, c.capitals, action.ShiftKey, "symbols")
			ui := mustRead(t, r, filmed(s.picture(), 0.9, 1))
			expectKeys(t, ui.Keyboard, boxes)
			expect(t, ui)
			if k := ui.Keyboard; k.Page != action.LettersPage || k.Layout != c.layout || k.Shifted == nil || *k.Shifted != c.capitals {
				t.Errorf("got %+v", k)
			}
		})
	}
}

func TestSymbolsAreFoundAndTheHiddenAreNotGuessed(t *testing.T) {
	r := newReader(t, Options{})
	s := newScreen(portrait, themes[0])
	boxes := s.keys([3]string{"1234567890", "@#£_&-+()/", `*"':;!?`}, false, "more_symbols", "letters")
	k := mustRead(t, r, s.picture()).Keyboard
	if expectKeys(t, k, boxes); k.Page != action.SymbolsPage {
		t.Errorf("the page is %q", k.Page)
	}

	s = newScreen(portrait, themes[0])
	boxes = s.keys(qwerty, false, action.ShiftKey, "symbols")
	s.Box(image.Rectangle{boxes["s"].Min, portrait}, s.paper)
	visible := map[string]image.Rectangle{}
	for _, label := range strings.Split(qwerty[0]+"a", "") {
		visible[label] = boxes[label]
	}
	expectKeys(t, mustRead(t, r, s.picture()).Keyboard, visible)
}

func TestOnlyDigitsInOrderAreANumberPad(t *testing.T) {
	r := newReader(t, Options{})
	for order, isPad := range map[string]bool{"123456789 0": true, "789456123 0": false} {
		s, boxes := newScreen(portrait, themes[1]), map[string]image.Rectangle{}
		cell := func(i int) image.Rectangle { return image.Rect(0, 0, 360, 160).Add(image.Pt(i%3*360, 1600+i/3*160)) }
		for i, digit := range strings.Split(order, "") {
			s.centred(digit, cell(i), 70)
			boxes[digit] = cell(i)
		}
		delete(boxes, " ")
		boxes[action.DeleteKey] = cell(11)
		s.backspace(middle(cell(11)))
		k := mustRead(t, r, s.picture()).Keyboard
		if isPad {
			expectKeys(t, k, boxes)
		}
		if (k.Page == action.NumberPad) != isPad {
			t.Errorf("%s: got %+v", order, k)
		}
	}
}

func TestAFieldWithNoBorderIsFoundByItsCaret(t *testing.T) {
	s := newScreen(portrait, themes[0])
	s.keys(qwerty, false, action.ShiftKey, "symbols")
	s.Text("Invoice", xy(60, 200), canvas.Style{SizePx: 84, Bold: true, Ink: s.ink})
	s.text("hello", 100, 470)
	s.caret(200, 470)
	expect(t, mustRead(t, newReader(t, Options{}), s.picture()), `TextView "Invoice"`, `EditText "hello" clickable editable focused`)
}
