// Package invariants checks what callers were told against what the bench's
// phone felt. It does no I/O: gathering the history is left to each test.
package invariants

import (
	"fmt"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/phone"
)

// Invariant is one of the six promises.
type Invariant int

// The invariants, by their numbers.
const (
	OneActionPerKey Invariant = iota + 1
	CommittedWasFelt
	FailedWasNotFelt
	OutcomesSurvive
	StylusIsSafe
	DeadNeverStarts
)

func (i Invariant) String() string {
	return fmt.Sprintf("invariant %d (%s)", int(i), map[Invariant]string{
		OneActionPerKey:  "one key touches for at most one action",
		CommittedWasFelt: "committed means felt, in its place",
		FailedWasNotFelt: "a plain failure means nothing was felt",
		OutcomesSurvive:  "an outcome that was seen survives",
		StylusIsSafe:     "the stylus never stays down, strays or drags",
		DeadNeverStarts:  "an expired or written-off command never starts",
	}[i])
}

// Outcome is what a caller was told.
type Outcome string

// The outcomes. The last four are recorded, and so final for their key.
const (
	// NoAnswer is a lost reply, a timeout, or a reply of pending.
	NoAnswer Outcome = ""
	// Refused did nothing and left the key as it was: busy, offline, invalid, or in conflict.
	Refused   Outcome = "refused"
	Committed Outcome = "committed"
	// Failed is a recorded failure in which nothing was done.
	Failed  Outcome = "failed"
	Partial Outcome = "partial"
	// Unknown includes interrupted_by_restart.
	Unknown Outcome = "unknown"
)

func (o Outcome) recorded() bool { return o != NoAnswer && o != Refused }

// Receipt is what is on record for a key.
type Receipt struct {
	Outcome Outcome
	// Resolution is Committed or Failed, once an unknown outcome has been settled.
	Resolution Outcome
	// ResolvedAt may be left zero.
	ResolvedAt time.Time
}

// Attempt is one request for one action. Times are the host's.
type Attempt struct {
	// Key is empty for a request with no key, which is its own action and has no receipt.
	Key    string
	Action action.Action
	// Sent is read before the request leaves, and Answered after its reply arrives.
	Sent, Answered time.Time
	Told           Receipt
	// Batch is shared by actions that must run in the order in which they are listed.
	Batch string
	// Astray says that a fault moved the tip off its aim, so that an unknown or
	// partial outcome may have touched anywhere. It never excuses a commit.
	Astray bool
	// Slid says that a hand moved the phone or the head while the stylus was down, which
	// the phone may feel as one drag. It never excuses a commit either.
	Slid bool
}

// History is one run on one phone.
type History struct {
	Attempts []Attempt
	// Receipts is every key's receipt as read at the end, after any crashes; a
	// key that was not found is left out. Nil means that there is no ledger to read.
	Receipts map[string]Receipt
	// Dead gives the moment after which a key's command may not start. The zero
	// time is for a command that was written off, and may never start.
	Dead map[string]time.Time
	// Record is what the bench saw during these attempts and no others.
	Record phone.Record
	// ToleranceMM is how far from its target a touch may land.
	ToleranceMM float64
}

// NoTouch is Violation.Touch when no one touch is at fault.
const NoTouch = -1

// Violation is one broken promise.
type Violation struct {
	Invariant Invariant
	// Key is empty when no key can be blamed.
	Key string
	// Touch is an index into Record.Touches, or NoTouch.
	Touch  int
	Detail string
}

func (v Violation) String() string {
	text := v.Invariant.String()
	if v.Key != "" {
		text += fmt.Sprintf(", key %q", v.Key)
	}
	if v.Touch != NoTouch {
		text += fmt.Sprintf(", touch %d", v.Touch)
	}
	return text + ": " + v.Detail
}

// Check lists the violations in a history. It finds none exactly when some
// assignment of all the touches to the actions keeps every invariant. When it
// finds some, they are those of the least damning assignment that it met.
func Check(h History) []Violation {
	claims, violations := gatherClaims(h)
	m := matcher{touches: h.Record.Touches, toleranceMM: h.ToleranceMM}
	verdict := m.match(claims)
	violations = append(violations, m.blame(claims, verdict)...)
	return append(violations, checkStylus(h.Record, claims, verdict)...)
}
