package action

import (
	"fmt"
	"maps"
)

// Code is the stable name of an error.
type Code string

// The codes. Table gives each its meaning.
const (
	ValidationFailed      Code = "validation_failed"
	CapabilityUnsupported Code = "capability_unsupported"
	PhoneUnavailable      Code = "phone_unavailable"
	DeviceBusy            Code = "device_busy"
	StaleFrame            Code = "stale_frame"
	ScreenOff             Code = "screen_off"
	OutOfReach            Code = "out_of_reach"
	CommandExpired        Code = "command_expired"
	OutcomeUnknown        Code = "action_outcome_unknown"
	InternalError         Code = "internal_error"
	Unauthorized          Code = "unauthorized"
	RouteNotFound         Code = "route_not_found"
	BodyTooLarge          Code = "body_too_large"
	PhoneNotFound         Code = "phone_not_found"
	IdempotencyConflict   Code = "idempotency_conflict"
	UnknownFrame          Code = "unknown_frame"
	RateLimited           Code = "rate_limited"
	ProviderTimeout       Code = "provider_timeout"
	TargetNotFound        Code = "target_not_found"
	AmbiguousTarget       Code = "ambiguous_target"
	StaleSnapshot         Code = "stale_snapshot"
	NoFocusedField        Code = "no_focused_field"
	WaitTimeout           Code = "wait_timeout"
	AppNotFound           Code = "app_not_found"
	TextMismatch          Code = "text_mismatch"
	PINRejected           Code = "pin_rejected"
	ProviderError         Code = "provider_error"
	CapacityUnavailable   Code = "capacity_unavailable"
	RigStopped            Code = "rig_stopped"
	CalibrationLost       Code = "calibration_lost"
	Forbidden             Code = "forbidden"
	NotFound              Code = "not_found"
	DeviceLeased          Code = "device_leased"
	LeaseExpired          Code = "lease_expired"
	OthersActed           Code = "others_acted"
	FrameExpired          Code = "frame_expired"
	NotReviewable         Code = "not_reviewable"
)

// Kind is one row of the error table.
type Kind struct {
	Code       Code
	HTTPStatus int
	Retryable  bool
	Meaning    string
	Next       string
}

// NothingDone opens the next step of each error that left the phone alone.
const NothingDone = "Nothing was done on the phone. "

