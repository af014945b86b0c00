package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

func (s *stack) failWith(err *action.Error) {
	s.rig.Script(func(context.Context, action.Command) action.Outcome {
		return action.Outcome{Status: action.Failed, Error: err}
	})
}

func button(ref, top int) action.Element {
	return action.Element{Ref: ref, Type: "Button", Text: new("Add to cart"), Bounds: [4]int{700, top, 1020, top + 120}, Center: [2]int{860, top + 60}}
}

func TestCandidatesFollowTheReturnedObservation(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	const body = `{"actions":[{"type":"tap","target":{"text":"Add to cart"}}],"observe":"none"}`
	s.failWith(action.Errorf(action.AmbiguousTarget, "Two match.").With("snapshot_id", "snp_old").
		With("candidates", []action.Candidate{button(1, 500).Candidate(), button(2, 800).Candidate()}))

	s.rig.ShowElements("snp_new", button(4, 520), button(7, 820))
	s.call(t, actions, body, "Idempotency-Key", "moved").has(t, 200, `"code":"ambiguous_target"`,
		`"candidates":[{"ref":4,"type":"Button","text":"Add to cart","desc":null,"id":null,"center":[860,580]},{"ref":7,`, `}],"snapshot_id":"snp_new"}`)
	if stored := s.call(t, "GET /v1/phones/demo/receipt?key=moved", "").body; strings.Count(stored, "Add to cart") != 1 {
		t.Errorf("only the caller's target may be stored, and no text from the screen: %s", stored)
	}

	s.rig.ShowElements("snp_newer", button(4, 520))
	var result action.BatchResult
	must(t, json.Unmarshal([]byte(s.call(t, actions, body).body), &result))
	if failure := result.Failure(); failure.Details["snapshot_id"] != nil || failure.Candidates()[1].Ref != 2 {
		t.Errorf("with a candidate gone, the details are %v", failure.Details)
	}
}

func TestTypedTextReachesTheRigAndNoReceipt(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for i, c := range []struct{ action, secret, summary string }{
		{`{"type":"type","text":"hunter2","submit":true}`, "hunter2", `{"length":7,"submit":true}`},
		{`{"type":"unlock","pin":"73915824"}`, "73915824", `{}`},
		{`{"type":"open_url","url":"https://example.com/reset?token=hunter3"}`, "hunter3", `{"url":"https://example.com"}`},
		{`{"type":"tap","target":{"text":"hunter4"},"sensitive":true}`, "hunter4", `{"sensitive":true}`},
	} {
		key := fmt.Sprint("k", i)
		said := s.call(t, actions, `{"actions":[`+c.action+`]}`, "Idempotency-Key", key)
		said.has(t, 200, `"completed":1`)
		receipt := s.call(t, "GET /v1/phones/demo/receipt?key="+key, "")
		receipt.has(t, 200, `"argsSummary":`+c.summary)
		sent, err := json.Marshal(s.rig.Strokes()[i])
		must(t, err)
		if strings.Contains(said.body+receipt.body, c.secret) || !strings.Contains(string(sent), c.secret) {
			t.Errorf("%s\n%s\n%s", said.body, receipt.body, sent)
		}
		s.call(t, actions, `{"actions":[`+strings.Replace(c.action, c.secret, c.secret+"1", 1)+`]}`, "Idempotency-Key", key).has(t, 409, "idempotency_conflict")
	}
}

func TestPartialResultKeepsItsAdviceAndIsNeverRetryable(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	err := action.Errorf(action.PhoneUnavailable, "The board has gone.").Partial()
	err.Next = "The text was typed, and Enter was not pressed."
	s.failWith(err)
	s.call(t, actions, `{"actions":[{"type":"type","text":"a","submit":true}]}`).has(t, 200,
		`"code":"phone_unavailable"`, `"retryable":false,"next":"`+err.Next+`","details":{"partial":true}`)
}

func TestOnlyAnActionThatNeedsNoTouchCommitsWithoutOne(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	s.rig.Script(func(context.Context, action.Command) action.Outcome {
		return action.Outcome{Status: action.Committed, Evidence: &action.Evidence{Touch: action.NoTouch, Seen: action.SeenTarget}}
	})
	s.call(t, actions, `{"observedFrame":"`+s.frame(t)+`","actions":[{"type":"wait_for","target":{"text":"Pay"}},{"type":"tap","target":{"text":"Pay"}}]}`).
		has(t, 200, `"completed":1`, "action_outcome_unknown")
	if sent := s.rig.Strokes(); sent[0].ObservedFrame != "" || sent[1].ObservedFrame != "frm_1" {
		t.Errorf("the frame should guard the first touch: %+v", sent)
	}
}

func TestOpenAPIDescribesTheRoutesAndEveryAction(t *testing.T) {
	t.Parallel()
	got := newStack(t, embedded(t)).call(t, "GET /openapi.json", "")
	got.has(t, 200, `"/v1/phones/{id}/actions"`, `"/v1/phones"`, `"Idempotency-Key"`, `"request_id"`, `"bearer"`, `"#/components/schemas/Batch"`)
	var doc struct {
		Components struct{ Schemas map[string]huma.Schema }
	}
	_ = json.Unmarshal([]byte(got.body), &doc) // a nullable type is a list, which Schema skips
	if types := doc.Components.Schemas["Step"].Properties["type"].Enum; len(types) != len(rigtest.New().Status().Capabilities.Actions)+1 {
		t.Errorf("the action types are %v", types)
	}
}
