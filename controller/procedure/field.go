package procedure

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/robothand/robothand/action"
)

const (
	// A field with an outline is taller than bareMM, and one of several lines than tallMM.
	bareMM, tallMM = 6, 16
	// lineGapMM is the most that lies between two lines of a paragraph.
	lineGapMM = 2.5
)

func boxOf(e action.Element) image.Rectangle {
	return image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3])
}

// keyboardTop is where the keys begin, and the strip of suggestions above them.
func keyboardTop(k action.Keyboard) (keys, strip int) {
	top, bottom, rows := math.MaxInt, 0, 3
	for _, at := range k.Keys {
		top, bottom = min(top, at[1]), max(bottom, at[1])
	}
	if _, digits := k.Keys["1"]; digits && k.Page == action.LettersPage {
		rows++
	}
	step := (bottom - top) / rows
	return top - step/2, top - 23*step/20
}

// suggests reports whether the keyboard offers words, as one does that corrects them.
func suggests(sight Sight) bool {
	keys, strip := keyboardTop(sight.Keyboard)
	return slices.ContainsFunc(sight.Elements, func(e action.Element) bool {
		return textOf(e) != "" && !e.Is(action.Editable) && e.Center[1] > strip && e.Center[1] < keys
	})
}

// shown is what typing has put on the screen.
type shown struct {
	// held is what the field said before: its old text, or a hint.
	text, held string
	// dots counts the characters that a password has gained, when masked.
	dots   int
	masked bool
	// oneLine says that it is in a field that scrolls sideways.
	oneLine bool
}

// whatIsNew finds the typed text: in the field that has the focus or has changed, or else in any new line.
func whatIsNew(before, now Sight, pxPerMM float64) shown {
	_, strip := keyboardTop(now.Keyboard)
	var (
		// lines are new plain text, and inOrder those and the fields' as they are read.
		lines, inOrder []string
		fields         []action.Element
	)
	for _, e := range now.Elements {
		old := slices.ContainsFunc(before.Elements, func(was action.Element) bool {
			return textOf(was) == textOf(e) && was.PasswordLength == e.PasswordLength && boxOf(was).Overlaps(boxOf(e))
		})
		if e.Text != nil && e.Center[1] < strip && (e.Is(action.Focused) || !old && 20*e.Center[1] >= now.Screen.Height) {
			inOrder = append(inOrder, *e.Text)
		}
		switch {
		case e.Is(action.Focused):
			fields = slices.Insert(fields, 0, e)
		case old || 20*e.Center[1] < now.Screen.Height:
		case e.Is(action.Editable):
			fields = append(fields, e)
		case e.Text != nil && e.Center[1] < strip:
			lines = append(lines, *e.Text)
		}
	}
	if len(fields) == 0 || !fields[0].Is(action.Password) && textOf(fields[0]) == "" {
		return shown{text: strings.Join(lines, " "), oneLine: len(lines) < 2}
	}
	was, _ := sameField(before, fields[0])
	field, count := whole(now, fields[0], pxPerMM)
	if isBare(field, pxPerMM) && len(lines) >= count {
		// A line break, or a line that was misread, has cut the paragraph short.
		return shown{text: strings.Join(inOrder, " "), masked: field.Is(action.Password), dots: field.PasswordLength - was.PasswordLength}
	}
	return shown{
		text: textOf(field), held: textOf(was), masked: field.Is(action.Password), dots: field.PasswordLength - was.PasswordLength,
		oneLine: count == 1 && float64(boxOf(field).Dy()) < tallMM*pxPerMM,
	}
}

func sameField(sight Sight, field action.Element) (action.Element, bool) {
	return first(sight, func(e action.Element) bool {
		return e.Is(action.Editable) && image.Pt(e.Center[0], e.Center[1]).In(boxOf(field))
	})
}

func first(sight Sight, test func(action.Element) bool) (action.Element, bool) {
	if i := slices.IndexFunc(sight.Elements, test); i >= 0 {
		return sight.Elements[i], true
	}
	return action.Element{}, false
}

// whole joins to a field that has no outline the lines of its paragraph. Its bounds become those of the last.
func whole(sight Sight, field action.Element, pxPerMM float64) (_ action.Element, lines int) {
	if !isBare(field, pxPerMM) || field.Is(action.Password) {
		return field, 1
	}
	follows := func(above, below action.Element) bool {
		a, b := boxOf(above), boxOf(below)
		gap := b.Min.Y - a.Max.Y
		return (above.Type == action.TypeTextView || below.Type == action.TypeTextView) && textOf(above) != "" && textOf(below) != "" &&
			b.Min.Y > above.Center[1] && float64(gap) < lineGapMM*pxPerMM && math.Abs(float64(a.Min.X-b.Min.X)) < lineGapMM*pxPerMM
	}
	// Only a line that is nearly full runs on to the next, which keeps a caption out.
	runsOn := func(above, below action.Element) bool {
		return follows(above, below) && 2*boxOf(above).Dx() > sight.Screen.Width
	}
	texts, top, bottom := []string{textOf(field)}, field, field
	for _, e := range slices.Backward(sight.Elements) {
		if runsOn(e, top) {
			texts, top = slices.Insert(texts, 0, textOf(e)), e
		}
	}
	for _, e := range sight.Elements {
		if runsOn(bottom, e) {
			texts, bottom = append(texts, textOf(e)), e
		}
	}
	field.Text, field.Bounds = new(strings.Join(texts, " ")), bottom.Bounds
	return field, len(texts)
}

// isBare holds for a field that is known only by its caret, and so is no larger than its text.
func isBare(field action.Element, pxPerMM float64) bool {
	return float64(boxOf(field).Dy()) < bareMM*pxPerMM
}
