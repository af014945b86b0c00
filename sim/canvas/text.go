package canvas

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/robothand/robothand/space"
)

var (
	regular = must(opentype.Parse(goregular.TTF))
	medium  = must(opentype.Parse(gomedium.TTF))
)

// must is for the compiled-in fonts, which cannot fail to load.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Align is the share of a line's width that lies left of its anchor.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// Style is how text is set.
type Style struct {
	SizePx float64
	Bold   bool
	Ink    color.Color
	Align  Align
}

// face is made anew for each use, because faces cannot be shared between goroutines.
func (s Style) face() font.Face {
	typeface := regular
	if s.Bold {
		typeface = medium
	}
	return must(opentype.NewFace(typeface, &opentype.FaceOptions{Size: s.SizePx, DPI: 72}))
}

// Text sets one line, with the middle of its capitals level with the anchor.
func (c Canvas) Text(line string, anchor space.XY, s Style) {
	const halfCapital = 0.36
	pen := font.Drawer{Dst: c.RGBA, Src: image.NewUniform(s.Ink), Face: s.face()}
	pen.Dot.X = fixed.Int26_6(anchor.X*64 - float64(s.Align)*float64(pen.MeasureString(line)))
	pen.Dot.Y = fixed.I(int(anchor.Y + halfCapital*s.SizePx))
	pen.DrawString(line)
}

// Paragraph sets text from the anchor down, broken at spaces to fit the width.
func (c Canvas) Paragraph(text string, anchor space.XY, widthPx int, s Style) {
	face, line := s.face(), ""
	for _, word := range strings.Fields(text) {
		longer := strings.TrimSpace(line + " " + word)
		if line != "" && font.MeasureString(face, longer).Ceil() > widthPx {
			c.Text(line, anchor, s)
			anchor.Y += 1.4 * s.SizePx
			longer = word
		}
		line = longer
	}
	c.Text(line, anchor, s)
}

// Width is that of one line, in pixels.
func (s Style) Width(line string) int { return font.MeasureString(s.face(), line).Round() }

// Advances gives the distance from a line's start to each gap between its characters, and to its end.
func (s Style) Advances(line []rune) []int {
	face, advances, pen := s.face(), []int{0}, fixed.I(0)
	for _, r := range line {
		advance, _ := face.GlyphAdvance(r)
		pen += advance
		advances = append(advances, pen.Round())
	}
	return advances
}
