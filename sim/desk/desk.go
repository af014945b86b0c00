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
type MM struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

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
	Figure     Figure
}

// Figure is how a machine looks. The zero value is a gantry: a head on an endless beam.
type Figure struct {
	// Hangs is true for a head that has no beam.
	Hangs bool
	// RiseMM is how far the head is above the height at which it travels.
	RiseMM float64
	// Degrees turns the head and its beam anticlockwise, from a beam that enters from +Y.
	Degrees float64
	// BeamMM is the length of a beam that ends, as a forearm does.
	BeamMM float64
	// Struts are the other links. One with no width is absent.
	Struts [6]Strut
}

// Strut is a straight link. Its heights are above a head that travels.
type Strut struct {
	From, To             MM
	FromRiseMM, ToRiseMM float64
	WidthMM              float64
}

// Wear is the harm that a machine has been put to.
type Wear struct {
	// DeepestMM is the furthest that the tip's spring was pushed in by the joints.
	DeepestMM float64 `json:"deepestMm"`
	// TooDeep counts the presses that used up that spring, and so bore on the glass.
	TooDeep int `json:"tooDeep"`
	// Hottest is the solenoid's highest heat, at 1 of which it burns out.
	Hottest float64 `json:"hottest"`
}
