package action

import "time"

// RigState says whether a rig takes commands.
type RigState string

// A rig's states.
const (
	Ready    RigState = "ready"
	NotReady RigState = "not_ready"
	Offline  RigState = "offline"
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
}

// Capabilities state what a rig can do and prove.
type Capabilities struct {
	Screen                 Screen `json:"screen"`
	Actions                []Type `json:"actions"`
	ContactSensor          bool   `json:"contactSensor"`
	SeesHead               bool   `json:"seesHead"`
	FramesAreReferenceable bool   `json:"framesAreReferenceable"`
}

// ObserveRequest asks for a settled view of the screen, clear of the arm.
type ObserveRequest struct {
	Screenshot bool `json:"screenshot,omitempty"`
	// Width scales the screenshot down; zero keeps it in device pixels.
	Width int `json:"width,omitempty"`
}

// Observation is the screen at one moment.
type Observation struct {
	// FrameID stays the same for as long as the screen shows the same content.
	FrameID    string      `json:"frameId"`
	TakenAt    time.Time   `json:"taken_at"`
	Screen     Screen      `json:"screen"`
	Screenshot *Screenshot `json:"screenshot,omitempty"`
}

// Screenshot is the rectified picture of the screen.
type Screenshot struct {
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Data   []byte `json:"data,omitempty"`
}
