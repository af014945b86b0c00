package api_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
)

const (
	actions = "POST /v1/phones/demo/actions"
	tapBody = `{"actions":[{"type":"tap","target":{"x":540,"y":950}}]}`
)

type answer struct {
	status int
	header http.Header
	body   string
}

// call sends the API key unless headers, which are names and values in turn, have their own.
func (s *stack) call(t *testing.T, route, body string, headers ...string) answer {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, s.url+path, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	if request.Header["Authorization"] == nil {
		request.Header.Set("Authorization", "Bearer "+apiKey)
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (a answer) has(t *testing.T, status int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if a.status != status || !strings.Contains(a.body, part) {
			t.Errorf("want %d with %s, got %d %s", status, part, a.status, a.body)
		}
	}
}

func TestRoutesUseTheContractsFieldNames(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	const receipt = "GET /v1/phones/demo/receipt?key=k"
	s.call(t, receipt, "").has(t, 200, `{"found":false}`)
	s.call(t, "GET /v1/phones/demo/observe?screenshot=true", "").has(t, 200,
		`"frameId":"frm_1_`, `"taken_at":"`, `"screenshot":{"format":"jpeg","width":1080,"height":2400,"data":"cGljdHVyZQ=="}`)

	frame := s.frame(t)
	body := `{"actions":[{"type":"tap","target":{"x":540,"y":950}}],"observedFrame":"` + frame + `","observe":"screenshot"}`
	// As curl -d sends it.
	s.call(t, actions, body, "Idempotency-Key", "k", "Content-Type", "application/x-www-form-urlencoded").has(t, 200,
		`{"results":[{"index":0,"type":"tap","ok":true,"ms":`, `"resolved":{"center":[540,950]}`, `"receipt":"k/0"`,
		`"completed":1`, `"deduplicated":false`, `"observation":{`, `"width":720`)
	s.call(t, actions, body, "Idempotency-Key", "k").has(t, 200, `"deduplicated":true`)
	s.call(t, receipt, "").has(t, 200,
		`{"found":true,"receipt":{"orgId":"org_local","deviceId":"demo","idempotencyKey":"k","backendKind":"robot_hand","action":"tap",`,
		`"argsSummary":{"x":540,"y":950},"observedFrame":"`+frame+`","status":"committed","requestedAt":"`, `"committedAt":"`)

	s.rig.Show("frm_2", []byte("another"))
	s.call(t, actions, body).has(t, 200, `"ok":false`, `"error":{"code":"stale_frame"`, `"completed":0`, `"frameId":"frm_2_`)
	if got := len(s.rig.Strokes()); got != 1 {
		t.Errorf("%d strokes", got)
	}
}

func TestRefusalsHaveAnEnvelopeAndMoveNothing(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	s.rig.SetState(action.NotReady, "Plug the board in.")
	unavailable := s.call(t, actions, tapBody)
	unavailable.has(t, 503, `"type":"provider_error"`, "Plug the board in.", `"retryable":true`, `"retry_after_seconds":2`)
	if got := unavailable.header.Get("Retry-After"); got != "2" {
		t.Errorf("Retry-After: %q", got)
	}
	s.rig.SetState(action.Ready, "")
	s.call(t, actions, `{"actions":[{"type":"wait","ms":1}]}`, "Idempotency-Key", "used").has(t, 200, `"completed":1`)

	for _, c := range []struct {
		code              action.Code
		route, body, says string
		headers           []string
	}{
		{action.Unauthorized, actions, tapBody, "API key", []string{"Authorization", ""}},
		{action.Unauthorized, "GET /v1/phones/demo/observe", "", "API key", []string{"Authorization", "Bearer wrong"}},
		{action.Unauthorized, "GET /v1/phones/demo/receipt?key=used", "", "API key", []string{"Authorization", apiKey}},
		{action.RouteNotFound, "GET /v1/phones/demo/actions", "", "no route", nil},
		{action.ValidationFailed, actions, "", "body", nil},
		{action.ValidationFailed, actions, `{"actions":`, "malformed", nil},
		{action.ValidationFailed, actions, strings.Replace(tapBody, "target", "at", 1), `"at" is unknown`, nil},
		{action.ValidationFailed, actions, strings.Replace(tapBody, "950", "2400", 1), "off the screen", nil},
		{action.ValidationFailed, actions, tapBody, "reserved", []string{"Idempotency-Key", "agent:1"}},
		{action.ValidationFailed, actions, tapBody, "not empty", []string{"Idempotency-Key", ""}},
		{action.ValidationFailed, actions, tapBody, "once", []string{"Idempotency-Key", "a", "Idempotency-Key", "b"}},
		{action.ValidationFailed, "POST /v1/phones/a%2Fb/actions", tapBody, "phone id", nil},
		{action.ValidationFailed, "GET /v1/phones/+/observe", "", "phone id", nil},
		{action.ValidationFailed, "GET /v1/phones/demo/observe?screenshot=maybe", "", "screenshot", nil},
		{action.ValidationFailed, "GET /v1/phones/demo/receipt", "", "key", nil},
		{action.ValidationFailed, "GET /v1/phones/demo/receipt?key=a&b", "", "unknown", nil},
		{action.BodyTooLarge, actions, tapBody + strings.Repeat(" ", 1<<20), "1048576", nil},
		{action.CapabilityUnsupported, actions, `{"actions":[{"type":"key","key":"menu"}]}`, "menu", nil},
		{action.UnknownFrame, actions, `{"observedFrame":"frm_x",` + tapBody[1:], "frm_x", nil},
		{action.IdempotencyConflict, actions, tapBody, "another body", []string{"Idempotency-Key", "used"}},
	} {
		got := s.call(t, c.route, c.body, c.headers...)
		var envelope action.Envelope
		_ = json.Unmarshal([]byte(got.body), &envelope) // a failure leaves it empty
		if e := envelope.Error; got.status != c.code.Kind().HTTPStatus || e.Code != c.code || !strings.Contains(e.Message, c.says) ||
			e.Type == "" || e.Next == "" || !strings.HasPrefix(e.RequestID, "req_") || got.header.Get("Content-Type") != "application/json" {
			t.Errorf("%s %.60s: want %s saying %q, got %d %s", c.route, c.body, c.code, c.says, got.status, got.body)
		}
	}
	if strokes := s.rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}
}

