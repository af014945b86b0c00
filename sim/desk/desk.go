// Package desk is where the parts of the virtual bench meet: true positions on
// the bed, and what the robot and the phone know of each other. The rig never
// sees any of it.
package desk

import "time"

// The reference gantry's travel. The phone lies near the middle with its long
// side along X, and the beam enters from +Y. Home is at +X, +Y.
const (
	TravelXMM = 220
	TravelYMM = 140
)

// MM is a true place on the bed, seen from above: X to the right, Y up.
type MM struct{ X, Y float64 }

// Phase is a moment in one contact of the tip.
type Phase int

// A contact is one Down, any number of Moves, and one Up.
const (
	Down Phase = iota
	Move
	Up
)

// Contact is the tip on whatever lies beneath it.
type Contact struct {
	Phase Phase
	At    MM
	// Time is on the board's clock, which never goes back, even over a reset.
	Time time.Duration
	// Grounded is false when the tip has lost its ground, so no digitiser feels it.
	Grounded bool
}

// Glass is what the tip presses on.
type Glass interface {
	// Feel takes each Down and Up, and between them a Move at least every 5 ms
	// of the board's clock, even when the tip stands still. It must not block.
	Feel(Contact)
}

// Pose is the robot as the camera sees it.
type Pose struct {
	Tip        MM
	StylusDown bool
}
