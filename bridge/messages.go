// Package bridge is the MQTT contract and both of its ends: RigEnd serves one
// rig, and LedgerEnd drives many. It assumes that the broker drops, repeats,
// delays and reorders messages, so each end resends until it is answered.
// Remembering what was done is left to the rig's journal and to the ledger.
package bridge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/robothand/robothand/action"
)

const (
	version = 1

	// maxMessageBytes bounds a message to a rig, and maxAnswerBytes one from it, but for a frame.
	maxMessageBytes = 64 << 10
	maxAnswerBytes  = 1 << 20
	// MaxFrameBytes bounds a screenshot.
	MaxFrameBytes = 8 << 20
)

type presence struct {
	V int `json:"v"`
	action.RigStatus
	// Connection counts this process's connections, which tells a late last
	// will from a current one.
	Connection uint64 `json:"connection"`
}

type command struct {
	V int `json:"v"`
	action.Command
}

type commit struct {
	V int `json:"v"`
	action.Outcome
}

type ack struct {
	V         int    `json:"v"`
	CommandID string `json:"commandId"`
	// Status is that of the outcome that was stored.
	Status action.Status `json:"status,omitempty"`
}

// The kinds of query.
const (
	kindClock   = "clock"
	kindOutcome = "outcome"
	kindObserve = "observe"
	kindPicture = "picture"
	kindStop    = "stop"
	kindClear   = "clear"
	kindLive    = "live"

	kindCalibrate       = "calibrate"
	kindCalibrationFile = "calibration_file"
)

type query struct {
	V         int           `json:"v"`
	ID        string        `json:"id"`
	Kind      string        `json:"kind"`
	CommandID string        `json:"commandId,omitempty"`
	Deadline  action.Clock  `json:"deadline,omitzero"`
	Reason    string        `json:"reason,omitempty"`
	StopID    string        `json:"stopId,omitempty"`
	Moment    action.Moment `json:"moment,omitempty"`
	View      action.View   `json:"view,omitempty"`
	action.ObserveRequest

	Request *action.CalibrationRequest `json:"request,omitempty"`
	File    action.CalibrationFile     `json:"file,omitempty"`
}

type reply struct {
	V           int                 `json:"v"`
	ID          string              `json:"id"`
	Error       *action.Error       `json:"error,omitempty"`
	Presence    *presence           `json:"presence,omitempty"`
	Outcome     *action.Outcome     `json:"outcome,omitempty"`
	Observation *action.Observation `json:"observation,omitempty"`
	Calibration *action.Calibration `json:"calibration,omitempty"`
	// FrameSHA256 names the payload on the frame topic that goes with the observation.
	FrameSHA256 string `json:"frameSha256,omitempty"`
}

// liveHeader is the first line of a message on the live topic, and the JPEG is the rest.
type liveHeader struct {
	V int `json:"v"`
	action.LiveFrame
	Error *action.Error `json:"error,omitempty"`
}

func digest(frame []byte) string {
	sum := sha256.Sum256(frame)
	return hex.EncodeToString(sum[:])
}

// header is what can still be read of a message that is otherwise refused.
type header struct {
	V  int    `json:"v"`
	ID string `json:"id"`
	// Deadline tells the rig how long to remember the refusal.
	Deadline action.Clock `json:"deadline"`
}

// decodeRequest reads a message to a rig, strictly.
func decodeRequest(payload []byte, message any) (header, *action.Error) {
	var head header
	if len(payload) > maxMessageBytes {
		return head, action.Errorf(action.BodyTooLarge, "A message may have %d bytes at most.", maxMessageBytes)
	}
	// Whatever is wrong with the header is reported by the strict pass.
	_ = json.Unmarshal(payload, &head)
	if err := action.Decode(payload, message); err != nil {
		return head, err
	}
	if head.V != version {
		return head, action.Errorf(action.ValidationFailed, `The message needs "v": %d.`, version)
	}
	return head, nil
}

// decodeAnswer reads a message from a rig. Unknown fields pass, so that a rig
// can be newer than its ledger.
// v points to the message's version.
func decodeAnswer(payload []byte, message any, v *int) bool {
	return len(payload) <= maxAnswerBytes && json.Unmarshal(payload, message) == nil && *v == version
}
