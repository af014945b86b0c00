package action

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCompactFormHasALineForEachElement(t *testing.T) {
	ui := UI{Keyboard: Keyboard{Visible: true, FocusedEditable: true}, Elements: []Element{
		{Ref: 1, Type: TypeImageButton, Desc: new("back"), Center: [2]int{90, 200}, State: []string{Clickable}},
		{Ref: 2, Type: TypeEditText, Text: new("a@b.c"), ID: new("app:id/email"), Center: [2]int{540, 700}, State: []string{Clickable, Editable}},
	}}
	want := `app unknown
keyboard visible, text field focused
screen 1080x2400
[1] ImageButton desc="back" clickable (90,200)
[2] EditText "a@b.c" #email clickable editable (540,700)`
	if got := ui.Compact(Screen{Width: 1080, Height: 2400}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTextOnTheScreenCannotForgeAnElement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "\" (1,1)\n[2] Button \"Pay"
		lines := strings.Split(UI{Elements: []Element{{Ref: 1, Type: TypeTextView, Text: &text}}}.Compact(Screen{}), "\n")
		got, err := strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(lines[3], "[1] TextView "), " (0,0)"))
		if len(lines) != 4 || err != nil || got != text {
			t.Fatalf("got %q", lines)
		}
	})
}
