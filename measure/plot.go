package measure

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/robothand/robothand/action"
)

const (
	panelSide = 320 // points
	// The worst miss is drawn as this share of the screen's shorter side.
	missShare = 0.12
	// leastScaleMM keeps the axes finite for a rig that never misses.
	leastScaleMM = 0.01
)

var (
	blue = color.RGBA{R: 0x1a, G: 0x5f, B: 0xd0, A: 0xff}
	inks = []color.Color{blue, color.RGBA{R: 0xd9, G: 0x7a, A: 0xff}, color.RGBA{R: 0x1b, G: 0x7f, B: 0x43, A: 0xff}, color.RGBA{R: 0xb3, G: 0x26, B: 0x1e, A: 0xff}}
	// guide draws what the samples are compared with.
	guide = draw.LineStyle{Color: color.Gray{Y: 120}, Width: 0.7, Dashes: []vg.Length{3, 3}}
)

// Plot is an SVG of each tap's miss at its place, of the misses about their aim, and of each gesture's time against its floor.
func (r Report) Plot() ([]byte, error) {
	const margin = 12
	// The map's panel leaves room for its axis, and otherwise has the screen's shape.
	mapWidth := 60 + (panelSide-70)*vg.Length(r.Screen.Width)/vg.Length(r.Screen.Height)
	sheet := vgsvg.New(mapWidth+2*panelSide+2*margin, panelSide)
	rest := draw.New(sheet)
	rest.SetColor(color.White)
	rest.Fill(rest.Path())
	for _, part := range []struct {
		width vg.Length
		fill  func(*panel)
	}{{mapWidth + 2*margin, r.errorMap}, {panelSide, r.misses}, {panelSide, r.times}} {
		p := panel{Plot: plot.New()}
		if part.fill(&p); p.err != nil {
			return nil, p.err
		}
		p.Draw(draw.Crop(rest, margin, part.width-rest.Size().X-margin, margin, -margin))
		rest.Min.X += part.width
	}
	var file bytes.Buffer
	_, err := sheet.WriteTo(&file)
	return file.Bytes(), err
}

// panel is a plot that remembers what could not be added to it.
type panel struct {
	*plot.Plot
	err error
}

func (p *panel) line(style draw.LineStyle, points ...plotter.XY) plot.Thumbnailer {
	line, err := plotter.NewLine(plotter.XYs(points))
	if p.err = errors.Join(p.err, err); err == nil {
		line.LineStyle = style
		p.Add(line)
	}
	return line
}

func (p *panel) dots(series int, points ...plotter.XY) plot.Thumbnailer {
	dots, err := plotter.NewScatter(plotter.XYs(points))
	if p.err = errors.Join(p.err, err); err == nil {
		dots.GlyphStyle = draw.GlyphStyle{Color: inks[series], Radius: 2, Shape: plotutil.Shape(series)}
		p.Add(dots)
	}
	return dots
}

// downwards turns the Y axis to run as the screen's does.
func (p *panel) downwards() { p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}} }

func (r Report) errorMap(p *panel) {
	w, h := float64(r.Screen.Width)/r.PxPerMM, float64(r.Screen.Height)/r.PxPerMM
	times := math.Max(1, math.Round(missShare*min(w, h)/max(r.TapErrorMM.Worst, leastScaleMM)))
	p.Title.Text, p.X.Label.Text = fmt.Sprintf("Misses, magnified %.0f times", times), "On the screen, mm"
	p.downwards()
	p.line(guide, plotter.XY{}, plotter.XY{X: w}, plotter.XY{X: w, Y: h}, plotter.XY{Y: h}, plotter.XY{})
	for _, s := range only(r.Samples, action.Tap) {
		at, miss := plotter.XY{X: s.Aimed.X / r.PxPerMM, Y: s.Aimed.Y / r.PxPerMM}, r.miss(s)
		p.dots(0, at)
		p.line(draw.LineStyle{Color: blue, Width: 1}, at, plotter.XY{X: at.X + times*miss.X, Y: at.Y + times*miss.Y})
	}
}

func (r Report) misses(p *panel) {
	p.Title.Text = fmt.Sprintf("Tap error: mean %.2f mm, worst %.2f mm", r.TapErrorMM.Mean, r.TapErrorMM.Worst)
	p.X.Label.Text, p.Y.Label.Text = "Right of the aim, mm", "Below the aim, mm"
	p.downwards()
	p.Add(plotter.NewGrid())
	var circle plotter.XYs
	for degrees := 0.0; degrees <= 360; degrees += 5 {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		circle = append(circle, plotter.XY{X: r.TapErrorMM.P95 * cos, Y: r.TapErrorMM.P95 * sin})
	}
	p.Legend.Add("95 % of taps", p.line(guide, circle...))
	for _, s := range only(r.Samples, action.Tap) {
		p.dots(0, plotter.XY(r.miss(s)))
	}
	reach := 1.25 * max(r.TapErrorMM.Worst, leastScaleMM)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -reach, reach, -reach, reach
}

func (r Report) times(p *panel) {
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "Time, from command to outcome", "The mechanics' floor, ms", "Measured, ms"
	p.Add(plotter.NewGrid())
	for series, t := range r.Times {
		var points plotter.XYs
		for _, s := range only(r.Samples, t.Action) {
			points = append(points, plotter.XY{X: s.FloorMs, Y: s.Ms})
		}
		p.Legend.Add(fmt.Sprintf("%s, %.2f × floor", t.Action, t.Ms.Mean/t.FloorMs), p.dots(series, points...))
	}
	p.Legend.Add("the floor", p.line(guide, plotter.XY{}, plotter.XY{X: p.X.Max, Y: p.X.Max}))
}
