package gantry

import "time"

// A motor judges speed and acceleration over a window, because the rotor's
// spring rides out the 10 ms stairs in which a board really changes speed,
// and the jolt of a corner.
const (
	window  = 20 // samples
	windowS = float64(window*samplePeriod) / float64(time.Second)

	// The most steps in a window, and the most by which two windows may differ.
	stallSteps  = 1.05 * SpeedMMPerS * StepsPerMM * windowS
	stallChange = 1.3 * AccelMMPerS2 * StepsPerMM * windowS * windowS
	// A stalled rotor catches the field again below 25 mm/s.
	pullInSteps = 25 * StepsPerMM * windowS
	// It falls out by one electrical cycle: four full steps of 16 microsteps.
	slipSteps = 64
)

// motor is a stepper that stalls when asked for too much.
type motor struct {
	asked   int
	history [2 * window]int // of asked, one a sample
	oldest  int
	stalled bool
	toMiss  int
}

// pulse reports whether the rotor follows.
func (m *motor) pulse(direction int) bool {
	m.asked += direction
	if m.toMiss > 0 {
		m.toMiss--
		return false
	}
	return !m.stalled
}

// sample judges the recent pulses, and returns the steps that the rotor slips by.
func (m *motor) sample() int {
	middle := m.history[(m.oldest+window)%len(m.history)]
	speed := m.asked - middle
	change := speed - (middle - m.history[m.oldest])
	m.history[m.oldest] = m.asked
	m.oldest = (m.oldest + 1) % len(m.history)

	overload := 0
	switch {
	case exceeds(change, stallChange):
		overload = change
	case exceeds(speed, stallSteps):
		overload = speed
	}
	if m.stalled {
		m.stalled = overload != 0 || exceeds(speed, pullInSteps)
		return 0
	}
	m.stalled = overload != 0
	return -slipSteps * max(-1, min(1, overload))
}

func exceeds(steps int, limit float64) bool { return float64(max(steps, -steps)) > limit }
