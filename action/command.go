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
	// Actor names who asked. Live frames that may show a secret action are for them alone.
	Actor string `json:"actor,omitempty"`
	// Seq rises with each dispatch to a device; the rig refuses one that does not.
	Seq    uint64 `json:"seq"`
	Action Action `json:"action"`
	// Deadline is the last moment at which the stylus may start down.
	Deadline      Clock  `json:"deadline"`
	ObservedFrame string `json:"observedFrame,omitempty"`
	// Fence is the token of the lease that the command runs under, or 0. The rig
	// refuses one below the highest that it has ever taken.
	Fence uint64 `json:"fence,omitempty"`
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
	// Resolved is where an element was touched. A sensitive action has none.
	Resolved *Resolved `json:"resolved,omitempty"`
	// Pictured means that the rig keeps pictures from before and after, for a time.
	Pictured bool `json:"pictured,omitempty"`
	// StagesMs is where the rig's time went, by stage. A repeated outcome has none, and
	// nor has a sensitive action, whose travel would give its place away.
	StagesMs map[string]float64 `json:"stagesMs,omitempty"`
}

// The stages of an action on a rig.
const (
	// StageQueue is the wait for the arm, and StageLook all that comes before it sets off: parking, settling, reading.
	StageQueue = "queue"
	StageLook  = "look"
	// StageTravel ends as the stylus is sent down, and StageTouch when it is clear of the glass.
	StageTravel = "travel"
	StageTouch  = "touch"
	// StageEvidence is the wait for proof after the last touch, and StageJournal the sync of the outcome.
	StageEvidence = "evidence"
	StageJournal  = "journal"
)

// Evidence names what was seen of a committed action.
type Evidence struct {
	// Touch is TouchBySensor, TouchByCamera, TouchByReading or NoTouch.
	Touch string `json:"touch"`
	// Place is PlaceByBoard or PlaceByCamera.
	Place string `json:"place,omitempty"`
	// Seen names what the screen was read to show afterwards, such as SeenText.
	Seen string `json:"seen,omitempty"`
	// ContactMs is the least time for which the sensor is proven to have been closed.
	ContactMs int `json:"contactMs,omitempty"`
}

// The kinds of evidence.
const (
	TouchBySensor = "contact_sensor"
	TouchByCamera = "screen_reaction"
	PlaceByBoard  = "board_position"
	PlaceByCamera = "camera"
	// TouchByReading is for typing on a rig with no sensor: the field was read back.
	TouchByReading = "read_back"
	// NoTouch is for an action whose aim the screen showed without one.
	NoTouch = "none"
	// PlaceByWire is for a button that has an actuator of its own.
	PlaceByWire = "wired_button"

	SeenText     = "text"
	SeenDots     = "dots"
	SeenTarget   = "target"
	SeenGone     = "target_gone"
	SeenLit      = "screen_lit"
	SeenUnlocked = "unlocked"
)

// Proves reports whether the evidence is enough to commit an action of this type.
func (e *Evidence) Proves(t Type) bool {
	if e != nil && e.Touch == NoTouch {
		return e.Seen != "" && (t == WaitFor || t == Wake || t == Unlock || t == TypeText)
	}
	return e != nil && e.Touch != "" && e.Place != ""
}

// AcknowledgedBy reports whether an ack that names this status, or none, is for
// the outcome. A late ack of an unknown outcome is not for the proof that replaced it.
func (o Outcome) AcknowledgedBy(stored Status) bool { return stored == "" || stored == o.Status }
