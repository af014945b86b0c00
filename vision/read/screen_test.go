package read

import (
	"flag"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var portrait, landscape = image.Pt(1080, 2400), image.Pt(2400, 1080)

type theme struct{ paper, ink, raised color.Gray }

var themes = []theme{
	{paper: color.Gray{250}, ink: color.Gray{30}, raised: color.Gray{220}},
	{paper: color.Gray{20}, ink: color.Gray{230}, raised: color.Gray{60}},
}

// screen draws test pictures.
type screen struct {
	canvas.Canvas
	theme
}

func newScreen(size image.Point, look theme) screen {
	s := screen{canvas.Canvas{RGBA: image.NewRGBA(image.Rectangle{Max: size})}, look}
	draw.Draw(s.RGBA, s.Bounds(), image.NewUniform(look.paper), image.Point{}, draw.Src)
	return s
}

func xy(x, y int) space.XY { return space.XY{X: float64(x), Y: float64(y)} }

func (s screen) text(label string, x, y int) {
	s.Text(label, xy(x, y), canvas.Style{SizePx: 44, Ink: s.ink})
}

func (s screen) picture() Picture { return FromImage(s.RGBA) }

func newReader(t testing.TB, options Options) *Reader {
	t.Helper()
	r, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func (s screen) centred(label string, box image.Rectangle, sizePx float64) {
	s.Text(label, canvas.Middle(box), canvas.Style{SizePx: sizePx, Ink: s.ink, Align: canvas.Centre})
}

func (s screen) button(label string, box image.Rectangle) {
	s.RoundBox(box, 30, s.raised)
	s.centred(label, box, 44)
}

func (s screen) field(text string, box image.Rectangle) {
	s.RoundBox(box, 16, color.Gray{128})
	s.RoundBox(box.Inset(3), 14, s.paper)
	s.text(text, box.Min.X+40, middle(box).Y)
}

func (s screen) caret(x, y int) { s.Box(image.Rect(x, y-30, x+5, y+30), s.ink) }

func (s screen) toggle(x, y int, on bool) {
	s.RoundBox(image.Rect(x-70, y-42, x+70, y+42), 42, color.Gray{128})
	s.Disc(xy(x+map[bool]int{true: 28, false: -28}[on], y), 32, s.paper)
}

// strokes draws lines of x, y, x, y and so on, from a point.
func (s screen) strokes(x, y int, lines ...[]int) {
	for _, line := range lines {
		var points []space.XY
		for i := 0; i < len(line); i += 2 {
			points = append(points, xy(x+line[i], y+line[i+1]))
		}
		s.Line(6, s.ink, points...)
	}
}

// filmed is a picture as a camera might give it: with its own exposure and noise.
func filmed(p Picture, gain float64, seed uint64) Picture {
	random := rand.New(rand.NewPCG(seed, 0))
	seen := Picture{Width: p.Width, Height: p.Height, BGR: make([]byte, len(p.BGR))}
	for i := 0; i < len(p.BGR); i += 3 {
		noise := random.IntN(13) - 6
		for c := i; c < i+3; c++ {
			seen.BGR[c] = byte(min(max(int(gain*float64(p.BGR[c]))+noise, 0), 255))
		}
	}
	return seen
}

func mustRead(t testing.TB, r *Reader, p Picture) action.UI {
	t.Helper()
	ui, err := r.Read(p)
	if err != nil {
		t.Fatal(err)
	}
	return ui
}

// expect compares the compact form of the elements, without their refs and centres.
func expect(t *testing.T, ui action.UI, want ...string) {
	t.Helper()
	var got []string
	for _, m := range regexp.MustCompile(`(?m)^\[\d+\] (.*) \(`).FindAllStringSubmatch(ui.Text, -1) {
		got = append(got, m[1])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func point(xy [2]int) image.Point { return image.Pt(xy[0], xy[1]) }
