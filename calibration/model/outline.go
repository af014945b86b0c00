package model

import "github.com/robothand/robothand/space"

// Outline is the phone's body as the camera sees it, in the screen's own
// coordinates. It lies outside the screen, so it is the same whatever the
// screen shows, and when it is dark.
type Outline []Edge

// Edge is one place on the outline.
type Edge struct {
	At space.ScreenPx `json:"at"`
	// Out is the unit step away from the screen, along X or Y.
	Out space.XY `json:"out"`
	// Step is the change in grey level on the way out across the edge.
	Step float64 `json:"step"`
}

// EdgeSighting says that an edge was seen OutPx further out than the model has it.
type EdgeSighting struct {
	Edge
	OutPx float64
}

// Moved is the model after the phone's picture has moved: what was at p on the
// screen is now seen where move(p) was. The camera is taken to have stood still.
func (m *Model) Moved(move Homography) *Model {
	moved := *m
	moved.ScreenToIdeal = move.then(m.ScreenToIdeal)
	return &moved
}

// FitOutline gives the small move that puts the outline where it was seen. Four
// straight sides fix a whole homography, so it follows a tilted camera too.
func (m *Model) FitOutline(sightings []EdgeSighting) (Homography, error) {
	if len(sightings) < 2*projective {
		return Homography{}, ErrDegenerate
	}
	in, back := normalise([]space.XY{{}, {X: float64(m.Screen.Width), Y: float64(m.Screen.Height)}})
	move := func(x []float64) Homography {
		return in.then(nudge(x)).then(back)
	}
	return move(leastSquares(projective, len(sightings)+projective, func(residuals, x []float64) {
		h := move(x)
		for i, s := range sightings {
			p := h.Apply(space.XY(s.At))
			residuals[i] = (p.X-s.At.X)*s.Out.X + (p.Y-s.At.Y)*s.Out.Y - s.OutPx
		}
		// What a hidden side leaves free stays as it was.
		for i := range projective {
			residuals[len(sightings)+i] = 10 * x[i]
		}
	})), nil
}
