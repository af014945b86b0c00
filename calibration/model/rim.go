package model

import (
	"errors"
	"math"

	"github.com/robothand/robothand/space"
)

// leastRimPoints are enough for several on each side.
const leastRimPoints = 40

// FitCorners fits ScreenToIdeal to the screen's corners in the camera's
// picture, from its top left through its top right.
func (m *Model) FitCorners(seen [4]space.CameraPx) error {
	var sightings []Sighting
	turns := 0.0
	for i, corner := range m.corners() {
		a, b, c := seen[i], seen[(i+1)%4], seen[(i+2)%4]
		turns += math.Copysign(1, (b.X-a.X)*(c.Y-b.Y)-(b.Y-a.Y)*(c.X-b.X))
		sightings = append(sightings, Sighting{Screen: corner, Camera: a})
	}
	if math.Abs(turns) != 4 {
		return errors.New("the corners do not go round a screen")
	}
	return m.FitScreen(sightings)
}

// SeenCorners are what FitCorners takes.
func (m *Model) SeenCorners() (seen [4]space.CameraPx) {
	for i, corner := range m.corners() {
		seen[i] = m.ScreenToCamera(corner)
	}
	return seen
}

// FitRim refines a rough ScreenToIdeal from points along the screen's edge. The
// sides are straight, so their bow also gives the lens, unless that is Measured.
// An error leaves the model as it was.
func (m *Model) FitRim(rim []space.CameraPx) error {
	w, h := float64(m.Screen.Width), float64(m.Screen.Height)
	in, back := normalise([]space.XY{{}, {X: w, Y: h}})
	toScreen, err := m.ScreenToIdeal.inverse()
	if err != nil {
		return err
	}
	lens := m.Camera.Lens
	// inside is how far within the nearer side, and the nearer end, a point lies.
	inside := func(h2s Homography, l Lens, seen space.CameraPx) (float64, float64) {
		p := h2s.Apply(l.Undistort(seen))
		return min(p.X, w-p.X), min(p.Y, h-p.Y)
	}
	// Each pass keeps only the points nearer to a side, which drops a notch or a dark patch.
	for _, within := range []float64{0.12, 0.03, 0.008} {
		var kept []space.CameraPx
		for _, seen := range rim {
			if x, y := inside(toScreen, lens, seen); math.Abs(min(x, y)) < within*min(w, h) && max(x, y) > 0.2*min(w, h) {
				kept = append(kept, seen)
			}
		}
		if len(kept) < max(leastRimPoints, len(rim)/2) {
			return ErrDegenerate
		}
		adjusted := func(x []float64) (Homography, Lens) {
			l := lens
			if !l.Measured {
				l.K1 += x[8]
			}
			return toScreen.then(in).then(nudge(x)).then(back), l
		}
		toScreen, lens = adjusted(leastSquares(9, len(kept)+1, func(residuals, x []float64) {
			h2s, l := adjusted(x)
			for i, seen := range kept {
				across, along := inside(h2s, l, seen)
				residuals[i] = min(across, along)
			}
			residuals[len(kept)] = x[8]
		}))
	}
	toIdeal, err := toScreen.inverse()
	if err == nil {
		m.ScreenToIdeal, m.Camera.Lens = toIdeal, lens
	}
	return err
}
