package model

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/robothand/robothand/space"
)

// Marker is where the head's marker appears for each place of the tip. It rides
// above the glass, so the camera sees it against a place on the glass that is
// further out than the tip. On a gantry that offset is linear in the tip's
// place; a head that turns as it moves adds the square terms.
type Marker struct {
	// About is the middle of the places that were seen.
	About space.ArmMM `json:"about"`
	// X and Y give the offset in mm, as multiples of 1, x, y, x², xy and y²,
	// where x and y are measured from About in decimetres.
	X [6]float64 `json:"x"`
	Y [6]float64 `json:"y"`
	// RMSMM is how well that fits what was seen.
	RMSMM float64 `json:"rmsMm"`
}

// MarkerSighting is where the camera saw the marker while the tip stood still.
type MarkerSighting struct {
	Tip  space.ArmMM
	Seen space.CameraPx
}

const markerUnitMM = 100

func (k *Marker) terms(tip space.ArmMM) [6]float64 {
	x, y := (tip.X-k.About.X)/markerUnitMM, (tip.Y-k.About.Y)/markerUnitMM
	return [6]float64{1, x, y, x * x, x * y, y * y}
}

func (k *Marker) offset(tip space.ArmMM) (offset space.XY) {
	for i, term := range k.terms(tip) {
		offset.X, offset.Y = offset.X+k.X[i]*term, offset.Y+k.Y[i]*term
	}
	return offset
}

// parallax is the share by which the marker's height magnifies its moves.
func (k *Marker) parallax() float64 { return (k.X[1] + k.Y[2]) / 2 / markerUnitMM }

// FitMarker fits Marker, after FitArm, from sightings spread over the screen.
func (m *Model) FitMarker(sightings []MarkerSighting) error {
	if len(sightings) < 8 {
		return ErrDegenerate
	}
	k, n := &Marker{}, len(sightings)
	for _, s := range sightings {
		k.About.X, k.About.Y = k.About.X+s.Tip.X/float64(n), k.About.Y+s.Tip.Y/float64(n)
	}
	// The last rows draw the square terms weakly to zero, so that noise does not bend the map beyond the screen.
	terms, offsets := mat.NewDense(n+3, 6, nil), mat.NewDense(n+3, 2, nil)
	for i, s := range sightings {
		row, against := k.terms(s.Tip), m.CameraToArm(s.Seen)
		terms.SetRow(i, row[:])
		offsets.SetRow(i, []float64{against.X - s.Tip.X, against.Y - s.Tip.Y})
	}
	for i := range 3 {
		terms.Set(n+i, 3+i, 0.03)
	}
	var solution mat.Dense
	if solution.Solve(terms, offsets) != nil {
		return ErrDegenerate
	}
	mat.Col(k.X[:], 0, &solution)
	mat.Col(k.Y[:], 1, &solution)
	m.Marker = k
	for _, s := range sightings {
		k.RMSMM = math.Hypot(k.RMSMM, space.Distance(m.TipUnder(s.Seen), s.Tip)/math.Sqrt(float64(n)))
	}
	return nil
}

// CameraToArm is the place on the plane of the glass that the camera sees at p.
func (m *Model) CameraToArm(p space.CameraPx) space.ArmMM {
	return space.ArmMM(m.IdealToArm.Apply(m.Camera.Lens.Undistort(p)))
}

// MarkerOver is where the camera sees the marker while the tip stands at a place.
func (m *Model) MarkerOver(tip space.ArmMM) space.CameraPx {
	offset := m.Marker.offset(tip)
	armToIdeal, _ := m.IdealToArm.inverse() // a model that could be fitted or loaded has one
	return m.Camera.Lens.Distort(armToIdeal.Apply(space.XY{X: tip.X + offset.X, Y: tip.Y + offset.Y}))
}

// TipUnder is where the tip stands when the camera sees the marker at p.
func (m *Model) TipUnder(p space.CameraPx) space.ArmMM {
	against := m.CameraToArm(p)
	tip := against
	for range 30 {
		offset := m.Marker.offset(tip)
		tip = space.Between(tip, space.ArmMM{X: against.X - offset.X, Y: against.Y - offset.Y}, 1/(1+m.Marker.parallax()))
	}
	return tip
}

// SeesMarker reports whether the whole marker is in the picture while the tip stands at a place.
func (m *Model) SeesMarker(tip space.ArmMM) bool {
	const reachMM = 10
	for _, corner := range []space.XY{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}} {
		if !m.Camera.sees(m.MarkerOver(space.ArmMM{X: tip.X + reachMM*corner.X, Y: tip.Y + reachMM*corner.Y})) {
			return false
		}
	}
	return true
}
