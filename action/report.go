package action

import "time"

// Filter picks the receipts of actions. A field at its zero value picks all.
type Filter struct {
	Phone  string    `query:"phone"`
	Action Type      `query:"action"`
	Status Status    `query:"status" enum:"pending,committed,failed"`
	Actor  string    `query:"actor" doc:"The name of an API key."`
	Review bool      `query:"review" doc:"Only those that require manual review."`
	Since  time.Time `query:"since" doc:"Requested at or after this time."`
	Until  time.Time `query:"until" doc:"Requested before this time."`
}

// MaxPageSize is the most receipts that one request lists.
const MaxPageSize = 1000

// ReceiptPage is a part of a list of receipts, newest first.
type ReceiptPage struct {
	Receipts []Receipt `json:"receipts"`
	Next     int64     `json:"next,omitempty" doc:"The cursor of the next page, if there is one."`
}

// Tally counts the receipts of actions by their status.
type Tally struct {
	Actions     int `json:"actions"`
	Committed   int `json:"committed"`
	Failed      int `json:"failed"`
	Pending     int `json:"pending"`
	NeedsReview int `json:"needsReview" doc:"Those of the failed that require manual review."`
}

// Plus is the sum of two tallies.
func (t Tally) Plus(u Tally) Tally {
	return Tally{t.Actions + u.Actions, t.Committed + u.Committed, t.Failed + u.Failed, t.Pending + u.Pending, t.NeedsReview + u.NeedsReview}
}

// Usage is counted from the receipts each time that it is asked for.
type Usage struct {
	OrgID string `json:"orgId"`
	Tally
	ByDevice map[string]Tally `json:"byDevice"`
	ByAction map[string]Tally `json:"byAction"`
}

// Verdict is a person's finding about an action whose outcome is unknown.
type Verdict struct {
	Key     string `json:"key"`
	Outcome Status `json:"outcome" enum:"committed,failed,partial" doc:"failed means that nothing happened on the phone."`
	Note    string `json:"note,omitempty" maxLength:"500"`
}

// Moment says which of an action's two pictures is meant.
type Moment string

// The moments.
const (
	Before Moment = "before"
	After  Moment = "after"
)

// Pictures are the paths, on the API, of an action's pictures.
type Pictures struct {
	Before string  `json:"before"`
	After  string  `json:"after"`
	Touch  []Point `json:"touch,omitempty" doc:"The place of a touch, or both ends of a swipe, as shares of the pictures' width and height."`
}

// IsSecret reports whether a picture of the action could show what is typed or sensitive.
func (a Action) IsSecret() bool {
	return a.Sensitive || a.Type == TypeText || a.Type == OpenURL || a.Type == Unlock || len(a.Key.Name()) == 1
}

// LeavesScreen reports whether an action of this type, once committed, has put away whatever was typed.
func (t Type) LeavesScreen() bool { return t == Home || t == OpenApp || t == CloseApp }
