package calibration

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	histogramBins = 10
	// missShare is how long a miss at the bound is drawn, as a share of the screen's shorter side.
	missShare = 0.2
)

var (
	//go:embed report.html
	pagesText string
	pages     = template.Must(template.New("").Parse(pagesText))
)

// Figure is a JPEG with marks on it, in the picture's own pixels.
type Figure struct {
	JPEG    []byte
	Size    image.Point
	Outline []space.XY
	Marks   []Mark
}

// Mark is a labelled cross.
type Mark struct {
	At    space.XY
	Label string
}

// Source is the picture as a data URL.
func (f Figure) Source() template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(f.JPEG))
}

// Scale makes the marks as large on any picture.
func (f Figure) Scale() float64 { return float64(max(f.Size.X, f.Size.Y)) / 1000 }

// Page is an HTML page of the figure, which reloads itself so that it follows a file as that is rewritten.
func (f Figure) Page() ([]byte, error) { return render("preview", f) }

func render(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	err := pages.ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

type (
	// arrow is one tap on the error map.
	arrow struct {
		From, To space.ScreenPx
		MM       float64
		Fresh    bool
	}
	// bar is one bin of the histogram, with its two counts and their heights out of 100.
	bar struct {
		X, Fitted, Fresh    int
		FittedTop, FreshTop int
		FromMM              float64
	}
)

// Report is an HTML page about the run, passed or not, that needs no other file.
func (r *Result) Report() ([]byte, error) {
	m := &r.model
	view := struct {
		*Result
		Fit       *model.Model
		Verifying bool
		When      string
		BoundMM   float64
		Magnified string
		Arrows    []arrow
		Bars      []bar
		Camera    *Figure
	}{Result: r, Fit: m, Verifying: r.verifying, When: time.Now().Format("2 January 2006, 15:04 MST"), BoundMM: r.boundMM}

	if r.mapsTaps() {
		times := missShare * float64(min(m.Screen.Width, m.Screen.Height)) / m.PxPerMM() / r.boundMM
		view.Magnified, view.Arrows = fmt.Sprintf("%.0f", times), r.arrows(times)
		view.Bars = histogram(view.Arrows, r.boundMM)
	}
	if jpeg := r.picture.JPEG(); jpeg != nil {
		view.Camera = &Figure{JPEG: jpeg, Size: r.picture.Size}
		if m.ScreenToIdeal != (model.Homography{}) {
			r.markUp(view.Camera)
		}
	}
	return render("report", view)
}

func (r *Result) arrows(magnified float64) (arrows []arrow) {
	m := &r.model
	origin := m.ScreenToArm(space.ScreenPx{})
	right, down := m.ScreenToArm(space.ScreenPx{X: 1}), m.ScreenToArm(space.ScreenPx{Y: 1})
	for i, touch := range slices.Concat(r.fitted, r.heldOut) {
		miss := m.Miss(touch)
		// The tap landed short of its aim by the miss, which is turned into the screen's axes.
		px := func(axis space.ArmMM) float64 {
			return -magnified * (miss.X*(axis.X-origin.X) + miss.Y*(axis.Y-origin.Y)) / math.Pow(space.Distance(axis, origin), 2)
		}
		arrows = append(arrows, arrow{
			From: touch.Screen, To: space.ScreenPx{X: touch.Screen.X + px(right), Y: touch.Screen.Y + px(down)},
			MM: space.Distance(miss, space.ArmMM{}), Fresh: i >= len(r.fitted),
		})
	}
	return arrows
}

// histogram has a last bar for all that is beyond the bound.
func histogram(arrows []arrow, boundMM float64) []bar {
	bars, tallest := make([]bar, histogramBins+1), 1
	for _, a := range arrows {
		b := &bars[histogramBins]
		if a.MM < boundMM {
			b = &bars[int(a.MM/boundMM*histogramBins)]
		}
		if a.Fresh {
			b.Fresh++
		} else {
			b.Fitted++
		}
		tallest = max(tallest, b.Fresh+b.Fitted)
	}
	for i := range bars {
		b := &bars[i]
		b.X, b.FromMM = 30*i, boundMM*float64(i)/histogramBins
		b.FreshTop, b.FittedTop = 100*b.Fresh/tallest, 100*(b.Fresh+b.Fitted)/tallest
	}
	return bars
}

func (r *Result) markUp(f *Figure) {
	for _, p := range edge(r.model.Screen) {
		f.Outline = append(f.Outline, space.XY(r.model.ScreenToCamera(p)))
	}
	f.Marks = []Mark{{At: f.Outline[0], Label: "top left"}}
}
