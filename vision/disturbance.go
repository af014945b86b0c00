package vision

import "math"

const (
	// Typing changes less than disturbedShare of a screen; a dialog or another app changes more.
	disturbedShare = 0.25
	// Another page of keys keeps more than keptEdges of the edges of the last.
	keptEdges = 0.2
	// leastKeyEdges are enough to judge by.
	leastKeyEdges = 25
)

// Disturbed reports whether something other than typing has happened between two
// sketches: much of the screen has changed, or the keys are no longer there.
func (e *Eye) Disturbed(before, now Sketch, keys Mask) bool {
	both := now.visible.within(before.visible).Cells()
	changed, had, has := 0, 0, 0
	for _, cell := range both {
		if math.Abs(now.levels[cell]-before.levels[cell]) > edgeLevels {
			changed++
		}
		was, ok1 := before.step(cell, cell+1)
		is, ok2 := now.step(cell, cell+1)
		if !ok1 || !ok2 || !keys.Has(cell) {
			continue
		}
		if math.Abs(was) > edgeLevels {
			had++
		}
		if math.Abs(is) > edgeLevels/2 {
			has++
		}
	}
	return float64(changed) > disturbedShare*float64(max(len(both), len(e.cells)/4)) || had >= leastKeyEdges && float64(has) < keptEdges*float64(had)
}
