package calibration

import (
	"image"
	"math"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
)

// The pattern is a grid of dots, each of which blinks its own number in binary.
// So a dot is known whichever way the phone lies, and whatever glare hides.
const (
	codeBits = 7
	// leastContrast, between white and black, marks a pixel as part of the screen.
	leastContrast = 25
)

// dotGrid spreads about 100 dots over the screen. Dot i has the code i+1.
func dotGrid(screen action.Screen) []page.Disc {
	w, h := float64(screen.Width), float64(screen.Height)
	cols := min(max(int(math.Round(math.Sqrt(105*w/h))), 3), 35)
	rows := 105 / cols
	dx, dy := w/float64(cols), h/float64(rows)
	var dots []page.Disc
	for i := range cols * rows {
		dots = append(dots, page.Disc{X: (float64(i%cols) + 0.5) * dx, Y: (float64(i/cols) + 0.5) * dy, Radius: min(dx, dy) / 6})
	}
	return dots
}

// withBit lists the dots whose code has the bit set.
func withBit(dots []page.Disc, bit int) (lit []page.Disc) {
	for i, dot := range dots {
		if (i+1)>>bit&1 == 1 {
			lit = append(lit, dot)
		}
	}
	return lit
}

// photographs are the camera's pictures of each scene of the pattern.
type photographs struct {
	white, black, dots *image.Gray
	bits               [codeBits]*image.Gray
}

// isLit reports whether a pixel of the picture is nearer to white than to
// black. Judging each pixel by its own two levels cancels glare and vignette.
func (p *photographs) isLit(picture *image.Gray, at image.Point) bool {
	low, high := int(p.black.GrayAt(at.X, at.Y).Y), int(p.white.GrayAt(at.X, at.Y).Y)
	return high-low >= leastContrast && 2*int(picture.GrayAt(at.X, at.Y).Y) > low+high
}

// sightings finds each dot's middle and reads its code.
func (p *photographs) sightings(dots []page.Disc) []model.Sighting {
	largest := make([][]image.Point, len(dots))
	for _, blob := range p.blobs() {
		middle, code := centroid(blob), 0
		for bit, picture := range p.bits {
			if p.isLit(picture, image.Pt(int(middle.X+0.5), int(middle.Y+0.5))) {
				code |= 1 << bit
			}
		}
		if code >= 1 && code <= len(dots) && len(blob) > len(largest[code-1]) {
			largest[code-1] = blob
		}
	}
	var found []model.Sighting
	for i, blob := range largest {
		if len(blob) >= 12 {
			found = append(found, model.Sighting{Screen: space.ScreenPx{X: dots[i].X, Y: dots[i].Y}, Camera: centroid(blob)})
		}
	}
	return found
}

// blobs lists the connected patches of lit pixels in the picture of all the dots.
func (p *photographs) blobs() (all [][]image.Point) {
	taken := map[image.Point]bool{}
	// A dot that is large enough to use cannot slip between every other pixel.
	for y := 0; y < p.dots.Rect.Dy(); y += 2 {
		for x := 0; x < p.dots.Rect.Dx(); x += 2 {
			seed := image.Pt(x, y)
			if !p.isLit(p.dots, seed) || taken[seed] {
				continue
			}
			blob := []image.Point{seed}
			taken[seed] = true
			for i := 0; i < len(blob); i++ {
				for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
					if next := blob[i].Add(step); p.isLit(p.dots, next) && !taken[next] {
						taken[next], blob = true, append(blob, next)
					}
				}
			}
			all = append(all, blob)
		}
	}
	return all
}

func centroid(blob []image.Point) space.CameraPx {
	var sum image.Point
	for _, p := range blob {
		sum = sum.Add(p)
	}
	return space.CameraPx{X: float64(sum.X) / float64(len(blob)), Y: float64(sum.Y) / float64(len(blob))}
}
