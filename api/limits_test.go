package api_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api"
)

// longestRefusal shows that an answer does not repeat what it refuses.
const longestRefusal = 4000

func TestOversizedFieldsAreRefusedBriefly(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	// JSON spends six bytes on each of these characters, so it is the worst that fits in a header.
	long := strings.Repeat("<", 15_000)
	one := func(step string) string { return `{"actions":[` + step + `]}` }
	for _, c := range [][]string{
		{actions, one(`{"type":"LONG"}`)},
		{actions, one(`{"type":"type","text":"LONG"}`)},
		{actions, one(`{"type":"open_url","url":"https://a.example/LONG"}`)},
		{actions, one(`{"type":"open_app","package":"LONG"}`)},
		{actions, one(`{"type":"open_app","package":"a","activity":"LONG"}`)},
		{actions, one(`{"type":"key","key":"LONG"}`)},
		{actions, one(`{"type":"unlock","pin":"LONG"}`)},
		{actions, one(`{"type":"tap","target":{"text":"LONG"}}`)},
		{actions, one(`{"type":"tap","target":{"ref":1,"snapshot_id":"LONG"}}`)},
		{actions, one(`{"type":"home","LONG":1}`)},
		{actions, one(strings.Repeat(`{"type":"home"},`, action.MaxActions) + `{"type":"home"}`)},
		{actions, one(strings.Repeat(`{"type":"wait","ms":10000},`, 6) + `{"type":"wait","ms":1}`)},
		{actions, one(strings.Repeat("[", 500_000))},
		{actions, `{"observedFrame":"LONG",` + tapBody[1:]},
		{actions, `{"observe":"LONG","actions":[{"type":"home"}]}`},
		{actions, `{"leaseId":"LONG",` + tapBody[1:]},
		{actions, tapBody, "Idempotency-Key", long},
		{"POST /v1/phones/LONG/actions", tapBody},
		{"GET /LONG", ""},
		{"GET /v1/phones/demo/receipt?key=LONG", ""},
		{"GET /v1/phones/demo/pictures/before?key=LONG", ""},
		{"GET /v1/receipts?limit=1001", ""},
		{"POST /v1/phones/demo/clear?stopId=LONG", ""},
		{"POST /v1/phones/demo/lease?ttlSeconds=3601", ""},
		{"POST /v1/phones/demo/lease", "", "Lease-Id", long},
		{"POST /v1/phones/demo/resolution", `{"key":"k","outcome":"failed","note":"LONG"}`},
		{"POST /v1/phones/demo/resolution", `{"key":"LONG","outcome":"failed"}`},
		{"POST /v1/phones/demo/calibration", `{"do":"press","promptId":"LONG"}`},
		{"POST /v1/keys", `{"name":"LONG"}`},
		{"POST /v1/keys", `{"name":"a","scopes":["LONG"]}`},
		{"POST /v1/keys", `{"name":"a"` + strings.Repeat(" ", 1<<20) + "}"},
		{"DELETE /v1/keys/LONG", ""},
		{"POST /mcp", toolCall("list_devices", "{}") + strings.Repeat(" ", 1<<20)},
	} {
		got := s.call(t, strings.ReplaceAll(c[0], "LONG", url.QueryEscape(long)), strings.ReplaceAll(c[1], "LONG", long), append(c[2:], "Content-Type", "application/json")...)
		if got.status/100 != 4 || len(got.body) > longestRefusal {
			t.Errorf("%.60s: %d, in %d bytes: %.200s", c, got.status, len(got.body), got.body)
		}
	}
	for _, c := range [][2]string{
		{"type_text", `"text":%q`},
		{"tap", `"x":1,"y":1,"idempotencyKey":%q`},
		{"tap", `"x":1,"y":1,"observedFrame":%q`},
		{"get_receipt", `"idempotencyKey":%q`},
	} {
		if got := s.tool(t, c[0], fmt.Sprintf(c[1], long)); got.status == typed || len(got.body) > longestRefusal {
			t.Errorf("%s: %d bytes: %.200s", c, len(got.body), got.body)
		}
	}
	if strokes := s.rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}

	stop := s.call(t, "POST /v1/phones/demo/stop?reason="+long, "")
	if stop.has(t, 200, `"state":"stopped"`); len(stop.body) > longestRefusal {
		t.Errorf("the stop's reason was kept whole, in %d bytes", len(stop.body))
	}
}

// stalled is a body that says when it is first read, and then waits for its test to end.
type stalled struct {
	ctx   context.Context
	begun chan<- struct{}
}

func (s stalled) Read([]byte) (int, error) {
	s.begun <- struct{}{}
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

func TestFullAPIRefusesAllButAStop(t *testing.T) {
	t.Parallel()
	s, book := monitoredStack(t, embedded(t))
	s.frame(t)
	handler, begun := api.Handler(book), make(chan struct{})
	post := func(route string, body io.Reader) int {
		request, answer := httptest.NewRequest(http.MethodPost, "/v1/phones/demo/"+route, body), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+apiKey)
		handler.ServeHTTP(answer, request)
		return answer.Code
	}
	var open sync.WaitGroup
	t.Cleanup(open.Wait)
	for range 4096 {
		open.Go(func() { post("actions", stalled{t.Context(), begun}) })
		<-begun
	}
	if tap, stop := post("actions", strings.NewReader(tapBody)), post("stop", nil); tap != http.StatusTooManyRequests || stop != http.StatusOK {
		t.Errorf("a tap got %d, and a stop %d", tap, stop)
	}
}
