package action

import "time"

// RigState says whether a rig takes commands.
type RigState string

// A rig's states.
const (
	Ready    RigState = "ready"
	NotReady RigState = "not_ready"
	Offline  RigState = "offline"
	// Calibrating takes no actions until its calibration has ended.
	Calibrating RigState = "calibrating"
	// Stopped lasts from an emergency stop until a person clears it.
	Stopped RigState = "stopped"
)

// RigStatus is what a rig says of itself.
type RigStatus struct {
	State RigState `json:"state"`
	// Reason says why the rig is not ready, and what to do about it.
	Reason       string       `json:"reason,omitempty"`
	Capabilities Capabilities `json:"capabilities"`
	Clock        Clock        `json:"clock"`
	// LastSeq is the highest Command.Seq that this boot has taken.
	LastSeq uint64 `json:"lastSeq"`
	// LastFence is the highest Command.Fence that the rig has ever taken.
	LastFence uint64 `json:"lastFence,omitempty"`
	// StopID names what a person has to clear: the latest stop, or with none in
	// force, a rejected PIN. Each has a new id, so a late clear cannot undo it.
	StopID string `json:"stopId,omitempty"`
	Vitals Vitals `json:"vitals,omitzero"`
}

// Vitals are a rig's figures for monitoring. Counts run from the start of its process.
type Vitals struct {
	// FrameAgeMs is how long ago the camera's newest frame was exposed.
	FrameAgeMs int64 `json:"frameAgeMs"`
	// CalibrationErrorMM is the worst miss on the calibration's held-out taps.
	CalibrationErrorMM float64 `json:"calibrationErrorMm"`
	// Remaps counts the times that a moved phone or camera was found again.
	Remaps uint64 `json:"remaps"`
	// Unacknowledged is how many outcomes are overdue for their ack.
	Unacknowledged   int    `json:"unacknowledged"`
	BoardReconnects  uint64 `json:"boardReconnects"`
	CameraReconnects uint64 `json:"cameraReconnects"`
	BrokerReconnects uint64 `json:"brokerReconnects"`
}

// Phone is a phone and its rig, as a caller sees them.
type Phone struct {
	ID           string       `json:"id"`
	State        RigState     `json:"state"`
	Reason       string       `json:"reason,omitempty"`
	StopID       string       `json:"stopId,omitempty"`
	Capabilities Capabilities `json:"capabilities"`
}

// Phone leaves out what only a driver of the rig needs.
func (s RigStatus) Phone(id string) Phone {
	return Phone{ID: id, State: s.State, Reason: s.Reason, StopID: s.StopID, Capabilities: s.Capabilities}
}

// PhoneList answers a request for an organisation's phones.
type PhoneList struct {
	Phones []Phone `json:"phones"`
}

// Capabilities state what a rig can do and prove.
type Capabilities struct {
	Screen                 Screen `json:"screen"`
	Actions                []Type `json:"actions"`
	ContactSensor          bool   `json:"contactSensor"`
	SeesHead               bool   `json:"seesHead"`
	FramesAreReferenceable bool   `json:"framesAreReferenceable"`
	// Platform is the phone's system, such as android or ios, when the rig knows it.
	Platform string `json:"platform,omitempty"`
	// Keys names what a key action can press, besides single characters.
	Keys []string `json:"keys,omitempty"`
	// MaxTextLength is how much lower-case prose can be typed within one request. Capitals and symbols take more keys.
	MaxTextLength int    `json:"maxTextLength,omitempty"`
	Limits        Limits `json:"limits,omitzero"`
}

// Limits are those of a rig's board, machine and stylus together.
type Limits struct {
	// Fling is false when a fast swipe comes to rest before it lifts, so that lists do not coast.
	Fling bool `json:"fling"`
	// LongestHoldMs bounds a long press and a swipe.
	LongestHoldMs int `json:"longestHoldMs"`
	// FastestSwipePxS is the top speed of a swipe. A faster one takes longer than asked, and says how long.
	FastestSwipePxS int `json:"fastestSwipePxS"`
}

// ObserveRequest asks for a settled view of the screen, clear of the arm.
type ObserveRequest struct {
	Screenshot bool `json:"screenshot,omitempty"`
	// Width scales the screenshot down; zero keeps it in device pixels.
	Width int `json:"width,omitempty"`
	// SkipElements saves the time that reading the screen takes.
	SkipElements bool `json:"skipElements,omitempty"`
}

// Observation is the screen at one moment.
type Observation struct {
	// FrameID stays the same for as long as the screen shows the same content.
	FrameID    string      `json:"frameId"`
	TakenAt    time.Time   `json:"taken_at"`
	Screen     Screen      `json:"screen"`
	Screenshot *Screenshot `json:"screenshot,omitempty"`
	// MayShowSecrets says that the rig would keep no picture of this screen, because of what was typed on it.
	MayShowSecrets bool `json:"mayShowSecrets,omitempty"`
	// SnapshotID names the refs of Elements, and Text is their compact form.
	SnapshotID string    `json:"snapshot_id,omitempty"`
	Elements   []Element `json:"elements,omitzero"`
	Text       string    `json:"text,omitempty"`
	App        *App      `json:"app,omitempty"`
	Keyboard   *Keyboard `json:"keyboard,omitempty"`
	Truncated  *bool     `json:"truncated,omitempty"`
}

// Show adds what was read from the screen, which an observation that skips its elements is without.
func (o *Observation) Show(ui UI) {
	o.SnapshotID, o.Elements, o.Text = ui.SnapshotID, ui.Elements, ui.Text
	o.App, o.Keyboard, o.Truncated = &ui.App, &ui.Keyboard, &ui.Truncated
}

// Screenshot is the rectified picture of the screen.
type Screenshot struct {
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Data   []byte `json:"data,omitempty"`
}
