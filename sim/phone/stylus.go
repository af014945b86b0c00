package phone

import (
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// Stylus is what the tip has done, whether or not the digitiser felt it.
type Stylus struct {
	Down    bool `json:"down"`
	Presses int  `json:"presses"`
	// LongestDownMs includes a press that has not ended.
	LongestDownMs float64 `json:"longestDownMs"`
	// PressesOutside counts presses that were off the screen at any moment.
	PressesOutside int `json:"pressesOutside"`
	// Drags counts presses that left the touch slop.
	Drags int `json:"drags"`
}

// Record is all that has happened on the glass.
type Record struct {
	Touches []Touch
	Stylus  Stylus
}

// Since leaves out what an earlier record of the same phone holds, such as a
// calibration. The longest press is kept only if it is a new one.
func (r Record) Since(earlier Record) Record {
	r.Touches = r.Touches[len(earlier.Touches):]
	r.Stylus.Presses -= earlier.Stylus.Presses
	r.Stylus.PressesOutside -= earlier.Stylus.PressesOutside
	r.Stylus.Drags -= earlier.Stylus.Drags
	if r.Stylus.LongestDownMs == earlier.Stylus.LongestDownMs {
		r.Stylus.LongestDownMs = 0
	}
	return r
}

// stylusWatch keeps a Stylus up to date.
type stylusWatch struct {
	Stylus
	start            sample
	outside, dragged bool
}

func (w *stylusWatch) see(phase desk.Phase, p sample, inside bool) {
	if phase == desk.Down {
		w.Presses++
		w.start, w.outside, w.dragged = p, false, false
	}
	w.Down = phase != desk.Up
	w.LongestDownMs = max(w.LongestDownMs, milliseconds(p.time-w.start.time))
	if !inside && !w.outside {
		w.outside = true
		w.PressesOutside++
	}
	if space.Distance(w.start.at, p.at) > slopPx && !w.dragged {
		w.dragged = true
		w.Drags++
	}
}