// Table is the one place that gives an error its status and next step.
var Table = []Kind{
	{ValidationFailed, 400, false, "The request is malformed.", NothingDone + "Correct the request and send it again."},
	{Unauthorized, 401, false, "The API key is missing, wrong or revoked.", "Send the header Authorization: Bearer KEY. The first key is in the file api-key in the ledger's data directory."},
	{Forbidden, 403, false, "The API key lacks the scope, or is an agent's where a person must decide.", "This request did nothing. Use a key that may do it."},
	{NotFound, 404, false, "There is no such key, rig login, receipt or picture.", "Check the name. Pictures expire, and receipts never do."},
	{NotReviewable, 409, false, "The receipt does not require review.", "Read the receipt: its outcome is known, or it has a resolution."},
	{RouteNotFound, 404, false, "The API has no such method and path.", "GET /openapi.json lists the routes."},
	{BodyTooLarge, 413, false, "The request body is over the limit.", NothingDone + "Send a smaller batch."},
	{PhoneNotFound, 404, false, "No rig has announced itself under that id.", "Check the phone's id, and that its rig is running on the same broker and organisation as the ledger."},
	{IdempotencyConflict, 409, false, "The idempotency key belongs to another request.", "This request did nothing. Read the key's receipt, and give a different request a key of its own."},
	{UnknownFrame, 422, false, "The ledger never issued the named frame for this phone.", NothingDone + "Observe, and name the frameId that comes back."},
	{FrameExpired, 410, false, "The named frame is too far back for the ledger to hold.", NothingDone + "Observe, and name the frameId that comes back."},
	{OthersActed, 409, false, "Someone else has acted on the phone since the named frame.", NothingDone + "Observe again and decide afresh, or set refuseIfOthersActed to false."},
	{DeviceLeased, 409, true, "The phone is leased, and the request has no leaseId.", NothingDone + "Send the leaseId, or try again after details.expiresAt."},
	{LeaseExpired, 409, false, "The leaseId is not that of the phone's current lease.", NothingDone + "Acquire the phone again, and observe it before you go on."},
	{CapabilityUnsupported, 422, false, "This rig cannot do that.", NothingDone + "Use an action that the rig's capabilities list."},
	{PhoneUnavailable, 503, true, "The rig, its board or its camera is out of reach.", NothingDone + "Try again in a few seconds."},
	{DeviceBusy, 409, true, "The phone is running another action.", NothingDone + "Try again when that action has ended."},
	{StaleFrame, 409, false, "The screen no longer shows the named frame.", NothingDone + "Observe again and decide afresh."},
	{TargetNotFound, 422, false, "No element on the screen matches the target.", NothingDone + "Choose one of details.candidates, or scroll until the element shows."},
	{AmbiguousTarget, 422, false, "More than one element matches the target.", NothingDone + "Give a text target an nth, or name a candidate by its ref and details.snapshot_id."},
	{StaleSnapshot, 409, false, "The element that the ref named has changed or gone.", NothingDone + "Observe again, and use a ref from that observation."},
	{NoFocusedField, 409, false, "No keyboard is on the screen, so no field has the focus.", NothingDone + "Tap the field, and then type."},
	{WaitTimeout, 504, true, "The target did not appear, or go, in time.", NothingDone + "Observe, and if the screen is still loading, wait again for longer."},
	{AppNotFound, 422, false, "The app is not in the phone's profile, or not on its launcher.", "Install the app on a launcher page, and map its package to its label under apps in the phone's profile."},
	{TextMismatch, 409, false, "The field does not show the text that was typed.", "Nothing was submitted. Observe the field, then type again with clear."},
	{PINRejected, 409, false, "The phone rejected a PIN, and no more are tried.", "Check the PIN. When another attempt is safe, a person runs `robothand clear`."},
	{ProviderError, 502, false, "The screen did not show what the action's next step needs.", "Observe the screen, and check that the rig's phone profile fits this phone."},
	{CapacityUnavailable, 503, true, "The rig has no room for more work.", NothingDone + "Try again in a few seconds."},
	{ScreenOff, 409, false, "The screen is dark.", NothingDone + "Send a wake action, then try again."},
	{OutOfReach, 422, false, "The arm cannot reach that part of the screen.", NothingDone + "Move it towards the middle of the bed and calibrate again."},
	{RigStopped, 409, false, "An emergency stop is in force.", NothingDone + "When the desk is safe, a person runs `robothand clear`."},
	{CalibrationLost, 409, false, "The phone, the camera or the arm is not where it was calibrated.", NothingDone + "Put it back, or run `robothand calibrate`."},
	{CommandExpired, 409, true, "The command was late, superseded or written off, and never started.", NothingDone + "Send the action again."},
	{OutcomeUnknown, 502, false, "The phone may or may not have felt the action.", "Do not repeat it blindly. Observe the screen, work out whether it took effect, and go on from there."},
	{RateLimited, 429, true, "The API key is over its rate, or the API has too many requests open.", "This request did nothing. Send it again in a second."},
	{ProviderTimeout, 504, true, "The batch ran out of time before this action.", "Observe the screen, then send the actions that did not run in a new batch."},
	{InternalError, 500, false, "Something failed inside robothand.", "Observe the screen before you send anything again."},
}

// Kind is the code's row of the table. A code from a newer rig reads as InternalError.
func (c Code) Kind() Kind {
	for _, k := range Table {
		if k.Code == c {
			return k
		}
	}
	return InternalError.Kind()
}

// Error is a failure as a caller sees it.
type Error struct {
	Code      Code           `json:"code"`
	Message   string         `json:"message"`
	Retryable bool           `json:"retryable"`
	Next      string         `json:"next"`
	Details   map[string]any `json:"details,omitempty"`
}

// Errorf makes an error of the table's kind with its own message.
func Errorf(code Code, format string, args ...any) *Error {
	kind := code.Kind()
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Retryable: kind.Retryable, Next: kind.Next}
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s %s", e.Code, e.Message, e.Next) }

// Partial marks the error of an action that stopped after its first touch.
func (e *Error) Partial() *Error {
	if e.IsPartial() {
		return e // it may say what was done
	}
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details["partial"] = true
	e.Retryable = false
	e.Next = "Part of the action reached the phone. Observe the screen before you go on."
	return e
}

// IsPartial reports whether part of the action reached the phone.
func (e *Error) IsPartial() bool { return e != nil && e.Details["partial"] == true }

// With returns a copy of the error that has one more detail.
func (e *Error) With(name string, value any) *Error {
	detailed := *e
	detailed.Details = map[string]any{}
	maps.Copy(detailed.Details, e.Details)
	detailed.Details[name] = value
	return &detailed
}

// Envelope is the body of every HTTP error.
type Envelope struct {
	Error RequestError `json:"error"`
}

// RequestError is an error that fails a whole HTTP request.
type RequestError struct {
	// Type is the family of the code.
	Type string `json:"type"`
	Error
	RequestID string `json:"request_id"`
}
