package vision

import "math"

const (
	// A screen is lit when most of it is glowLevels above the calibrated black,
	// or when it shows leastEdges steps of edgeLevels, as text on a black theme
	// does. Glare on dark glass is neither wide nor sharp.
	glowLevels = 16
	edgeLevels = 40
	leastEdges = 6
	// leastUpended edges must match upside down.
	leastUpended = 30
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

// Upended reports whether the screen looks far more like an earlier sketch
// upside down than the right way up. A phone that is put back the other way
// round has the same outline, so nothing else would show it.
func (s Sketch) Upended(earlier Sketch) bool {
	if len(earlier.levels) != len(s.levels) {
		return false
	}
	// Steps between cells are compared, since glare and vignette stay put when the phone turns.
	same, upended := 0, 0
	for _, cell := range s.visible.Cells() {
		opposite := len(s.levels) - 1 - cell
		now, ok1 := s.step(cell, cell+1)
		was, ok2 := earlier.step(cell, cell+1)
		turned, ok3 := earlier.step(opposite, opposite-1)
		switch nearer := math.Abs(now-was) - math.Abs(now-turned); {
		case !ok1 || !ok2 || !ok3 || math.Abs(now) < edgeLevels/2: // an edge that has gone matches nothing
		case nearer > edgeLevels/2:
			upended++
		case nearer < -edgeLevels/2:
			same++
		}
	}
	return upended > leastUpended && upended > 5*same
}

// Plain reports whether the sketch has too few edges to look upended.
func (s Sketch) Plain() bool {
	edges := 0
	for _, cell := range s.visible.Cells() {
		if step, _ := s.step(cell, cell+1); math.Abs(step) >= edgeLevels/2 {
			edges++
		}
	}
	return edges <= leastUpended
}

func (s Sketch) step(from, to int) (levels float64, seen bool) {
	if to < 0 || !s.visible.Has(from) || !s.visible.Has(to) {
		return 0, false
	}
	return s.levels[to] - s.levels[from], true
}
