package action

import "time"

// BackendKind is the backendKind of every receipt.
const BackendKind = "robot_hand"

// BatchAction is the action of the receipt of a batch of several.
const BatchAction Type = "batch"

// The reasons of a failure that may have touched the phone. Any other failure's
// reason is its error code.
const (
	ReasonUnknown     = "outcome_unknown"
	ReasonInterrupted = "interrupted_by_restart"
)

// Receipt is the durable record of one idempotency key.
type Receipt struct {
	OrgID          string `json:"orgId"`
	DeviceID       string `json:"deviceId"`
	IdempotencyKey string `json:"idempotencyKey"`
	BackendKind    string `json:"backendKind"`
	Action         Type   `json:"action"`
	// ArgsSummary is in the caller's units, and has no positions for a sensitive action.
	ArgsSummary   map[string]any `json:"argsSummary"`
	ObservedFrame string         `json:"observedFrame,omitempty"`
	// Status is Pending, Committed or Failed. An unknown outcome is Failed, with a Reason that says so.
	Status               Status      `json:"status"`
	RequestedAt          time.Time   `json:"requestedAt"`
	CommittedAt          time.Time   `json:"committedAt,omitzero"`
	Evidence             *Evidence   `json:"evidence,omitempty"`
	DurationMs           int         `json:"durationMs,omitempty"`
	Reason               string      `json:"reason,omitempty"`
	RequiresManualReview bool        `json:"requiresManualReview"`
	Error                *Error      `json:"error,omitempty"`
	Resolution           *Resolution `json:"resolution,omitempty"`
	Actor                Principal   `json:"actor"`
	Pictures             *Pictures   `json:"pictures,omitempty"`
	// CommandID names the action in the rig's journal.
	CommandID string `json:"commandId,omitempty"`
	// Receipts lists the keys of a batch's actions, as far as they began.
	Receipts []string `json:"receipts,omitempty"`
}

// Resolution is what was later proved of an unknown or interrupted action.
type Resolution struct {
	// Outcome is Committed, Failed (nothing happened) or PartlyDone.
	Outcome  Status    `json:"outcome"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Note     string    `json:"note,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
}

// PartlyDone is the outcome of a resolution for which some touches happened and others did not.
const PartlyDone Status = "partial"

// Lookup answers a request for a receipt.
type Lookup struct {
	// Found is false when nothing has begun under the key, which is then safe to use.
	Found   bool     `json:"found"`
	Receipt *Receipt `json:"receipt,omitempty"`
}

// BatchResult answers a batch that began.
type BatchResult struct {
	// Results has one entry for each action that was tried; only the last can have failed.
	Results        []Result `json:"results"`
	Completed      int      `json:"completed"`
	IdempotencyKey string   `json:"idempotencyKey"`
	// Deduplicated means that the results come from the ledger, and this request moved nothing.
	Deduplicated bool         `json:"deduplicated"`
	Others       Others       `json:"others"`
	Observation  *Observation `json:"observation,omitempty"`
}

// Coherent reports whether the result adds up, which Failure relies on.
func (b BatchResult) Coherent() bool {
	n := len(b.Results)
	return n > 0 && (b.Completed == n || b.Completed == n-1 && b.Results[n-1].Error != nil)
}

// Failure is the error that stopped the batch, or nil if it ran to its end.
func (b BatchResult) Failure() *Error {
	if b.Completed == len(b.Results) {
		return nil
	}
	return b.Results[b.Completed].Error
}

// Result is how one action of a batch went.
type Result struct {
	Index    int       `json:"index"`
	Type     Type      `json:"type"`
	OK       bool      `json:"ok"`
	Ms       int64     `json:"ms"`
	Resolved *Resolved `json:"resolved,omitempty"`
	// DurationMs is how long a swipe or a long press really took.
	DurationMs int `json:"durationMs,omitempty"`
	// Receipt is the action's own key. An action refused before dispatch has none.
	Receipt     string      `json:"receipt,omitempty"`
	CommittedAt time.Time   `json:"committedAt,omitzero"`
	Evidence    *Evidence   `json:"evidence,omitempty"`
	Error       *Error      `json:"error,omitempty"`
	Resolution  *Resolution `json:"resolution,omitempty"`
}

// Resolved is where a target turned out to be.
type Resolved struct {
	// Ref is set when the target was an element.
	Ref    int        `json:"ref,omitempty"`
	Center [2]float64 `json:"center"`
}
