package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"

	"github.com/robothand/robothand/space"
)

// Sighting is a point of the screen, and where the camera saw it.
type Sighting struct {
	Screen space.ScreenPx
	Camera space.CameraPx
}

// leastSightings leaves twice as many equations as the camera fit has unknowns.
const leastSightings = 12

// FitCamera fits the lens and ScreenToIdeal, and returns how many sightings it
// kept: it drops those that disagree with the rest, such as a half-hidden dot.
// The camera's size must be set. A lens that is Measured stays as it is.
func (m *Model) FitCamera(sightings []Sighting) (kept int, err error) {
	sightings = slices.Clone(sightings)
	for len(sightings) >= leastSightings {
		if err := m.solveCamera(sightings); err != nil {
			return 0, err
		}
		miss := func(s Sighting) float64 { return space.Distance(m.ScreenToCamera(s.Screen), s.Camera) }
		misses := make([]float64, len(sightings))
		for i, s := range sightings {
			misses[i] = miss(s)
		}
		slices.Sort(misses)
		worst := misses[len(misses)-1]
		limit := math.Max(0.5, 4*misses[len(misses)/2])
		if worst <= limit {
			m.Accuracy.CameraRMSPx = mat.NewVecDense(len(misses), misses).Norm(2) / math.Sqrt(float64(len(misses)))
			return len(sightings), nil
		}
		// Gross outliers go first, since they drag good points past the limit.
		sightings = slices.DeleteFunc(sightings, func(s Sighting) bool { return !(miss(s) <= math.Max(limit, worst/2)) })
	}
	return 0, ErrDegenerate
}

// FitScreen fits ScreenToIdeal alone, through the lens as it is. Four sightings are enough.
func (m *Model) FitScreen(sightings []Sighting) (err error) {
	var screen, ideal []space.XY
	for _, s := range sightings {
		screen, ideal = append(screen, space.XY(s.Screen)), append(ideal, m.Camera.Lens.Undistort(s.Camera))
	}
	m.ScreenToIdeal, err = fitPlane(screen, ideal, projective)
	return err
}

// solveCamera starts from the best map with no lens, and refines map and lens together.
func (m *Model) solveCamera(sightings []Sighting) error {
	if !m.Camera.Lens.Measured {
		m.Camera.Lens = m.Camera.PerfectLens()
	}
	if err := m.FitScreen(sightings); err != nil || m.Camera.Lens.Measured {
		return err
	}
	var screen []space.XY
	for _, s := range sightings {
		screen = append(screen, space.XY(s.Screen))
	}
	start, perfect := m.ScreenToIdeal, m.Camera.Lens
	in, back := normalise(screen)
	unit := perfect.UnitPx
	adopt := func(x []float64) {
		m.ScreenToIdeal = in.then(nudge(x)).then(back).then(start)
		centre := space.CameraPx{X: perfect.Centre.X + x[10]*unit, Y: perfect.Centre.Y + x[11]*unit}
		m.Camera.Lens = Lens{Centre: centre, UnitPx: unit, K1: x[8], K2: x[9]}
	}
	// One flat view barely fixes K2 and the centre, so each is drawn weakly to zero.
	priors := []float64{1, 5, 5}
	adopt(leastSquares(12, 2*len(sightings)+len(priors), func(residuals, x []float64) {
		adopt(x)
		for i, s := range sightings {
			p := m.ScreenToCamera(s.Screen)
			residuals[2*i], residuals[2*i+1] = p.X-s.Camera.X, p.Y-s.Camera.Y
		}
		for i, weight := range priors {
			residuals[2*len(sightings)+i] = weight * x[9+i]
		}
	}))
	return nil
}

// leastSquares minimises the residuals from x = 0 by Levenberg–Marquardt.
func leastSquares(unknowns, equations int, residuals func(r, x []float64)) []float64 {
	x, r := mat.NewVecDense(unknowns, nil), mat.NewVecDense(equations, nil)
	residuals(r.RawVector().Data, x.RawVector().Data)
	jacobian := mat.NewDense(equations, unknowns, nil)
	damping := 1e-3
	for range 60 {
		fd.Jacobian(jacobian, residuals, x.RawVector().Data, &fd.JacobianSettings{Formula: fd.Central})
		var normal mat.Dense
		normal.Mul(jacobian.T(), jacobian)
		for i := range unknowns {
			normal.Set(i, i, normal.At(i, i)*(1+damping))
		}
		var slope, step, next mat.VecDense
		slope.MulVec(jacobian.T(), r)
		if step.SolveVec(&normal, &slope) != nil {
			break
		}
		next.SubVec(x, &step)
		nextR := mat.NewVecDense(equations, nil)
		residuals(nextR.RawVector().Data, next.RawVector().Data)
		gain := r.Norm(2) - nextR.Norm(2)
		if math.Abs(gain) < 1e-7 {
			break
		}
		if gain > 0 {
			x, r, damping = &next, nextR, damping/10
		} else {
			damping *= 10
		}
	}
	return x.RawVector().Data
}