var update = flag.Bool("update", false, "rewrite the error table in docs/api.md")

func TestDocsListEveryError(t *testing.T) {
	const path = "../docs/api.md"
	table := "| Code | HTTP | Retryable | Meaning | Next step |\n|---|---|---|---|---|\n"
	for _, k := range action.Table {
		table += fmt.Sprintf("| `%s` | %d | %v | %s | %s |\n", k.Code, k.HTTPStatus, k.Retryable, k.Meaning, k.Next)
	}
	page, err := os.ReadFile(path)
	must(t, err)
	parts := regexp.MustCompile(`(?s)^(.*<!-- Generated from action\.Table[^\n]*\n).*(<!-- End of the generated table.*)$`).FindStringSubmatch(string(page))
	if parts == nil {
		t.Fatalf("%s has lost the comments around its error table", path)
	}
	want := parts[1] + "\n" + table + "\n" + parts[2]
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o644))
	} else if string(page) != want {
		t.Errorf("%s is out of step; run go test ./api -run %s -update", path, t.Name())
	}
}

func TestFieldGivenTwiceIsRefusedOnEveryRoute(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for route, body := range map[string]string{
		actions:                            `{"actions":[{"type":"tap","target":{"x":540,"y":950,"y":100}}]}`,
		"POST /v1/phones/demo/resolution":  `{"key":"k","outcome":"failed","outcome":"committed"}`,
		"POST /v1/phones/demo/calibration": `{"do":"cancel","do":"hands_free"}`,
		"POST /v1/keys":                    `{"name":"a","kind":"agent","kind":"person","scopes":["admin"],"ratePerSecond":1}`,
	} {
		s.call(t, route, body).has(t, 400, "validation_failed", `is given twice; keep one of the two."`)
	}
	s.tool(t, "tap", `"x":500,"y":820,"y":100`).has(t, envelope, "validation_failed", "is given twice")
	if strokes := s.rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}
}
