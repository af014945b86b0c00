package model

import (
	"errors"
	"math"
	"slices"

	"github.com/robothand/robothand/space"
)

// agreeMM is how closely an explanation must fit what was seen.
const agreeMM = 0.25

// Cause is what moved.
type Cause string

// The causes that a picture can tell apart.
const (
	PhoneMoved  Cause = "the phone"
	CameraMoved Cause = "the camera"
)

// ErrUnexplained means that no one movement accounts for what the camera sees.
var ErrUnexplained = errors.New("more than one of the phone, the camera and the head has moved")

// Explain decides why the phone is now seen as in found, which came from Moved,
// and gives the model to go on with. heads are sightings of the marker at two or
// more places well apart. If the marker is where it always was, the phone moved.
// If it has moved along with the phone, the camera did.
func (m *Model) Explain(found *Model, heads []MarkerSighting) (*Model, Cause, error) {
	if miss, spread := m.Misses(heads); math.Hypot(miss.X, miss.Y)+spread <= agreeMM && m.sameShape(found) {
		return found, PhoneMoved, nil
	}

	// Screen to arm is then as it was, and only the picture of both has changed.
	idealToScreen, err := found.ScreenToIdeal.inverse()
	if err != nil {
		return nil, "", err
	}
	reframed, marker := *found, *m.Marker
	reframed.IdealToArm, reframed.Marker = idealToScreen.then(m.ScreenToIdeal).then(m.IdealToArm), &marker
	miss, spread := reframed.Misses(heads)

	// A camera that slid moves the marker a little further than the glass, and
	// one that swivelled does not; anything between the two may be the case.
	middle := m.Camera.Lens.Centre
	was, is := m.CameraToArm(middle), reframed.CameraToArm(middle)
	slide := space.XY{X: (was.X - is.X) * marker.parallax(), Y: (was.Y - is.Y) * marker.parallax()}
	share := min(max((miss.X*slide.X+miss.Y*slide.Y)/(slide.X*slide.X+slide.Y*slide.Y+1e-9), 0), 1)
	if math.Hypot(miss.X-share*slide.X, miss.Y-share*slide.Y)+spread > agreeMM {
		return nil, "", ErrUnexplained
	}
	marker.X[0], marker.Y[0] = marker.X[0]+miss.X*(1+marker.parallax()), marker.Y[0]+miss.Y*(1+marker.parallax())
	return &reframed, CameraMoved, nil
}

// Doubt is how far off the head could be placed by sight, had the camera slid
// where found takes the phone to have moved.
func (m *Model) Doubt(found *Model) (mm float64) {
	for _, p := range m.corners() {
		mm = math.Max(mm, space.Distance(m.ScreenToArm(p), found.ScreenToArm(p))*math.Abs(m.Marker.parallax()))
	}
	return mm
}

// Misses gives the mean step from where the tip should be to where the marker puts it, and the furthest of any from that.
func (m *Model) Misses(heads []MarkerSighting) (mean space.XY, spread float64) {
	var each []space.ArmMM
	for _, h := range heads {
		tip := m.TipUnder(h.Seen)
		miss := space.ArmMM{X: tip.X - h.Tip.X, Y: tip.Y - h.Tip.Y}
		mean.X, mean.Y, each = mean.X+miss.X/float64(len(heads)), mean.Y+miss.Y/float64(len(heads)), append(each, miss)
	}
	for _, miss := range each {
		spread = math.Max(spread, space.Distance(miss, space.ArmMM(mean)))
	}
	return mean, spread
}

// sameShape reports whether the phone has only slid and turned, and still lies
// flat. It is measured in the screen's pixels, which are square where a machine's millimetres may not be.
func (m *Model) sameShape(found *Model) bool {
	idealToScreen, err := m.ScreenToIdeal.inverse()
	move, corners := found.ScreenToIdeal.then(idealToScreen), m.corners()
	for i, p := range corners {
		for _, q := range corners[:i] {
			now := space.Distance(space.ScreenPx(move.Apply(space.XY(p))), space.ScreenPx(move.Apply(space.XY(q))))
			if err != nil || math.Abs(now-space.Distance(p, q)) > 2*agreeMM*m.PxPerMM() {
				return false
			}
		}
	}
	return true
}

func (m *Model) corners() []space.ScreenPx {
	w, h := float64(m.Screen.Width), float64(m.Screen.Height)
	return []space.ScreenPx{{}, {X: w}, {X: w, Y: h}, {Y: h}}
}

// InView reports whether the camera sees the whole screen.
func (m *Model) InView() bool {
	return !slices.ContainsFunc(m.corners(), func(p space.ScreenPx) bool { return !m.Camera.sees(m.ScreenToCamera(p)) })
}

func (c Camera) sees(p space.CameraPx) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < float64(c.Width) && p.Y < float64(c.Height)
}

// Turned is the model in the upright coordinates of a user interface that is
// turned clockwise on this model's screen. All that uses a model then works the same in landscape.
func (m *Model) Turned(quarters int) *Model {
	if quarters%4 == 0 {
		return m
	}
	w := float64(m.Screen.Width)
	turned := m.Moved(Homography{0, -1, w, 1, 0, 0, 0, 0, 1})
	turned.Screen.Width, turned.Screen.Height, turned.Outline = m.Screen.Height, m.Screen.Width, nil
	for _, e := range m.Outline {
		turned.Outline = append(turned.Outline, Edge{At: space.ScreenPx{X: e.At.Y, Y: w - e.At.X}, Out: space.XY{X: e.Out.Y, Y: -e.Out.X}, Step: e.Step})
	}
	return turned.Turned(quarters - 1)
}

// Centred reports whether the screen lies in the middle of the outline. If so,
// a phone that is laid the other way up still has its screen in the same place.
func (m *Model) Centred() bool {
	body, known := m.BodyCentre()
	return known && 2*space.Distance(body, m.Centre()) <= agreeMM*m.PxPerMM()
}

// BodyCentre is the middle of the outline. It is the screen's, and not known, when a side has no edge.
func (m *Model) BodyCentre() (_ space.ScreenPx, known bool) {
	places := map[space.XY][]float64{}
	for _, e := range m.Outline {
		places[e.Out] = append(places[e.Out], (e.At.X-m.Centre().X)*e.Out.X+(e.At.Y-m.Centre().Y)*e.Out.Y)
	}
	usual := func(out space.XY) float64 {
		if len(places[out]) == 0 {
			return math.NaN()
		}
		slices.Sort(places[out])
		return places[out][len(places[out])/2]
	}
	dx, dy := usual(space.XY{X: 1})-usual(space.XY{X: -1}), usual(space.XY{Y: 1})-usual(space.XY{Y: -1})
	if math.IsNaN(dx + dy) {
		return m.Centre(), false
	}
	return space.ScreenPx{X: m.Centre().X + dx/2, Y: m.Centre().Y + dy/2}, true
}
