package kinematics

import "math"

// trapezoid is one motor's move: it speeds up, cruises, and slows down.
type trapezoid struct{ lengthMM, accelMMS2 float64 }

// seconds is the time at a cruising speed that the move is long enough to reach.
func (t trapezoid) seconds(speed float64) float64 {
	return t.lengthMM/speed + speed/t.accelMMS2
}

// speedFor inverts seconds. For a time that is too short, it is the speed at
// which the two ramps meet.
func (t trapezoid) speedFor(seconds float64) float64 {
	slack := seconds*seconds - 4*t.lengthMM/t.accelMMS2
	if seconds <= 0 || slack <= 0 {
		return math.Sqrt(t.lengthMM * t.accelMMS2)
	}
	// This form of the smaller root keeps its precision on very slow moves.
	return 2 * t.lengthMM / (seconds + math.Sqrt(slack))
}
