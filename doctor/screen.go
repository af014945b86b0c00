package doctor

import (
	"fmt"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// A picture with less than leastContrast levels shows nothing, and a lit screen under dimLevel too little.
	leastContrast, dimLevel = 20, 70
	// More than glareShare of the screen in pure white is glare, and more than washedShare is the exposure.
	glareShare, washedShare = 0.1, 0.65
	mostBlurPx              = 2.2
	// Reading falls off under leastAcrossPx.
	leastAcrossPx = 500
	// bodyRim is the share of a phone's width, on each side, that is not screen. roughRim also allows for a rough outline.
	bodyRim, roughRim = 0.04, 0.1
	// roughBlack is above the level of a dark screen that no calibration has measured.
	roughBlack = 30
	// statusBar is a share of the screen's height.
	statusBar = 0.04
	// headShare is how far the head reaches from its marker, as a share of the screen's width.
	headShare = 0.2
)

// screen is the phone's screen in one camera's pictures.
type screen struct {
	model *model.Model
	eye   *vision.Eye
	// rough means that only the phone's shape was found, which may be either way up.
	rough bool
}

func newScreen(m *model.Model) screen {
	return screen{model: m, eye: vision.NewEye(nil, m, statusBar*float64(m.Screen.Height))}
}

func (s screen) close() { s.eye.Close() }

// findScreen goes by a calibration that has the screen in its present place, or else by the phone's shape.
func findScreen(shot vision.Shot, calibrated *model.Model) (screen, bool) {
	if calibrated != nil {
		return newScreen(calibrated), true
	}
	body, ok := vision.FindPhone(shot)
	if !ok {
		return screen{}, false
	}
	m, err := modelWithin(shot, inset(body, roughRim), roughBlack)
	if err != nil {
		return screen{}, false
	}
	s := newScreen(m)
	s.rough = true
	return s, true
}

// modelWithin is the camera's half of a calibration, for a screen with these corners.
func modelWithin(shot vision.Shot, corners [4]space.CameraPx, black int) (*model.Model, error) {
	m := &model.Model{
		Screen: action.Screen{Width: int(space.Distance(corners[0], corners[1])), Height: int(space.Distance(corners[1], corners[2]))},
		Camera: model.Camera{Width: shot.Size.X, Height: shot.Size.Y, Black: black},
	}
	m.Camera.Lens = m.Camera.PerfectLens()
	return m, m.FitCorners(corners)
}

// inset moves each side in by a share of the first side's length.
func inset(c [4]space.CameraPx, share float64) (inner [4]space.CameraPx) {
	by := share * space.Distance(c[0], c[1])
	for i, p := range c {
		inner[i] = p
		for _, q := range []space.CameraPx{c[(i+1)%4], c[(i+3)%4]} {
			step := by / space.Distance(p, q)
			inner[i].X, inner[i].Y = inner[i].X+step*(q.X-p.X), inner[i].Y+step*(q.Y-p.Y)
		}
	}
	return inner
}

func covered(shot vision.Shot) bool {
	q, err := shot.Quality(shot.Corners())
	return err == nil && q.Brightest-q.Darkest < leastContrast
}

// judge is for a shot straight from the camera.
func (s screen) judge(shot vision.Shot) []Finding {
	size := Finding{Stage: Camera, Severity: OK, Found: fmt.Sprintf("the screen is about %.0f pixels across", s.acrossPx())}
	if s.acrossPx() < leastAcrossPx {
		size = ScreenSmall.finding().saying("%.0f pixels across", s.acrossPx())
	}
	light, q := s.judgeLight(shot)
	findings := []Finding{size, light}
	switch {
	case light.Cause == ScreenOff:
		return findings
	case q.BlurPx == 0:
		return append(findings, Finding{Stage: Camera, Severity: Skipped, Found: "the screen shows no sharp edge to judge the focus by; show some text"})
	case q.BlurPx > mostBlurPx:
		return append(findings, OutOfFocus.finding().saying("edges are blurred by %.1f pixels", q.BlurPx))
	}
	return append(findings, Finding{Stage: Camera, Severity: OK, Found: fmt.Sprintf("it is in focus: edges are blurred by %.1f pixels", q.BlurPx)})
}

func (s screen) acrossPx() float64 {
	c := s.model.SeenCorners()
	across := min(space.Distance(c[0], c[1])+space.Distance(c[2], c[3]), space.Distance(c[1], c[2])+space.Distance(c[3], c[0])) / 2
	if s.rough {
		across *= (1 - 2*bodyRim) / (1 - 2*roughRim)
	}
	return across
}

func (s screen) judgeLight(shot vision.Shot) (Finding, vision.Quality) {
	glance, err := s.eye.GlanceOf(shot)
	if err != nil {
		return explainCamera(err), vision.Quality{}
	}
	q, err := shot.Quality(s.model.SeenCorners())
	switch {
	case err != nil:
		return explainCamera(err), q
	case !s.eye.Lit(s.eye.Sketch(glance, vision.Mask{})):
		return ScreenOff.finding(), q
	case q.Blown > washedShare:
		return Overexposed.finding().saying("%.0f %% of it is pure white", 100*q.Blown), q
	case q.Blown > glareShare:
		return Glare.finding().saying("%.0f %% of it", 100*q.Blown), q
	case q.Brightest < dimLevel:
		return Underexposed.finding().saying("the screen reaches %d of 255", q.Brightest), q
	}
	if at, ok := glance.Marker(); ok && s.isNear(at) {
		return Finding{Stage: Camera, Severity: Skipped, Found: "the arm is over the screen, where its edges could pass for a lit one's"}, q
	}
	return Finding{Stage: Camera, Severity: OK, Found: "the screen is lit and well exposed, with no glare that hides it"}, q
}

// isNear reports whether a head that is seen at this place hides some of the screen.
func (s screen) isNear(head space.CameraPx) bool {
	reach := headShare * s.acrossPx()
	return !s.eye.Where(func(p space.ScreenPx) bool { return space.Distance(head, s.model.ScreenToCamera(p)) < reach }).Empty()
}
