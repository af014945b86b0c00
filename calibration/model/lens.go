package model

import "github.com/robothand/robothand/space"

// Lens is radial distortion about a centre, as in the Brown model.
type Lens struct {
	Centre space.CameraPx `json:"centre"`
	// UnitPx is the distance from the centre at which the radius counts as 1.
	UnitPx float64 `json:"unitPx"`
	K1     float64 `json:"k1"`
	K2     float64 `json:"k2"`
}

// Distort is where the lens puts a point of the ideal picture.
func (l Lens) Distort(ideal space.XY) space.CameraPx {
	x, y := ideal.X-l.Centre.X, ideal.Y-l.Centre.Y
	r2 := (x*x + y*y) / (l.UnitPx * l.UnitPx)
	gain := 1 + r2*(l.K1+r2*l.K2)
	return space.CameraPx{X: l.Centre.X + x*gain, Y: l.Centre.Y + y*gain}
}

// Undistort is the point of the ideal picture that the lens puts at p.
func (l Lens) Undistort(p space.CameraPx) space.XY {
	ideal := space.XY(p)
	for range 30 {
		seen := l.Distort(ideal)
		ideal.X, ideal.Y = ideal.X+p.X-seen.X, ideal.Y+p.Y-seen.Y
	}
	return ideal
}
