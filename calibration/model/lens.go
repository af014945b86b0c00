package model

import (
	"math"

	"github.com/robothand/robothand/space"
)

// Lens is distortion about a centre, as in the Brown model.
type Lens struct {
	Centre space.CameraPx `json:"centre"`
	// UnitPx is the distance from the centre at which the radius counts as 1.
	UnitPx float64 `json:"unitPx"`
	K1     float64 `json:"k1"`
	K2     float64 `json:"k2"`
	// Measured marks a lens from chessboard photos. Only they can fix the terms below.
	Measured bool    `json:"measured,omitempty"`
	K3       float64 `json:"k3,omitempty"`
	P1       float64 `json:"p1,omitempty"`
	P2       float64 `json:"p2,omitempty"`
	// Stretch is the share by which the unit is longer down the picture than across it.
	Stretch float64 `json:"stretch,omitempty"`
}

// PerfectLens is a lens for this camera that distorts nothing.
func (c Camera) PerfectLens() Lens {
	w, h := float64(c.Width), float64(c.Height)
	return Lens{Centre: space.CameraPx{X: (w - 1) / 2, Y: (h - 1) / 2}, UnitPx: math.Hypot(w, h) / 2}
}

// Distort is where the lens puts a point of the ideal picture.
func (l Lens) Distort(ideal space.XY) space.CameraPx {
	unitY := l.UnitPx * (1 + l.Stretch)
	x, y := (ideal.X-l.Centre.X)/l.UnitPx, (ideal.Y-l.Centre.Y)/unitY
	r2 := x*x + y*y
	gain := 1 + r2*(l.K1+r2*(l.K2+r2*l.K3)) + 2*(l.P1*y+l.P2*x)
	return space.CameraPx{X: l.Centre.X + (x*gain+l.P2*r2)*l.UnitPx, Y: l.Centre.Y + (y*gain+l.P1*r2)*unitY}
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
