package api_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/mcp"
	"github.com/robothand/robothand/bridge/rigtest"
)

func toolCall(name, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, args)
}

// The three shapes of a tool's answer.
const (
	typed = iota
	envelope
	prose
)

type toolAnswer struct {
	answer
	value   map[string]any
	content []struct{ Type, Text, Data, MIMEType string }
}

// tool calls with no handshake. args are the members besides deviceId. It checks that the answer has one of the three shapes.
func (s *stack) tool(t *testing.T, name, args string, headers ...string) toolAnswer {
	t.Helper()
	if name != "list_devices" {
		args = strings.TrimSuffix(`"deviceId":"demo",`+args, ",")
	}
	var (
		got   toolAnswer
		reply struct {
			Result struct {
				IsError           bool
				StructuredContent map[string]any
				Content           json.RawMessage
			}
		}
	)
	raw := s.call(t, "POST /mcp", toolCall(name, "{"+args+"}"), append(headers, "Content-Type", "application/json")...)
	if json.Unmarshal([]byte(raw.body), &reply) != nil || json.Unmarshal(reply.Result.Content, &got.content) != nil {
		t.Fatalf("%s: %+v", name, raw)
	}
	got.body = got.content[0].Text
	result, parses := reply.Result, json.Unmarshal([]byte(got.body), &got.value) == nil
	switch {
	case !result.IsError && parses && reflect.DeepEqual(got.value, result.StructuredContent):
		got.status = typed
	case result.IsError && result.StructuredContent == nil && !parses:
		got.status = prose
	case result.IsError && result.StructuredContent == nil && got.value["code"] != nil && got.value["message"] != nil && got.value["retryable"] != nil:
		got.status = envelope
	default:
		t.Fatalf("%s has none of the shapes: %s", name, raw.body)
	}
	return got
}

func TestToolsActOnTheGrid(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for i, c := range []struct{ tool, args, sent string }{
		{"tap", `"x":500,"y":820`, `{"type":"tap","target":{"x":540,"y":1968}}`},
		{"double_tap", `"x":1000,"y":500`, `{"type":"double_tap","target":{"x":1079,"y":1200}}`},
		{"long_press", `"x":0,"y":500,"durationMs":900`, `{"type":"long_press","target":{"x":0,"y":1200},"duration_ms":900}`},
		{"swipe", `"fromX":500,"fromY":750,"toX":250,"toY":250,"durationMs":400`, `{"type":"swipe","from":{"x":540,"y":1800},"to":{"x":270,"y":600},"duration_ms":400}`},
		{"type_text", `"text":"hello"`, `{"type":"type","text":"hello"}`},
		{"press_key", `"key":"ENTER"`, `{"type":"key","key":"enter"}`},
		{"press_key", `"key":66`, `{"type":"key","key":66}`},
		{"press_key", `"key":"back"`, `{"type":"back"}`},
		{"open_app", `"appId":"com.android.settings"`, `{"type":"open_app","package":"com.android.settings"}`},
		{"wake", ``, `{"type":"wake"}`},
		{"act", `"actions":[{"type":"wait","ms":1},{"type":"tap","target":{"x":100,"y":100}}]`, `{"type":"tap","target":{"x":108,"y":240}}`},
	} {
		s.tool(t, c.tool, c.args).has(t, typed, `"status":"committed"`, `"committedAt":"`, `"idempotencyKey":"auto-`, `"deduplicated":false`, `"count":0`)
		if sent, _ := json.Marshal(s.rig.Strokes()[i].Action); string(sent) != c.sent {
			t.Errorf("%s sent %s", c.tool, sent)
		}
	}
	s.rig.ShowElements("snp_1", button(1, 600))
	s.tool(t, "ui_snapshot", "").has(t, typed, `"frameId":"frm_1`, `"bounds":[648,250,944,300]`, `"center":[796,275]`)
	shot := s.tool(t, "screenshot", "")
	if shot.has(t, typed, `"capturedAt":"`, `"format":"jpeg"`); shot.content[1].Type != "image" || shot.content[1].MIMEType != "image/jpeg" || shot.content[1].Data != "cGljdHVyZQ==" {
		t.Errorf("%+v", shot.content)
	}
	s.tool(t, "list_devices", "").has(t, typed, `"deviceId":"demo"`, `"status":"online"`, `"kind":"robot_hand"`, `"framesAreReferenceable":true`, `"uiTree":true`)
	s.tool(t, "get_usage", "").has(t, typed, `"actions":12`)

	s.failWith(action.Errorf(action.AmbiguousTarget, "Several match.").With("candidates", []action.Candidate{button(1, 600).Candidate()}))
	s.tool(t, "act", `"actions":[{"type":"tap","target":{"text":"Add to cart"}}]`).has(t, envelope, `"completed":0`, `"center":[796,275]}],"snapshot_id":"snp_1"`)
}

