package action

import "math"

// Screen is the shape of a phone's display, in device pixels.
type Screen struct {
	Width        int `json:"width"`
	Height       int `json:"height"`
	CornerRadius int `json:"cornerRadius,omitempty"`
}

// Contains reports whether p is on the display, rounded corners considered.
func (s Screen) Contains(p Point) bool {
	w, h, r := float64(s.Width), float64(s.Height), float64(s.CornerRadius)
	if !(p.X >= 0 && p.X < w && p.Y >= 0 && p.Y < h) {
		return false
	}
	return math.Hypot(max(r-p.X, p.X-(w-r), 0), max(r-p.Y, p.Y-(h-r), 0)) <= r
}

// Check refuses an action that is malformed or that leaves this screen. The
// message names no position, because the action may be sensitive.
func (s Screen) Check(a Action) *Error {
	if err := a.Validate(); err != nil {
		return err
	}
	for _, p := range a.Points() {
		if !s.Contains(p) {
			return Errorf(ValidationFailed, "The %s has a point off the screen, which is %d × %d pixels with corners of radius %d.",
				a.Type, s.Width, s.Height, s.CornerRadius)
		}
	}
	return nil
}
