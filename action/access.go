package action

import (
	"slices"
	"time"
)

// Scope is something that an API key may do.
type Scope string

// The scopes. ScopeControl includes ScopeRead, because an action's answer shows the screen.
const (
	ScopeRead    Scope = "phones:read"
	ScopeControl Scope = "phones:control"
	ScopeAdmin   Scope = "admin"
)

// The kinds of principal.
const (
	Person = "person"
	Agent  = "agent"
)

// Principal is whoever holds one API key.
type Principal struct {
	Name string `json:"name"`
	Kind string `json:"kind" enum:"person,agent"`
}

// Grant is what an API key is and may do.
type Grant struct {
	Principal
	Scopes        []Scope `json:"scopes" enum:"phones:read,phones:control,admin" nullable:"false"`
	RatePerSecond int     `json:"ratePerSecond" minimum:"0" doc:"Requests a second, on each ledger. 0 means no limit."`
}

// Allows reports whether the grant covers a scope.
func (g Grant) Allows(scope Scope) bool {
	return slices.Contains(g.Scopes, scope) || scope == ScopeRead && g.Allows(ScopeControl)
}

// Validate refuses a grant that names anything unknown.
func (g Grant) Validate() *Error {
	unknown := func(s Scope) bool { return s != ScopeRead && s != ScopeControl && s != ScopeAdmin }
	switch {
	case g.Kind != Person && g.Kind != Agent:
		return Errorf(ValidationFailed, "A key's kind is person or agent.")
	case len(g.Scopes) == 0 || slices.ContainsFunc(g.Scopes, unknown):
		return Errorf(ValidationFailed, "A key needs one or more of the scopes phones:read, phones:control and admin.")
	case g.RatePerSecond < 0 || g.RatePerSecond > 1e6:
		return Errorf(ValidationFailed, "A key's rate is from 1 to 1000000 requests a second, or 0 for no limit.")
	}
	return CheckID("key name", g.Name)
}

// APIKey is a key as its administrator sees it.
type APIKey struct {
	Grant
	CreatedAt time.Time `json:"createdAt"`
	Revoked   bool      `json:"revoked"`
	Key       string    `json:"key,omitempty" doc:"Given once, when the key is made."`
}

// KeyList answers a request for an organisation's keys.
type KeyList struct {
	Keys []APIKey `json:"keys"`
}

// RigLogin is one rig's way into the broker. Its password is given once.
type RigLogin struct {
	Username string `json:"username"`
	Password string `json:"password"`
}

// Lease reserves a phone for whoever has its id.
type Lease struct {
	LeaseID   string    `json:"leaseId"`
	ExpiresAt time.Time `json:"expiresAt" doc:"Each use puts it off again."`
}

// Release answers the end of a lease.
type Release struct {
	Released bool `json:"released" doc:"False when the lease had ended already."`
}

// Others is what other principals did to a phone since the caller was given the frame that it names.
type Others struct {
	Count    int       `json:"count" doc:"Actions that touched the phone, or may have. It is 0 when no frame is named."`
	ByPerson int       `json:"byPerson"`
	ByAgent  int       `json:"byAgent"`
	FirstAt  time.Time `json:"firstAt,omitzero"`
	LastAt   time.Time `json:"lastAt,omitzero"`
}
