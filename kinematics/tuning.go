package kinematics

import "time"

// Tuning is what calibration has measured of a stylus. A zero field leaves the config's value.
type Tuning struct {
	// Press and Lift are as stylus.press_ms and stylus.lift_ms.
	Press time.Duration `json:"pressNs,omitempty"`
	Lift  time.Duration `json:"liftNs,omitempty"`
	// Clears is the likeliest lift time, where Lift is a safe bound. It times a fling's release.
	Clears time.Duration `json:"clearsNs,omitempty"`
	// Glass matters only where the tip has a height. Wherever it lies more than
	// 5 mm under the config's, a board refuses to move.
	Glass *Plane `json:"glass,omitempty"`
}
