package phone

import (
	"image"
	"math"
	"strings"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

type fieldKind int

const (
	emailField fieldKind = iota
	passwordField
	addressField
	numberField
	messageField
	noteField
)

// prose fields have automatic capitals, suggestions and autocorrect.
func (k fieldKind) prose() bool { return k == messageField || k == noteField }

const (
	fieldPadPx = 44
	textLinePx = 68
)

// field is a text input. A note wraps, and the others scroll sideways.
type field struct {
	name, label, screen string
	kind                fieldKind
	box                 image.Rectangle
}

func (f field) area() image.Rectangle {
	top := f.box.Min.Y + (f.box.Dy()-textLinePx)/2
	bottom := top + textLinePx
	if f.kind == noteField {
		top, bottom = f.box.Min.Y+fieldPadPx, f.box.Max.Y-fieldPadPx
	}
	return image.Rect(f.box.Min.X+fieldPadPx, top, f.box.Max.X-fieldPadPx, bottom)
}

// textLine is a run of a field's characters, from index first on, and where it is set.
type textLine struct {
	first int
	runes []rune
	at    image.Point
}

// layOut sets the text so that the caret is in view. peek shows the last character of a password.
func (f field) layOut(in input, peek bool) (lines []textLine, caret image.Point) {
	shown, index, area := []rune(in.text()), len([]rune(in.before)), f.area()
	for i := range shown {
		if f.kind == passwordField && (!peek || i != index-1) {
			shown[i] = '•'
		}
	}
	lines = []textLine{{runes: shown}}
	if f.kind == noteField {
		lines = wrap(shown, area.Dx())
	}
	for i, line := range lines {
		if line.first <= index {
			caret = image.Pt(body.Width(string(shown[line.first:index])), i*textLinePx)
		}
	}
	origin := area.Min.Sub(image.Pt(max(0, caret.X-area.Dx()), max(0, caret.Y-(area.Dy()/textLinePx-1)*textLinePx)))
	for i := range lines {
		lines[i].at = origin.Add(image.Pt(0, i*textLinePx))
	}
	return lines, caret.Add(origin)
}

// wrap breaks after spaces, and within a word that is wider than the line.
func wrap(text []rune, widthPx int) (lines []textLine) {
	first, afterSpace, advances := 0, 0, body.Advances(text)
	for i, r := range text {
		end := first
		switch overflows := r != ' ' && advances[i+1]-advances[first] > widthPx; {
		case r == '\n':
			end = i + 1
		case overflows && afterSpace > first:
			end = afterSpace
		case overflows:
			end = i
		case r == ' ':
			afterSpace = i + 1
		}
		if end > first {
			lines, first = append(lines, textLine{first: first, runes: text[first:end]}), end
		}
	}
	return append(lines, textLine{first: first, runes: text[first:]})
}

// moveCaret puts the caret at the gap that is nearest to a tap.
func (f field) moveCaret(in input, at space.ScreenPx) input {
	lines, _ := f.layOut(in, false)
	row := min(max(int(at.Y-float64(lines[0].at.Y))/textLinePx, 0), len(lines)-1)
	line, index, nearest := lines[row], 0, math.Inf(1)
	for i, px := range body.Advances(line.runes) {
		if gap := math.Abs(float64(line.at.X+px) - at.X); gap < nearest && (i < len(line.runes) || row == len(lines)-1) {
			index, nearest = line.first+i, gap
		}
	}
	text := []rune(in.text())
	return input{string(text[:index]), string(text[index:])}
}

// draw outlines the field. Its label lies inside until it has the focus or some text, and then on the outline.
func (f field) draw(c canvas.Canvas, in input, focused, peek bool) {
	edge, thickness, area := faint, 3, f.area()
	if focused {
		edge, thickness = accent, 6
	}
	c.RoundBox(f.box, 18, edge)
	c.RoundBox(f.box.Inset(thickness), 18-thickness, paper)
	if !focused && in.text() == "" {
		c.Text(f.label, xy(area.Min.X, area.Min.Y+textLinePx/2), canvas.Style{SizePx: body.SizePx, Ink: faint})
		return
	}
	small := canvas.Style{SizePx: 34, Ink: edge}
	c.Box(image.Rect(area.Min.X-12, f.box.Min.Y, area.Min.X+small.Width(f.label)+12, f.box.Min.Y+thickness), paper)
	c.Text(f.label, xy(area.Min.X, f.box.Min.Y), small)
	clipped := canvas.Canvas{RGBA: c.SubImage(area).(*image.RGBA)}
	lines, _ := f.layOut(in, peek)
	for _, line := range lines {
		if line.at.Y >= area.Min.Y && line.at.Y+textLinePx <= area.Max.Y {
			clipped.Text(strings.TrimSuffix(string(line.runes), "\n"), xy(line.at.X, line.at.Y+textLinePx/2), body)
		}
	}
}
