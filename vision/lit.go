package vision

import "math"

const (
	// A screen is lit when most of it is glowLevels above the calibrated black,
	// or when it shows leastEdges steps of edgeLevels, as text on a black theme
	// does. Glare on dark glass is neither wide nor sharp.
	glowLevels = 16
	edgeLevels = 40
	leastEdges = 6
)

// Sketch is the brightness of each cell of the screen that the arm did not hide.
type Sketch struct {
	visible Mask
	levels  []float64
}

// Sketch samples a glance. hidden is what the arm may have covered in it.
func (e *Eye) Sketch(g Glance, hidden Mask) Sketch {
	s := Sketch{visible: e.inside.without(hidden), levels: make([]float64, len(e.cells))}
	for _, cell := range s.visible.Cells() {
		s.levels[cell] = g.level(e.cells[cell].camera)
	}
	return s
}

// Lit reports whether the screen shows anything.
func (e *Eye) Lit(s Sketch) bool {
	cells := s.visible.Cells()
	glowing, edges := 0, 0
	for _, cell := range cells {
		if s.levels[cell] > float64(e.model.Camera.Black+glowLevels) {
			glowing++
		}
		for _, beside := range [...]int{cell + 1, cell + e.grid.cols} {
			if s.visible.Has(beside) && math.Abs(s.levels[cell]-s.levels[beside]) > edgeLevels {
				edges++
			}
		}
	}
	// Glare could fill a small gap beside the arm, so glow needs a third of the whole screen too.
	return glowing > max(len(cells)/2, len(e.cells)/3) || edges >= leastEdges
}

func (s Sketch) step(from, to int) (levels float64, seen bool) {
	if to < 0 || !s.visible.Has(from) || !s.visible.Has(to) {
		return 0, false
	}
	return s.levels[to] - s.levels[from], true
}
