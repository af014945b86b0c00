// Package space declares the three coordinate systems of a rig as distinct
// types, so that the compiler refuses a pixel where a millimetre belongs.
// The maps between them live in calibration/model.
package space

import "math"

// ScreenPx is a place on the phone's screen in device pixels, from the top
// left corner. Pixel (i, j) covers [i, i+1) × [j, j+1).
type ScreenPx struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// CameraPx is a place in the camera's raw picture. As in OpenCV, whole numbers
// are the centres of pixels.
type CameraPx struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// ArmMM is a place of the stylus on the plane of the glass, in the machine's
// own millimetres.
type ArmMM struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Point is any of the three, for maths that is the same in each.
type Point interface {
	ScreenPx | CameraPx | ArmMM
}

// XY is a point that has shed its unit.
type XY struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Distance is the straight distance from a to b, in their unit.
func Distance[P Point](a, b P) float64 {
	return math.Hypot(XY(a).X-XY(b).X, XY(a).Y-XY(b).Y)
}

// Between is the point that lies the share t of the way from a to b.
func Between[P Point](a, b P, t float64) P {
	p, q := XY(a), XY(b)
	return P(XY{X: p.X + (q.X-p.X)*t, Y: p.Y + (q.Y-p.Y)*t})
}
