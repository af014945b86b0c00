package model

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/robothand/robothand/space"
)

// Homography maps one plane onto another. It is a 3 × 3 matrix, row by row.
type Homography [9]float64

// ErrDegenerate means that the points cannot fix a map.
var ErrDegenerate = errors.New("the points are too few, or lie on one line")

// Apply maps a point.
func (h *Homography) Apply(p space.XY) space.XY {
	w := h[6]*p.X + h[7]*p.Y + h[8]
	return space.XY{X: (h[0]*p.X + h[1]*p.Y + h[2]) / w, Y: (h[3]*p.X + h[4]*p.Y + h[5]) / w}
}

func (h Homography) matrix() *mat.Dense { return mat.NewDense(3, 3, h[:]) }

// then is the map that applies h first and next after it.
func (h Homography) then(next Homography) (both Homography) {
	mat.NewDense(3, 3, both[:]).Mul(next.matrix(), h.matrix())
	return both
}

func (h Homography) inverse() (back Homography, err error) {
	if mat.NewDense(3, 3, back[:]).Inverse(h.matrix()) != nil {
		return back, ErrDegenerate
	}
	return back, nil
}

// nudge is the map that differs from no move by the first eight of a fit's unknowns.
func nudge(x []float64) Homography {
	return Homography{1 + x[0], x[1], x[2], x[3], 1 + x[4], x[5], x[6], x[7], 1}
}

// normalise gives the maps that take the points to a unit spread about the
// origin and back, which keeps a fit well conditioned.
func normalise(points []space.XY) (to, back Homography) {
	var mean space.XY
	n := float64(len(points))
	for _, p := range points {
		mean.X += p.X / n
		mean.Y += p.Y / n
	}
	var spread float64
	for _, p := range points {
		spread += math.Hypot(p.X-mean.X, p.Y-mean.Y) / n
	}
	return Homography{1 / spread, 0, -mean.X / spread, 0, 1 / spread, -mean.Y / spread, 0, 0, 1},
		Homography{spread, 0, mean.X, 0, spread, mean.Y, 0, 0, 1}
}

// The number of free entries in each kind of map.
const (
	affine     = 6
	projective = 8
)

// fitPlane is the linear least-squares map from one list of points to another.
func fitPlane(from, to []space.XY, freedom int) (Homography, error) {
	if 2*len(from) < freedom {
		return Homography{}, ErrDegenerate
	}
	in, _ := normalise(from)
	out, back := normalise(to)
	a := mat.NewDense(2*len(from), freedom, nil)
	b := mat.NewVecDense(2*len(from), nil)
	for i := range from {
		p, q := in.Apply(from[i]), out.Apply(to[i])
		a.SetRow(2*i, []float64{p.X, p.Y, 1, 0, 0, 0, -q.X * p.X, -q.X * p.Y}[:freedom])
		a.SetRow(2*i+1, []float64{0, 0, 0, p.X, p.Y, 1, -q.Y * p.X, -q.Y * p.Y}[:freedom])
		b.SetVec(2*i, q.X)
		b.SetVec(2*i+1, q.Y)
	}
	var qr mat.QR
	qr.Factorize(a)
	h := Homography{8: 1}
	if !(qr.Cond() < 1e4) || qr.SolveVecTo(mat.NewVecDense(freedom, h[:freedom]), false, b) != nil {
		return Homography{}, ErrDegenerate
	}
	return in.then(h).then(back), nil
}
