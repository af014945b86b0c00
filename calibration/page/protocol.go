// Package page is the calibration page: the phone shows what the rig asks for,
// and reports where it is touched. What to show and where to touch is left to
// the calibration package.
//
// The page at URL (which ends in a slash) speaks JSON to the rig:
//
//	POST URL+"hello"          Hello, once
//	GET  URL+"scene?after=N"  waits for a Scene with a Seq above N (0 at first); 204 means ask again
//	POST URL+"shown"          Shown, when that scene is on the glass
//	POST URL+"touch"          Touch, at each lift
//
// All coordinates are device pixels of the whole screen.
package page

// Version is the protocol's version.
const Version = 1

// Hello introduces the phone.
type Hello struct {
	Version int `json:"version"`
	Width   int `json:"width"`
	Height  int `json:"height"`
}

// Scene fills the whole screen with one grey, and draws white discs on it.
type Scene struct {
	Seq   int    `json:"seq"`
	Grey  uint8  `json:"grey"`
	Discs []Disc `json:"discs,omitempty"`
	// Done ends the calibration: the page shows Message and stops asking.
	Done    bool   `json:"done,omitempty"`
	Message string `json:"message,omitempty"`
}

// Disc is a filled circle.
type Disc struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius"`
}

// Shown says that a scene has been drawn.
type Shown struct {
	Seq int `json:"seq"`
}

// Touch is where a contact began, and how long it lasted.
type Touch struct {
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	DurationMs float64 `json:"durationMs"`
}
