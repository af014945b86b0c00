package vision

import "math"

// leastUpended edges must match upside down.
const leastUpended = 30

// Upended reports whether a glance shows an earlier sketch upside down. A phone
// that is put back the other way round has the same outline, so nothing else
// would show it. now is the glance's own sketch.
func (e *Eye) Upended(g Glance, now, earlier Sketch) bool {
	if len(earlier.levels) != len(e.cells) {
		return false
	}
	turned := Sketch{visible: e.grid.where(func(cell int) bool { return now.visible.Has(len(e.cells) - 1 - cell) }), levels: make([]float64, len(e.cells))}
	for _, cell := range turned.visible.Cells() {
		turned.levels[cell] = g.level(e.cells[cell].upended)
	}
	// Steps between cells are compared, since glare and vignette stay put when the phone turns.
	edges, same, upended := 0, 0, 0
	for _, cell := range earlier.visible.Cells() {
		was, ok1 := earlier.step(cell, cell+1)
		asLaid, ok2 := now.step(cell, cell+1)
		asTurned, ok3 := turned.step(cell, cell+1)
		if !ok1 || !ok2 || !ok3 || math.Abs(was) < edgeLevels/2 {
			continue
		}
		matches := func(step float64) bool { return math.Abs(step-was) < math.Abs(was)/2 }
		switch edges++; {
		case matches(asTurned) && !matches(asLaid):
			upended++
		case matches(asLaid) && !matches(asTurned):
			same++
		}
	}
	// Another screen matches a few edges by chance.
	return upended > max(leastUpended, 5*same, edges/3)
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
