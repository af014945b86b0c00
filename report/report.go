// Package report tells how one batch went, as JUnit XML for a CI server and as
// a page for a person. It holds no typed text, and nothing of a sensitive action
// but its type and outcome. Running the batch is left to the caller.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
)

// Run is one attempt at a batch.
type Run struct {
	// Name is the flow's, such as that of its file.
	Name  string
	Key   string
	Began time.Time
	Took  time.Duration
	Batch action.Batch
	// Result is zero when Err says that the batch was not sent, was refused, or lost its answer.
	Result action.BatchResult
	Err    error
}

type outcome string

const (
	committed outcome = "committed"
	failed    outcome = "failed"
	partial   outcome = "partly done"
	unknown   outcome = "unknown"
	refused   outcome = "refused"
	notRun    outcome = "not run"
)

// Report is a run without its secrets.
type Report struct {
	Name, Key, Phone string
	Began            time.Time
	Took             time.Duration
	Replayed         bool
	Outcome          outcome
	// Problem is that of the whole request, when it has no results.
	Problem *problem
	Steps   []step
	// Screen is what the phone showed after a failure, and ScreenText what was read from it.
	Screen     picture
	ScreenText string

	// hushed says that the batch left the screen showing something secret.
	hushed bool
}

type step struct {
	Title, Receipt string
	Outcome        outcome
	Took           time.Duration
	Evidence       *action.Evidence
	Resolution     *action.Resolution
	Problem        *problem
	Pictures       []picture

	secret bool
	// touches are where the stylus came down, and where a swipe ended.
	touches    []action.Point
	candidates []action.Candidate
}

type problem struct {
	Code          action.Code
	Message, Next string
	// Candidates are filled in only once the screen is known to show no secret.
	Candidates []action.Candidate
}

// New reports on a run, with no pictures.
func New(run Run) *Report {
	r := &Report{Name: run.Name, Key: run.Key, Began: run.Began.UTC(), Took: run.Took.Round(time.Millisecond), Replayed: run.Result.Deduplicated, Outcome: committed}
	rest := notRun
	if _, lost := errors.AsType[*client.LostAnswerError](run.Err); lost {
		r.Outcome, rest = unknown, unknown
		r.Problem = &problem{Code: "answer_lost", Message: run.Err.Error(), Next: "Run the same command with this --key. It repeats nothing that has begun."}
	} else if refusal, ok := errors.AsType[*action.Error](run.Err); ok {
		r.Outcome, r.Problem = refused, problemOf(refusal)
	} else if run.Err != nil {
		r.Outcome, r.Problem = refused, &problem{Code: "not_sent", Message: run.Err.Error(), Next: action.NothingDone}
	}
	// A malformed action has no summary, and may have a secret in any field.
	if run.Batch.Validate() != nil {
		return r
	}
	for i, asked := range run.Batch.Actions {
		s := step{Title: title(i, asked), Outcome: rest}
		if i < len(run.Result.Results) {
			r.hushed = r.hushed || asked.IsSecret()
			s.conclude(asked.Action, run.Result.Results[i], r.hushed)
			r.hushed = r.hushed && (s.Outcome != committed || !asked.Type.LeavesScreen() || asked.IsSecret())
			r.Outcome = s.Outcome
		}
		r.Steps = append(r.Steps, s)
	}
	return r
}

// title says no more than a receipt does. Its index is the one that errors and receipts use.
func title(index int, asked action.Step) string {
	text := fmt.Sprintf("%02d %s", index, asked.Type)
	if args := asked.Summary(); len(args) > 0 {
		var plain strings.Builder
		encoder := json.NewEncoder(&plain)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(args) // parsed from JSON
		text += " " + strings.TrimSpace(plain.String())
	}
	return text
}

func (s *step) conclude(asked action.Action, result action.Result, secret bool) {
	s.Receipt, s.Took, s.secret = result.Receipt, time.Duration(result.Ms)*time.Millisecond, secret
	s.Evidence, s.Resolution, s.touches = result.Evidence, result.Resolution, asked.Points()
	if result.Resolved != nil {
		s.touches = []action.Point{{X: result.Resolved.Center[0], Y: result.Resolved.Center[1]}}
	}
	switch {
	case result.Error == nil:
		s.Outcome = committed
		return
	case result.Error.Code == action.OutcomeUnknown:
		s.Outcome = unknown
	case result.Error.IsPartial():
		s.Outcome = partial
	default:
		s.Outcome = failed
	}
	s.Problem, s.candidates = problemOf(result.Error), result.Error.Candidates()
}

func problemOf(err *action.Error) *problem {
	return &problem{Code: err.Code, Message: err.Message, Next: err.Next}
}
