// Package page is the calibration page: the phone shows what the rig asks for,
// and reports where it is touched. What to show and where to touch is left to
// the calibration package.
//
// The page at URL (which ends in a slash) speaks JSON to the rig:
//
//	POST URL+"hello"          Hello, at first and whenever its size changes
//	GET  URL+"scene?after=N"  waits for a Scene with a Seq above N (0 at first); 204 means ask again
//	POST URL+"shown"          Shown, when that scene is on its way to the glass
//	POST URL+"touch"          Touch, at each lift
//	POST URL+"bye"            nothing, when the page is closed or hidden
//
// Coordinates are device pixels from the page's top left corner. No browser
// says truly where that corner lies on the screen, so the camera measures it.
package page

import (
	"image"
	"math"
)

// Version is the protocol's version.
const Version = 2

// Hello introduces the phone.
type Hello struct {
	Version int `json:"version"`
	// Width and Height are the page's.
	Width  int `json:"width"`
	Height int `json:"height"`
	// ScreenWidth and ScreenHeight are in whole CSS pixels, each of which is Ratio device pixels.
	ScreenWidth  int     `json:"screenWidth"`
	ScreenHeight int     `json:"screenHeight"`
	Ratio        float64 `json:"ratio"`
	// Exact says that those two were not rounded, as on Apple's devices.
	Exact bool `json:"exact,omitempty"`
}

// Screen is the whole screen in device pixels. Chrome rounds its size in CSS
// pixels up, and Firefox to the nearest, which leaves a few candidates for each
// side. Panels are made in round numbers, so the roundest is taken.
func (h Hello) Screen() image.Point {
	side := func(css int) int {
		stated := float64(css) * h.Ratio
		for _, multiple := range []float64{40, 20, 8, 4, 2} {
			if px := multiple * math.Round((stated-h.Ratio/4)/multiple); !h.Exact && px > stated-h.Ratio && px < stated+h.Ratio/2 {
				return int(px)
			}
		}
		return int(math.Round(stated))
	}
	return image.Pt(side(h.ScreenWidth), side(h.ScreenHeight))
}

// Scene fills the page with one grey, and draws white discs on it.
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
	// DrawMs runs from the scene's arrival until the page handed it to the display.
	DrawMs float64 `json:"drawMs"`
}

// Touch is where a contact began, and how long it lasted.
type Touch struct {
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	DurationMs float64 `json:"durationMs"`
	// AgeMs runs from its beginning until this report was sent.
	AgeMs float64 `json:"ageMs"`
}
