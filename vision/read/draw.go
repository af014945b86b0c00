package read

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"github.com/robothand/robothand/action"
)

var (
	keyColour = color.RGBA{220, 0, 60, 255}
	colours   = map[string]color.RGBA{
		action.TypeTextView:    {0, 150, 60, 255},
		action.TypeButton:      {230, 100, 0, 255},
		action.TypeEditText:    {0, 90, 240, 255},
		action.TypeSwitch:      {190, 0, 190, 255},
		action.TypeImageButton: keyColour,
		action.TypeImageView:   {128, 128, 128, 255},
	}
)

// Draw copies a picture that was read, with each element boxed and numbered, and each key marked.
func Draw(picture Picture, ui action.UI) *image.RGBA {
	sheet := image.NewRGBA(image.Rect(0, 0, picture.Width, picture.Height))
	for i := range min(len(picture.BGR), 3*area(sheet.Rect)) / 3 {
		copy(sheet.Pix[4*i:], []byte{picture.BGR[3*i+2], picture.BGR[3*i+1], picture.BGR[3*i], 255})
	}
	fill := func(box image.Rectangle, c color.Color) {
		draw.Draw(sheet, box, image.NewUniform(c), image.Point{}, draw.Src)
	}
	tag := func(text string, at image.Point, c color.Color) {
		pen := font.Drawer{Dst: sheet, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(at.X, at.Y-3)}
		fill(image.Rect(at.X, at.Y-16, at.X+pen.MeasureString(text).Ceil(), at.Y), c)
		pen.DrawString(text)
	}
	stroke := min(picture.Width, picture.Height)/360 + 1
	for _, e := range ui.Elements {
		in := image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3])
		out, c := in.Inset(-stroke), colours[e.Type]
		fill(image.Rect(out.Min.X, out.Min.Y, out.Max.X, in.Min.Y), c)
		fill(image.Rect(out.Min.X, in.Max.Y, out.Max.X, out.Max.Y), c)
		fill(image.Rect(out.Min.X, out.Min.Y, in.Min.X, out.Max.Y), c)
		fill(image.Rect(in.Max.X, out.Min.Y, out.Max.X, out.Max.Y), c)
		tag(strconv.Itoa(e.Ref), out.Min, c)
	}
	for label, key := range ui.Keyboard.Keys {
		at := image.Pt(key[0], key[1])
		fill(image.Rectangle{at, at}.Inset(-2*stroke), keyColour)
		tag(label, at.Add(image.Pt(3*stroke, 16+3*stroke)), keyColour)
	}
	return sheet
}