func TestToolKeysReplayConflictAndAreLookedUp(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	reader, agent := s.as(t, home, action.Agent, action.ScopeRead), s.as(t, home, action.Agent, action.ScopeControl)
	const key = `"idempotencyKey":"signin-1"`
	s.tool(t, "get_receipt", key, reader...).has(t, typed, `{"found":false}`)
	frame := fmt.Sprintf(`"observedFrame":%q`, s.tool(t, "screenshot", "", agent...).value["frameId"])
	tap := `"x":500,"y":820,` + frame + ","
	s.tool(t, "tap", tap+key, reader...).has(t, envelope, `"code":"forbidden"`)
	first := s.tool(t, "tap", tap+key, agent...)
	s.tool(t, "tap", tap+key, agent...).has(t, typed, `"deduplicated":true`, first.value["committedAt"].(string))
	s.tool(t, "tap", `"x":501,"y":820,`+key).has(t, envelope, `"code":"idempotency_conflict"`)
	s.tool(t, "get_receipt", key, reader...).has(t, typed, `"found":true`, `"action":"tap"`, `"argsSummary":{"x":500,"y":820}`, `"backendKind":"robot_hand"`, frame, key)
	s.tool(t, "tap", tap+`"idempotencyKey":"agent:1"`).has(t, envelope, "reserved")
	for _, args := range []string{`"x":1001,"y":1`, `"x":5`, `"x":"5","y":5`, tap + `"force":1`, tap + `"idempotencyKey":""`, tap + `"idempotencyKey":"café"`, tap + `"idempotencyKey":"` + strings.Repeat("k", 129) + `"`} {
		s.tool(t, "tap", args).has(t, prose, "validating")
	}

	lease := fmt.Sprintf(`"leaseId":%q`, s.tool(t, "acquire_device", "").value["leaseId"])
	s.tool(t, "tap", tap, agent...).has(t, envelope, `"code":"device_leased"`, `"retryable":true`)
	s.tool(t, "tap", tap+lease).has(t, typed, `"byAgent":1`)
	s.tool(t, "release_device", lease).has(t, typed, `"released":true`)
	s.tool(t, "tap", tap, agent...).has(t, envelope, `"code":"others_acted"`, `"byPerson":1`, `"lastAt":"`)
	s.tool(t, "tap", tap+`"refuseIfOthersActed":false`, agent...).has(t, typed, `"count":1`)

	s.failWith(action.Errorf(action.ScreenOff, "It is dark."))
	s.tool(t, "tap", tap+`"idempotencyKey":"dark"`).has(t, envelope, "screen_off")
	s.failWith(action.Errorf(action.OutcomeUnknown, "The link died."))
	s.tool(t, "tap", tap+`"idempotencyKey":"dark"`).has(t, envelope, "screen_off", "new key", `"deduplicated":true`)
	s.tool(t, "tap", tap+`"idempotencyKey":"lost"`).has(t, envelope, "action_outcome_unknown", `"retryable":false`)
	s.tool(t, "get_receipt", `"idempotencyKey":"lost"`).has(t, typed, `"reason":"outcome_unknown"`, `"requiresManualReview":true`)
	if got := len(s.rig.Strokes()); got != 5 {
		t.Errorf("%d strokes", got)
	}
	s.call(t, "POST /mcp", toolCall("wake", `{"deviceId":"demo"}`), "Content-Type", "application/json", "Sec-Fetch-Site", "cross-site").has(t, 403, "cross-origin")
}

func TestRelayOffersTheSameToolsAndShapes(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	near, far := sdk.NewInMemoryTransports()
	ended := make(chan error, 1)
	go func() { ended <- mcp.Relay(t.Context(), s.client, far) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	for _, tool := range listed.Tools {
		if text, _ := json.Marshal(tool); tool.OutputSchema == nil || strings.Contains(string(text), "$ref") || len(listed.Tools) != 16 {
			t.Errorf("of %d tools: %s", len(listed.Tools), text)
		}
	}
	for x, fails := range map[int]bool{500: false, 5000: true} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "tap", Arguments: map[string]any{"deviceId": rigtest.Device.ID, "x": x, "y": 500}})
		if must(t, err); result.IsError != fails || (result.StructuredContent == nil) != fails {
			t.Errorf("%+v", result)
		}
	}
	must(t, session.Close())
	must(t, <-ended)
}
