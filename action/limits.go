package action

// Limits are those of a rig's board, machine and stylus together.
type Limits struct {
	// Fling is false when a fast swipe comes to rest before it lifts, so that lists do not coast.
	Fling bool `json:"fling"`
	// LongestHoldMs bounds a long press and a swipe.
	LongestHoldMs int `json:"longestHoldMs"`
	// FastestSwipePxS is the top speed of a swipe. A faster one takes longer than asked, and says how long.
	FastestSwipePxS int `json:"fastestSwipePxS"`
}
