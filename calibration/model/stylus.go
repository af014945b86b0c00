package model

import (
	"time"

	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Stylus is what was measured of the stylus. A zero field was not, and the config's value holds.
type Stylus struct {
	// PressMs runs from switching it on to contact, and LiftMs from switching it off to clear.
	PressMs int `json:"pressMs,omitempty"`
	LiftMs  int `json:"liftMs,omitempty"`
	// ClearsMs is the lift time without the margins of LiftMs.
	ClearsMs int `json:"clearsMs,omitempty"`
	// Glass is measured for a Z stylus.
	Glass *kinematics.Plane `json:"glass,omitempty"`
}

// Tuning is the same, for a board.
func (s Stylus) Tuning() kinematics.Tuning {
	ms := func(n int) time.Duration { return time.Duration(n) * time.Millisecond }
	return kinematics.Tuning{Press: ms(s.PressMs), Lift: ms(s.LiftMs), Clears: ms(s.ClearsMs), Glass: s.Glass}
}

// FitGlass is the plane through three or more places at which the tip just touched.
func FitGlass(tips []kinematics.Tip) (kinematics.Plane, error) {
	var places, heights []space.XY
	for _, tip := range tips {
		// The second coordinate only keeps the target from being a single point.
		places, heights = append(places, space.XY(tip.At)), append(heights, space.XY{X: tip.HeightMM, Y: tip.At.X + tip.At.Y})
	}
	h, err := fitPlane(places, heights, affine)
	if err != nil {
		return kinematics.Plane{}, err
	}
	return kinematics.Plane{Through: tips[0].At, HeightMM: h.Apply(places[0]).X, Slope: space.XY{X: h[0], Y: h[1]}}, nil
}
