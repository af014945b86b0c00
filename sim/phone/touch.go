package phone

import (
	"time"

	"github.com/robothand/robothand/space"
)

// Android's gesture rules, at this display's 2.625 pixels to the dp.
const (
	// LongPressAfter is how long a still touch lasts before it is a long press.
	LongPressAfter = 400 * time.Millisecond

	pxPerDp         = 2.625
	slopPx          = 8 * pxPerDp
	doubleTapSlopPx = 100 * pxPerDp
	leastGapMs      = 40
	mostGapMs       = 300
	leastFlingPxS   = 50 * pxPerDp
	mostFlingPxS    = 8000 * pxPerDp
)

// Gesture is what the phone took a touch for.
type Gesture string

// The gestures.
const (
	Tap Gesture = "tap"
	// DoubleTap is the second touch of the pair; the first is a Tap.
	DoubleTap Gesture = "double_tap"
	LongPress Gesture = "long_press"
	// Drag left the slop, and was at rest when it lifted.
	Drag Gesture = "drag"
	// Fling left the slop, and was still moving when it lifted.
	Fling Gesture = "fling"
)

// Touch is one contact that the digitiser registered, in device pixels.
type Touch struct {
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	EndX       float64 `json:"endX"`
	EndY       float64 `json:"endY"`
	DurationMs float64 `json:"durationMs"`
	Gesture    Gesture `json:"gesture"`
	// FurthestPx is the greatest distance from the start.
	FurthestPx float64 `json:"furthestPx"`
	// BoardMs is when it began on the board's clock, and At on the host's.
	BoardMs float64   `json:"boardMs"`
	At      time.Time `json:"at"`
}

// Start is where the touch began.
func (t Touch) Start() space.ScreenPx { return space.ScreenPx{X: t.X, Y: t.Y} }

// End is where the touch lifted.
func (t Touch) End() space.ScreenPx { return space.ScreenPx{X: t.EndX, Y: t.EndY} }

// Moved reports whether the touch left the slop.
func (t Touch) Moved() bool { return t.Gesture == Drag || t.Gesture == Fling }

// Brief reports whether the touch was a tap, alone or of a pair.
func (t Touch) Brief() bool { return t.Gesture == Tap || t.Gesture == DoubleTap }

// Doubles reports whether t is near enough to first, in place and time, to make a double tap.
func (t Touch) Doubles(first Touch) bool {
	gapMs := t.BoardMs - first.BoardMs - first.DurationMs
	return gapMs >= leastGapMs && gapMs <= mostGapMs && space.Distance(first.Start(), t.Start()) <= doubleTapSlopPx
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
