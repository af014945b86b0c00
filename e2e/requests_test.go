package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/robothand/robothand/action"
)

// reply is the answer to a request body, as a script that speaks HTTP sees it.
type reply struct {
	action.BatchResult
	status int
	body   string
	// failure is the request's error, or else that of the action that stopped it.
	failure *action.Error
}

func (r reply) code() action.Code {
	if r.failure == nil {
		return ""
	}
	return r.failure.Code
}

func (l *lab) post(key, body string) (got reply) {
	l.t.Helper()
	request, err := http.NewRequestWithContext(l.t.Context(), http.MethodPost, l.api["api"]+"/v1/phones/demo/actions", strings.NewReader(body))
	must(l.t, err)
	request.Header.Set("Authorization", "Bearer "+l.api["apiKey"])
	request.Header.Set("Idempotency-Key", key)
	response, err := http.DefaultClient.Do(request)
	must(l.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(l.t, err)
	got.status, got.body = response.StatusCode, string(text)
	if got.status == http.StatusOK {
		must(l.t, json.Unmarshal(text, &got.BatchResult))
		got.failure = got.Failure()
		return got
	}
	var envelope action.Envelope
	must(l.t, json.Unmarshal(text, &envelope))
	got.failure = &envelope.Error.Error
	return got
}

// request sends a body, and wants this error code, or none. The checker knows
// single strokes by their places, so the promises for the rest are checked here.
func (l *lab) request(want action.Code, body string) reply {
	l.t.Helper()
	key, before := l.newKey(), l.felt()
	got := l.post(key, body)
	felt := l.felt().Since(before)
	switch {
	case got.code() != want:
		l.t.Fatalf("%s\nshould end in %q, but got %v\nThe fields hold %q", body, want, got.failure, l.state().Fields)
	case felt.Stylus.Down || felt.Stylus.PressesOutside > 0:
		l.t.Errorf("%s left the stylus %+v", body, felt.Stylus)
	case got.failure != nil && got.Completed == 0 && want != action.OutcomeUnknown && got.failure.IsPartial() != (len(felt.Touches) > 0):
		l.t.Errorf("%s: the phone felt %d touches, and the caller was told %+v", body, len(felt.Touches), got.failure)
	case got.failure.IsPartial() && got.failure.Retryable:
		l.t.Errorf("%s: a partial failure is retryable", body)
	}
	if got.status == http.StatusOK && strings.Contains(body, `"observe":"none"`) && want == "" {
		if again := l.post(key, body); !again.Deduplicated || l.felt().Since(before).Stylus.Presses != felt.Stylus.Presses {
			l.t.Errorf("%s touched the phone again under its key", body)
		}
	}
	return got
}

// do runs actions that are written as JSON, and waits for no observation.
func (l *lab) do(want action.Code, actions ...string) reply {
	l.t.Helper()
	return l.request(want, `{"actions":[`+strings.Join(actions, ",")+`],"observe":"none"}`)
}

func tapText(text string) string { return fmt.Sprintf(`{"type":"tap","target":{"text":%q}}`, text) }

func typeText(text string, flags ...string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	for _, flag := range flags {
		quoted = fmt.Appendf(quoted, `,%q:true`, flag)
	}
	return fmt.Sprintf(`{"type":"type","text":%s}`, quoted)
}

func (l *lab) wantScreen(screen string) {
	l.t.Helper()
	if got := l.state().Screen; got != screen {
		l.t.Fatalf("the phone shows %s, want %s", got, screen)
	}
}

func (l *lab) wantField(name, text string) {
	l.t.Helper()
	if got := l.state().Fields[name]; got != text {
		l.t.Errorf("the field %s holds\n%q, want\n%q", name, got, text)
	}
}

func (l *lab) wantIn(text string, parts ...string) {
	l.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			l.t.Errorf("no %s in %s", part, text)
		}
	}
}
