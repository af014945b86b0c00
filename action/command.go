package action

// Clock is a reading of one rig process's monotonic clock.
type Clock struct {
	BootID string `json:"bootId"`
	Ms     int64  `json:"ms"`
}

// Command asks a rig for one action. Sending it again never repeats the action.
type Command struct {
	ID             string `json:"id"`
	IdempotencyKey string `json:"idempotencyKey"`
	// Seq rises with each dispatch to a device; the rig refuses one that does not.
	Seq    uint64 `json:"seq"`
	Action Action `json:"action"`
	// Deadline is the last moment at which the stylus may start down.
	Deadline      Clock  `json:"deadline"`
	ObservedFrame string `json:"observedFrame,omitempty"`
	// Next is where the following command will probably tap, so that the arm can
	// set off early. It is a hint, and never causes a touch.
	Next *Point `json:"next,omitempty"`
}

// Status is what a rig knows of a command.
type Status string

// The outcome rule's four states.
const (
	// Pending: the command is still running.
	Pending Status = "pending"
	// Committed: there is evidence of the touch and of its place.
	Committed Status = "committed"
	// Failed: the stylus was never sent down, and never will be.
	Failed Status = "failed"
	// Unknown: the phone may or may not have felt it.
	Unknown Status = "unknown"
)

// Outcome is a rig's answer to a command.
type Outcome struct {
	CommandID string `json:"commandId"`
	Status    Status `json:"status"`
	// Error is set when Status is Failed or Unknown.
	Error    *Error    `json:"error,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	// DurationMs is how long a swipe or a long press really took.
	DurationMs int `json:"durationMs,omitempty"`
}

// Evidence names what was seen of a committed action.
type Evidence struct {
	// Touch is TouchBySensor or TouchByCamera.
	Touch string `json:"touch"`
	// Place is PlaceByBoard or PlaceByCamera.
	Place string `json:"place"`
	// ContactMs is the least time for which the sensor is proven to have been closed.
	ContactMs int `json:"contactMs,omitempty"`
}

// The kinds of evidence.
const (
	TouchBySensor = "contact_sensor"
	TouchByCamera = "screen_reaction"
	PlaceByBoard  = "board_position"
	PlaceByCamera = "camera"
)
