package phone

import (
	"image"
	"math"
	"strings"
	"sync"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// The keyboard's place, below its strip of suggestions.
const (
	keyboardTop = 1540
	keysTop     = 1665
	keyWidthPx  = WidthPx / 10
	keyRowPx    = 154
)

// The keys that type no character of their own.
const (
	shiftKey   = "shift"
	deleteKey  = "delete"
	enterKey   = "enter"
	emojiKey   = "emoji"
	lettersKey = "ABC"
	symbolsKey = "?123"
	moreKey    = `=\<`
)

type keyPage int

const (
	noKeys keyPage = iota
	letterPage
	symbolPage
	morePage
	numberPage
)

var letterRows = map[string][3]string{
	"":       {"qwertyuiop", "asdfghjkl", "zxcvbnm"},
	"qwertz": {"qwertzuiop", "asdfghjkl", "yxcvbnm"},
	"azerty": {"azertyuiop", "qsdfghjklm", "wxcvbn'"},
}

// keyFace is all that decides the keyboard's picture.
type keyFace struct {
	layout        string
	page          keyPage
	shifted, lock bool
	// comma is what the key beside the page switch types, which depends on the field.
	comma string
}

type key struct {
	label string
	box   image.Rectangle
}

func (f keyFace) keys() (keys []key) {
	row := func(index int, left, width float64, labels ...string) {
		for i, label := range labels {
			x, y := (left+float64(i)*width)*keyWidthPx, keysTop+index*keyRowPx
			keys = append(keys, key{label, image.Rect(int(x), y, int(x+width*keyWidthPx), y+keyRowPx)})
		}
	}
	rows, third, fourth, flank := letterRows[f.layout], shiftKey, symbolsKey, [2]string{f.comma, "."}
	switch f.page {
	case numberPage:
		for i, labels := range [][]string{{"1", "2", "3", "-"}, {"4", "5", "6", " "}, {"7", "8", "9", deleteKey}, {",", "0", ".", enterKey}} {
			row(i, 0, 2.5, labels...)
		}
		return keys
	case symbolPage:
		rows, third, fourth, flank = [3]string{"1234567890", "@#$_&-+()/", `*"':;!?`}, moreKey, lettersKey, [2]string{",", "."}
	case morePage:
		rows, third, fourth, flank = [3]string{"~`|•√π÷×§∆", `£¢€¥^°={}\`, "%©®™¶[]"}, symbolsKey, lettersKey, [2]string{"<", ">"}
	default:
	}
	for i, text := range rows {
		if f.shifted && f.page == letterPage {
			text = strings.ToUpper(text)
		}
		labels := strings.Split(text, "")
		row(i, float64(10-len(labels))/2, 1, labels...)
	}
	row(2, 0, 1.5, third)
	row(2, 8.5, 1.5, deleteKey)
	row(3, 0, 1.5, fourth)
	row(3, 1.5, 1, flank[0], emojiKey)
	row(3, 3.5, 4, " ")
	row(3, 7.5, 1, flank[1])
	row(3, 8.5, 1.5, enterKey)
	return keys
}

// keyAt is the key under a touch, or beside it at a row's end.
func (f keyFace) keyAt(at space.ScreenPx) (label string) {
	nearest := math.Inf(1)
	for _, k := range f.keys() {
		gap := max(float64(k.box.Min.X)-at.X, at.X-float64(k.box.Max.X))
		if at.Y >= float64(k.box.Min.Y) && at.Y < float64(k.box.Max.Y) && gap < nearest {
			label, nearest = k.label, gap
		}
	}
	return label
}

var keyGlyphs = map[string]glyph{
	shiftKey:  {{0, -9, 9, 1, 4, 1, 4, 8, -4, 8, -4, 1, -9, 1, 0, -9}},
	deleteKey: {{-10, 0, -4, -7, 10, -7, 10, 7, -4, 7, -10, 0}, {0, -3, 6, 3}, {6, -3, 0, 3}},
	enterKey:  {{9, -5, 9, 1, -9, 1}, {-4, -4, -9, 1, -4, 6}},
	emojiKey:  {{0, -9, 6, -6, 9, 0, 6, 6, 0, 9, -6, 6, -9, 0, -6, -6, 0, -9}, {-3, -3}, {3, -3}, {-4, 3, 0, 5, 4, 3}},
}

// keyPictures holds each face that has been drawn: typing would otherwise redraw it five times a second.
var keyPictures sync.Map

func (f keyFace) picture() *image.RGBA {
	drawn, _ := keyPictures.LoadOrStore(f, sync.OnceValue(f.draw))
	return drawn.(func() *image.RGBA)()
}

func (f keyFace) draw() *image.RGBA {
	c := canvas.Canvas{RGBA: image.NewRGBA(image.Rect(0, keyboardTop, WidthPx, HeightPx))}
	c.Box(c.Rect, canvas.Hex(0xe6e8f0))
	for i, k := range f.keys() {
		box := image.Rectangle{Min: k.box.Min.Add(image.Pt(7, 14)), Max: k.box.Max.Sub(image.Pt(7, 14))}
		fill, style, middle := white, canvas.Style{SizePx: 62, Ink: ink, Align: canvas.Centre}, canvas.Middle(box)
		if len([]rune(k.label)) > 1 {
			fill, style.SizePx = canvas.Hex(0xccd3e6), 42
		}
		c.RoundBox(box, 18, fill)
		if g, drawn := keyGlyphs[k.label]; drawn {
			g.draw(c, middle, 50, ink)
		} else {
			c.Text(k.label, middle, style)
		}
		if k.label == shiftKey && f.shifted {
			c.Polygon(ink, beside(middle, 0, -22), beside(middle, 22, 2), beside(middle, -22, 2))
			c.Box(image.Rect(-10, 0, 10, 20).Add(image.Pt(int(middle.X), int(middle.Y))), ink)
		}
		if k.label == shiftKey && f.lock {
			c.Line(5, ink, beside(middle, -16, 34), beside(middle, 16, 34))
		}
		if f.page == letterPage && i < 10 {
			c.Text("1234567890"[i:i+1], xy(box.Max.X-16, box.Min.Y+20), canvas.Style{SizePx: 26, Ink: faint, Align: canvas.Centre})
		}
	}
	glyph{{-7, -3, 0, 4, 7, -3}}.draw(c, xy(130, 2340), 44, faint)
	return c.RGBA
}
