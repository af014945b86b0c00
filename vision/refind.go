package vision

import (
	"errors"
	"math"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// The search for a nudged phone: its range, and its steps.
const (
	searchShiftMM  = 24
	searchDegrees  = 12
	degreesPerStep = 0.6
	pixelsPerMM    = 2
)

// ErrPhoneLost means that the phone's outline is nowhere near its last place.
var ErrPhoneLost = errors.New("the camera can't find the phone near its calibrated place")

// Refind looks for the phone's outline in glances of the same still scene, and
// gives the model that has it there. Between them they should show all four sides.
func (e *Eye) Refind(glances ...Glance) (*model.Model, error) {
	found := e.model.Moved(glances[0].search(e.model))
	for _, reachMM := range []float64{1.5, 0.8, 0.4, 0.2} {
		var seen []model.EdgeSighting
		for _, g := range glances {
			seen = append(seen, g.edges(found, reachMM)...)
		}
		move, err := found.FitOutline(seen)
		if err != nil {
			return nil, ErrPhoneLost
		}
		found = found.Moved(move)
	}
	var fixed halves
	for _, g := range glances {
		if !g.inPlace(found) {
			return nil, ErrPhoneLost
		}
		for i, here := 0, g.fixedHalves(found); i < 8; i++ {
			fixed[i/4][i/2%2][i%2] = fixed[i/4][i/2%2][i%2] || here[i/4][i/2%2][i%2]
		}
	}
	if fixed.count() < 7 {
		return nil, ErrPhoneLost
	}
	return found, nil
}

// search tries every slide and turn coarsely, and gives the one under which most of the outline is on an edge.
func (g Glance) search(m *model.Model) model.Homography {
	// The bed around the phone, flattened into the screen's own coordinates.
	const step = 2 // a step is read across this many pixels on each side
	unit, centre := m.PxPerMM()/pixelsPerMM, m.Centre()
	margin := (searchShiftMM+furthestEdgeMM)*pixelsPerMM + math.Hypot(centre.X, centre.Y)/unit*math.Sin(searchDegrees*math.Pi/180) + 2*step
	halfW, halfH := int(centre.X/unit+margin), int(centre.Y/unit+margin)
	width := 2*halfW + 1
	bed := make([]float32, width*(2*halfH+1))
	for i := range bed {
		bed[i] = float32(g.level(m.ScreenToCamera(space.ScreenPx{X: centre.X + float64(i%width-halfW)*unit, Y: centre.Y + float64(i/width-halfH)*unit})))
	}

	const shifts = 2*searchShiftMM + 1
	var best model.Homography
	bestScore := float32(-1)
	for degrees := -float64(searchDegrees); degrees <= searchDegrees; degrees += degreesPerStep {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		var scores [shifts][shifts]float32
		for _, edge := range m.Outline {
			x, y := (edge.At.X-centre.X)/unit, (edge.At.Y-centre.Y)/unit
			col, row := halfW+int(math.Round(x*cos-y*sin)), halfH+int(math.Round(x*sin+y*cos))
			out, gain := step*(int(edge.Out.Y)*width+int(edge.Out.X)), float32(1/edge.Step)
			for i := range shifts * shifts {
				at := (row+(i/shifts-searchShiftMM)*pixelsPerMM)*width + col + (i%shifts-searchShiftMM)*pixelsPerMM
				if at-step*width >= 0 && at+step*width < len(bed) {
					// Capped, so that a few bright edges of the screen's content can't outvote the whole outline.
					scores[i/shifts][i%shifts] += min(max((bed[at+out]-bed[at-out])*gain, 0), 0.7)
				}
			}
		}
		for i := range shifts * shifts {
			if score := scores[i/shifts][i%shifts]; score > bestScore {
				dx, dy := float64(i%shifts-searchShiftMM)*pixelsPerMM*unit, float64(i/shifts-searchShiftMM)*pixelsPerMM*unit
				bestScore, best = score, model.Homography{
					cos, -sin, centre.X + dx - cos*centre.X + sin*centre.Y,
					sin, cos, centre.Y + dy - sin*centre.X - cos*centre.Y,
					0, 0, 1,
				}
			}
		}
	}
	return best
}
