// Package model is the fitted map of one rig, screen → camera → arm, with the
// maths that fits it from lists of points and the file that keeps it. Gathering
// those points is left to the calibration package.
package model

import (
	"math"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

// Model is all that a calibration learns.
type Model struct {
	CreatedAt time.Time     `json:"createdAt"`
	Screen    action.Screen `json:"screen"`
	Camera    Camera        `json:"camera"`
	// ScreenToIdeal maps the screen into the picture that a perfect lens would
	// give, and IdealToArm maps that picture onto the arm's plane. A nudged phone
	// changes only the first.
	ScreenToIdeal Homography `json:"screenToIdeal"`
	IdealToArm    Homography `json:"idealToArm"`
	Arm           Arm        `json:"arm"`
	Stylus        Stylus     `json:"stylus,omitzero"`
	Accuracy      Accuracy   `json:"accuracy"`
	// Marker and Outline let the rig check the map by sight. Either may be missing.
	Marker  *Marker `json:"marker,omitempty"`
	Outline Outline `json:"outline,omitempty"`
}

// Camera is what is known of the camera itself.
type Camera struct {
	Width  int  `json:"width"`
	Height int  `json:"height"`
	Lens   Lens `json:"lens"`
	// DelayMs runs from a change on the screen to the arrival of the first frame that shows it.
	DelayMs int `json:"delayMs"`
	// Black is the grey level, out of 255, of a screen that shows nothing.
	Black    int      `json:"black"`
	Controls Controls `json:"controls,omitzero"`
}

// Controls are the camera's settings that were locked, in its own V4L2 units. Nil means left to the camera.
type Controls struct {
	Focus    *float64 `json:"focus,omitempty"`
	Exposure *float64 `json:"exposure,omitempty"`
}

// Delay is DelayMs as a duration.
func (c Camera) Delay() time.Duration { return time.Duration(c.DelayMs) * time.Millisecond }

// Arm is what is known of the machine.
type Arm struct {
	// Least and Most are the machine's bounds when it was calibrated. Arm
	// coordinates mean something else once they change.
	Least space.ArmMM `json:"least"`
	Most  space.ArmMM `json:"most"`
	// Clear is a place from which the camera saw the screen unobstructed.
	Clear space.ArmMM `json:"clear"`
	Hides Silhouette  `json:"hides"`
	// BacklashMM is the play along each axis. Aim allows for it, and for any Bend.
	BacklashMM space.ArmMM `json:"backlashMm"`
	Bend       *Bend       `json:"bend,omitempty"`
}

// Fits reports whether a machine has the bounds that were calibrated.
func (a Arm) Fits(machine kinematics.Machine) bool {
	least, most := machine.Bounds()
	return a.Least == least && a.Most == most
}

// Accuracy is how the model did on taps that it was not fitted to.
type Accuracy struct {
	HeldOut     int     `json:"heldOut"`
	MeanMM      float64 `json:"meanMm"`
	WorstMM     float64 `json:"worstMm"`
	CameraRMSPx float64 `json:"cameraRmsPx"`
	// FitMM is the RMS error on each fitted tap, when it is left out of the fit.
	FitMM float64 `json:"fitMm"`
}

// ScreenToCamera is where the camera sees a point of the screen.
func (m *Model) ScreenToCamera(p space.ScreenPx) space.CameraPx {
	return m.Camera.Lens.Distort(m.ScreenToIdeal.Apply(space.XY(p)))
}

// ScreenToArm is the place on the bed of a point of the screen; Aim sends the
// head there. The lens drops out, since both maps meet in the ideal picture.
func (m *Model) ScreenToArm(p space.ScreenPx) space.ArmMM {
	return space.ArmMM(m.IdealToArm.Apply(m.ScreenToIdeal.Apply(space.XY(p))))
}

// Centre is the middle of the screen.
func (m *Model) Centre() space.ScreenPx {
	return space.ScreenPx{X: float64(m.Screen.Width) / 2, Y: float64(m.Screen.Height) / 2}
}

// PxPerMM is the screen's density.
func (m *Model) PxPerMM() float64 {
	corner := space.ScreenPx{}
	return space.Distance(corner, m.Centre()) / space.Distance(m.ScreenToArm(corner), m.ScreenToArm(m.Centre()))
}

// Inset returns the nearest point to p that is at least mm inside the screen's edge.
func (m *Model) Inset(p space.ScreenPx, mm float64) space.ScreenPx {
	margin := mm * m.PxPerMM()
	radius := math.Max(float64(m.Screen.CornerRadius), margin)
	// The screen is every point within radius of this core rectangle.
	core := space.ScreenPx{
		X: math.Min(math.Max(p.X, radius), float64(m.Screen.Width)-radius),
		Y: math.Min(math.Max(p.Y, radius), float64(m.Screen.Height)-radius),
	}
	if out := space.Distance(core, p); out > radius-margin {
		return space.Between(core, p, (radius-margin)/out)
	}
	return p
}
