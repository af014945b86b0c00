package model

import (
	"image"
	"math"

	"github.com/robothand/robothand/space"
)

// Silhouette is what the arm and its shadow hide from the camera, as a map of
// the glass around the tip. Its border stands for all that lies beyond it, so a
// beam that runs off the map is taken to go on.
type Silhouette struct {
	// Origin is the first cell's corner, as an offset from the tip.
	Origin space.ArmMM `json:"origin"`
	CellMM float64     `json:"cellMm"`
	// Rows hold '#' for a hidden cell and '.' for a clear one.
	Rows []string `json:"rows"`
}

// Glimpse says whether one place on the glass was hidden while the tip stood at another.
type Glimpse struct {
	Tip, Place space.ArmMM
	Hidden     bool
}

const (
	silhouetteCellMM = 2
	// silhouetteMargin, in cells, covers the faint edge of a shadow, and the way
	// that the head's height shifts its image between the places that were tried.
	silhouetteMargin = 2
)

// Covers reports whether the place may be hidden while the tip stands at tip.
func (s *Silhouette) Covers(tip, place space.ArmMM) bool {
	c := s.cell(tip, place)
	row := s.Rows[min(max(c.Y, 0), len(s.Rows)-1)]
	return row[min(max(c.X, 0), len(row)-1)] == '#'
}

func (s *Silhouette) cell(tip, place space.ArmMM) image.Point {
	return image.Pt(int((place.X-tip.X-s.Origin.X)/s.CellMM), int((place.Y-tip.Y-s.Origin.Y)/s.CellMM))
}

// FitSilhouette marks every offset that was ever hidden, with a margin. An
// offset that was never glimpsed is taken to be like the nearest one that was.
func FitSilhouette(glimpses []Glimpse) Silhouette {
	s := Silhouette{CellMM: silhouetteCellMM}
	for _, g := range glimpses {
		s.Origin.X = math.Min(s.Origin.X, g.Place.X-g.Tip.X)
		s.Origin.Y = math.Min(s.Origin.Y, g.Place.Y-g.Tip.Y)
	}
	bounds := image.Rect(0, 0, 1, 1)
	hidden := map[image.Point]bool{}
	var known []image.Point
	for _, g := range glimpses {
		c := s.cell(g.Tip, g.Place)
		bounds = bounds.Union(image.Rect(c.X, c.Y, c.X+1, c.Y+1))
		if _, seen := hidden[c]; !seen {
			known = append(known, c)
		}
		hidden[c] = hidden[c] || g.Hidden
	}
	for i := 0; i < len(known); i++ {
		for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			next := known[i].Add(step)
			if _, seen := hidden[next]; !seen && next.In(bounds) {
				hidden[next], known = hidden[known[i]], append(known, next)
			}
		}
	}
	for y := range bounds.Max.Y {
		row := make([]byte, bounds.Max.X)
		for x := range row {
			row[x] = '.'
			for dy := -silhouetteMargin; dy <= silhouetteMargin; dy++ {
				for dx := -silhouetteMargin; dx <= silhouetteMargin; dx++ {
					if hidden[image.Pt(x+dx, y+dy)] {
						row[x] = '#'
					}
				}
			}
		}
		s.Rows = append(s.Rows, string(row))
	}
	return s
}
