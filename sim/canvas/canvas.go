// Package canvas draws the antialiased shapes and text of the virtual bench,
// on x/image's rasteriser and the Go fonts. Pixel (i, j) covers
// [i, i+1) × [j, j+1).
package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"github.com/robothand/robothand/space"
)

// Canvas is a picture to draw on. Shapes may reach past its edges.
type Canvas struct{ *image.RGBA }

// New makes a canvas of one colour.
func New(width, height int, background color.Color) Canvas {
	c := Canvas{image.NewRGBA(image.Rect(0, 0, width, height))}
	draw.Draw(c.RGBA, c.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	return c
}

// Hex is the opaque colour 0xRRGGBB.
func Hex(rgb uint32) color.RGBA {
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// Middle is the centre of r.
func Middle(r image.Rectangle) space.XY {
	return space.XY{X: float64(r.Min.X+r.Max.X) / 2, Y: float64(r.Min.Y+r.Max.Y) / 2}
}

// Box fills a rectangle.
func (c Canvas) Box(r image.Rectangle, ink color.Color) {
	draw.Draw(c.RGBA, r, image.NewUniform(ink), image.Point{}, draw.Over)
}

// RoundBox fills a rectangle with rounded corners.
func (c Canvas) RoundBox(r image.Rectangle, radius int, ink color.Color) {
	// Only the corners need the rasteriser, which is far slower than a fill.
	in := r.Inset(radius)
	c.Box(image.Rect(r.Min.X, in.Min.Y, r.Max.X, in.Max.Y), ink)
	c.Box(image.Rect(in.Min.X, r.Min.Y, in.Max.X, in.Min.Y), ink)
	c.Box(image.Rect(in.Min.X, in.Max.Y, in.Max.X, r.Max.Y), ink)
	for quarter, centre := range corners(in) {
		c.Polygon(ink, append(arc(centre, float64(radius), quarter, 1), centre)...)
	}
}

// RoundOff fills what lies outside the canvas's own rounded corners.
func (c Canvas) RoundOff(radius int, ink color.Color) {
	tips := corners(c.Rect)
	for quarter, centre := range corners(c.Rect.Inset(radius)) {
		c.Polygon(ink, append(arc(centre, float64(radius), quarter, 1), tips[quarter])...)
	}
}

// Disc fills a circle.
func (c Canvas) Disc(centre space.XY, radius float64, ink color.Color) {
	c.Polygon(ink, arc(centre, radius, 0, 4)...)
}

// Line joins the points with a stroke that has round ends.
func (c Canvas) Line(width float64, ink color.Color, points ...space.XY) {
	for i, to := range points {
		c.Disc(to, width/2, ink)
		if i == 0 {
			continue
		}
		from := points[i-1]
		sin, cos := math.Sincos(math.Atan2(to.Y-from.Y, to.X-from.X))
		dx, dy := -sin*width/2, cos*width/2
		c.Polygon(ink, space.XY{X: from.X + dx, Y: from.Y + dy}, space.XY{X: to.X + dx, Y: to.Y + dy},
			space.XY{X: to.X - dx, Y: to.Y - dy}, space.XY{X: from.X - dx, Y: from.Y - dy})
	}
}

// Polygon fills the outline through the points.
func (c Canvas) Polygon(ink color.Color, points ...space.XY) {
	box := Around(points).Intersect(c.Rect)
	if box.Empty() {
		return
	}
	raster := vector.NewRasterizer(box.Dx(), box.Dy())
	pen := raster.MoveTo
	for _, p := range points {
		pen(float32(p.X-float64(box.Min.X)), float32(p.Y-float64(box.Min.Y)))
		pen = raster.LineTo
	}
	raster.ClosePath()
	raster.Draw(c.RGBA, box, image.NewUniform(ink), image.Point{})
}

// Around is the smallest box of whole pixels that holds the points.
func Around(points []space.XY) image.Rectangle {
	var box image.Rectangle
	for _, p := range points {
		x, y := int(math.Floor(p.X)), int(math.Floor(p.Y))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	return box
}

// corners lists r's corners in the order of arc's quarters.
func corners(r image.Rectangle) [4]space.XY {
	x0, y0, x1, y1 := float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y)
	return [4]space.XY{{X: x1, Y: y1}, {X: x0, Y: y1}, {X: x0, Y: y0}, {X: x1, Y: y0}}
}

// arc walks some quarters of a circle clockwise; quarter 0 starts at three o'clock.
func arc(centre space.XY, radius float64, first, quarters int) []space.XY {
	const stepsPerQuarter = 24
	var points []space.XY
	for i := first * stepsPerQuarter; i <= (first+quarters)*stepsPerQuarter; i++ {
		sin, cos := math.Sincos(float64(i) * math.Pi / 2 / stepsPerQuarter)
		points = append(points, space.XY{X: centre.X + radius*cos, Y: centre.Y + radius*sin})
	}
	return points
}
