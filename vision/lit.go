package vision

import (
	"context"
	"time"
)

const (
	// A screen is lit when most of it is glowLevels above the calibrated black,
	// or when it shows leastEdges steps of edgeLevels, as text on a black theme
	// does. Glare on dark glass is neither wide nor sharp.
	glowLevels = 16
	edgeLevels = 40
	leastEdges = 6
)

// Lit reports whether the screen shows anything in the newest shot exposed after
// since. hidden gives what the arm may have covered by a given moment.
func (e *Eye) Lit(ctx context.Context, since time.Time, hidden func(exposed time.Time) Mask) (bool, error) {
	shot, err := e.newest(ctx, since)
	if err != nil {
		return false, err
	}
	return e.lit(shot, hidden(shot.Arrived.Add(-e.model.Camera.Delay())))
}

func (e *Eye) lit(shot Shot, hidden Mask) (bool, error) {
	if err := e.fits(shot); err != nil {
		return false, err
	}
	grey, err := shot.Grey(QuarterSize)
	if err != nil {
		return false, err
	}
	level := func(cell int) int {
		at := e.cells[cell].camera.Div(int(QuarterSize))
		return int(grey.GrayAt(at.X, at.Y).Y)
	}
	visible := e.Content().without(hidden)
	cells := visible.Cells()
	glowing, edges := 0, 0
	for _, cell := range cells {
		here := level(cell)
		if here > e.model.Camera.Black+glowLevels {
			glowing++
		}
		for _, beside := range [...]int{cell + 1, cell + e.grid.cols} {
			if visible.Has(beside) && max(here-level(beside), level(beside)-here) > edgeLevels {
				edges++
			}
		}
	}
	// Glare could fill a small gap beside the arm, so glow needs a third of the whole screen too.
	return glowing > max(len(cells)/2, len(e.cells)/3) || edges >= leastEdges, nil
}
