package read

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

var payButton = image.Rect(560, 1500, 1020, 1640)

func checkout(look theme, total string, saved bool) screen {
	s := newScreen(portrait, look)
	s.strokes(60, 200, []int{22, -22, 0, 0, 22, 22}, []int{0, 0, 46, 0})
	s.text("Checkout", 190, 200)
	for dy := -17; dy <= 17; dy += 17 {
		s.Disc(xy(1000, 200+dy), 5.5, s.ink)
	}
	s.field("kim@example.com", image.Rect(60, 400, 1020, 540))
	s.field("", image.Rect(60, 600, 1020, 740))
	s.text("Save this card", 60, 900)
	s.toggle(940, 900, saved)
	s.text(total, 60, 1200)
	s.button("Cancel", image.Rect(60, 1500, 520, 1640))
	s.button("Pay", payButton)
	return s
}

func checkoutElements(total, state string) []string {
	return []string{
		`ImageButton desc="back" clickable`, `TextView "Checkout"`, `ImageButton desc="more" clickable`,
		`EditText "kim@example.com" clickable editable`, `EditText "" clickable editable`,
		`TextView "Save this card"`, `Switch clickable checkable` + state, `TextView "` + total + `"`,
		`Button "Cancel" clickable`, `Button "Pay" clickable`,
	}
}

func TestEveryKindOfElementIsReadInBothThemes(t *testing.T) {
	r := newReader(t, Options{})
	for _, look := range themes {
		ui := mustRead(t, r, filmed(checkout(look, "Total $48.25", true).picture(), 0.9, 1))
		expect(t, ui, checkoutElements("Total $48.25", " checked")...)
		pay := ui.Elements[len(ui.Elements)-1]
		if off := point(pay.Center).Sub(middle(payButton)); max(abs(off.X), abs(off.Y)) > 5 || pay.Ref != len(ui.Elements) || pay.ID != nil {
			t.Errorf("Pay is %+v", pay)
		}
		if ui.Keyboard.Visible || ui.Keyboard.FocusedEditable || ui.Truncated || ui.App.Package != nil {
			t.Errorf("invented %+v", ui)
		}
	}
}

func TestNoiseKeepsTheSnapshotAndAnyChangeIsRead(t *testing.T) {
	r := newReader(t, Options{})
	still := checkout(themes[0], "Total $48.25", true).picture()
	first := mustRead(t, r, filmed(still, 0.9, 1))
	*first.Elements[1].Text = "spoilt by the caller"
	again := mustRead(t, r, filmed(still, 0.97, 2))
	expect(t, again, checkoutElements("Total $48.25", " checked")...)
	changed := mustRead(t, r, filmed(checkout(themes[0], "Total $43.25", false).picture(), 0.9, 3))
	expect(t, changed, checkoutElements("Total $43.25", "")...)
	if again.SnapshotID != first.SnapshotID || changed.SnapshotID == first.SnapshotID {
		t.Errorf("the snapshots are %s, %s and %s", first.SnapshotID, again.SnapshotID, changed.SnapshotID)
	}
}

func TestLabelsAreReadOnWallpaper(t *testing.T) {
	s, random := newScreen(portrait, themes[1]), rand.New(rand.NewPCG(1, 1))
	for range 400 {
		shade := color.RGBA{uint8(40 + random.IntN(80)), uint8(50 + random.IntN(50)), uint8(random.IntN(200)), 255}
		s.Disc(xy(random.IntN(portrait.X), random.IntN(portrait.Y)), float64(40+random.IntN(120)), shade)
	}
	var want []string
	for i, name := range []string{"Phone", "Camera", "Weather", "Calendar", "Music", "Wallet"} {
		s.centred(name, image.Rect(0, 0, 360, 60).Add(image.Pt(i%3*360, 600+i/3*400)), 36)
		want = append(want, `TextView "`+name+`"`)
	}
	expect(t, mustRead(t, newReader(t, Options{}), s.picture()), want...)
}

func TestACaretMarksTheFocusAndIsNotText(t *testing.T) {
	r := newReader(t, Options{})
	for text, caretX := range map[string]int{"": 100, "a": 127, "hello": 197} {
		s := newScreen(portrait, themes[0])
		s.field(text, image.Rect(60, 400, 1020, 540))
		s.caret(caretX, 470)
		s.field("little", image.Rect(60, 600, 1020, 740))
		ui := mustRead(t, r, s.picture())
		expect(t, ui, `EditText "`+text+`" clickable editable focused`, `EditText "little" clickable editable`)
		if !ui.Keyboard.FocusedEditable {
			t.Errorf("%q: no field has the focus", text)
		}
	}
}

func TestPasswordDotsAreCounted(t *testing.T) {
	s := newScreen(portrait, themes[1])
	counts := []int{1, 2, 3, 8, 25, 6}
	for i, count := range counts {
		y := 300 + 200*i
		s.field("", image.Rect(60, y-70, 1020, y+70))
		for n := range count {
			if i == len(counts)-1 && n == count-1 {
				s.text("k", 100+24*n, y)
			} else {
				s.Disc(xy(110+24*n, y), 8, s.ink)
			}
		}
	}
	var got []int
	for _, e := range mustRead(t, newReader(t, Options{}), filmed(s.picture(), 1, 1)).Elements {
		if got = append(got, e.PasswordLength); e.Text != nil || !e.Is(action.Password) {
			t.Errorf("got %+v", e)
		}
	}
	if !slices.Equal(got, counts) {
		t.Errorf("counted %v, want %v", got, counts)
	}
}

func TestBadPicturesAreRefusedWithAdvice(t *testing.T) {
	encode := func(width, height int) []byte {
		var b bytes.Buffer
		if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		return b.Bytes()
	}
	huge := encode(64, 64)
	binary.BigEndian.PutUint64(huge[16:], 60_000<<32|60_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for advice, data := range map[string][]byte{
		"empty": nil, "not a PNG or JPEG": []byte("hello"), "damaged": encode(64, 64)[:50],
		"too small": encode(1, 1), "crop it": encode(40, 4000), "scale it down": huge,
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("want %q, got %v", advice, err)
		}
	}
	r := newReader(t, Options{})
	for _, p := range []Picture{{}, {Width: -64, Height: -64}, {Width: 64, Height: 64, BGR: make([]byte, 64)}, {Width: 1 << 30, Height: 1 << 30}} {
		if _, err := r.Read(p); err == nil {
			t.Errorf("%d × %d was read", p.Width, p.Height)
		}
	}
	r.Close()
	if _, err := r.Read(newScreen(portrait, themes[0]).picture()); err == nil {
		t.Error("a closed reader read")
	}
}

func TestAMissingLanguageIsNamed(t *testing.T) {
	if _, err := New(Options{Languages: []string{"eng", "elvish"}}); err == nil || !strings.Contains(err.Error(), `"elvish" is not installed`) {
		t.Errorf("got %v", err)
	}
	expect(t, mustRead(t, newReader(t, Options{Languages: []string{"eng"}}), checkout(themes[0], "Total", false).picture()), checkoutElements("Total", "")...)
}

func TestWhateverIsDrawnElementsLieInThePicture(t *testing.T) {
	r := newReader(t, Options{})
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(200, 300).Draw(t, "width"), rapid.IntRange(200, 300).Draw(t, "height"))
		s, place := newScreen(size, themes[0]), rapid.IntRange(-20, 300)
		for range rapid.IntRange(0, 12).Draw(t, "shapes") {
			box := image.Rect(0, 0, rapid.IntRange(1, 200).Draw(t, "w"), rapid.IntRange(1, 50).Draw(t, "h")).Add(image.Pt(place.Draw(t, "x"), place.Draw(t, "y")))
			s.Box(box, color.Gray{rapid.Uint8().Draw(t, "level")})
			s.centred(rapid.StringMatching(`[a-z•|]{0,4}`).Draw(t, "text"), box, 14)
		}
		ui, err := r.Read(s.picture())
		if err != nil {
			t.Fatal(err)
		}
		for i, e := range ui.Elements {
			box := image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3])
			if e.Ref != i+1 || !box.In(s.Bounds()) || !point(e.Center).In(box) || e.State == nil {
				t.Fatalf("got %+v", e)
			}
		}
	})
}

func TestReadingOrderIsByRowThenColumn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var grid []item
		for i := range rapid.IntRange(0, 20).Draw(t, "items") {
			box := image.Rect(0, -10, 100, 10).Inset(-rapid.IntRange(0, 25).Draw(t, "size"))
			grid = append(grid, item{action.Element{Ref: i}, box.Add(image.Pt(i%3*200, i/3*100+rapid.IntRange(-4, 4).Draw(t, "dy")))})
		}
		for i, it := range inReadingOrder(rapid.Permutation(grid).Draw(t, "order")) {
			if it.Ref != i {
				t.Fatalf("item %d is in place %d", it.Ref, i)
			}
		}
	})
}
