package api_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api"
	"github.com/robothand/robothand/api/metrics"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger"
)

func monitoredStack(t *testing.T, b bridge.Broker) (*stack, *ledger.Ledger) {
	s := &stack{store: open(t, sqlite(t)), rig: rigtest.New()}
	must(t, s.store.Admin(rigtest.Device.Org).SetOwnerKey("test", apiKey))
	rigs, err := bridge.ConnectLedger(b, bridge.EveryOrg, bridge.DefaultPatience, rigtest.Quiet)
	must(t, err)
	t.Cleanup(rigs.Close)
	counted := metrics.New(rigs)
	book, err := ledger.New(s.store, counted, ledger.Options{Secret: []byte("s"), Log: rigtest.Quiet, Stored: counted.Stored})
	must(t, err)
	t.Cleanup(func() { book.Close(context.Background()) })
	server := httptest.NewServer(api.Monitored(api.Handler(book), book, counted))
	t.Cleanup(server.Close)
	s.rig.Serve(t, b)
	s.url, s.client = server.URL, clientOf(t, server.URL, rigtest.Device.ID)
	return s, book
}

func (s *stack) probe(t *testing.T, path string, header ...string) (int, string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+path, nil)
	must(t, err)
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(body)
}

func TestMetricsCountOutcomesForTheirOwnOrganisationAlone(t *testing.T) {
	t.Parallel()
	s, _ := monitoredStack(t, embedded(t))
	for _, outcome := range []action.Outcome{
		{Status: action.Committed, Evidence: &action.Evidence{}, StagesMs: map[string]float64{"travel": 250, "invented": 1}},
		{Status: action.Failed, Error: action.Errorf(action.StaleFrame, "Changed.")},
		{Status: action.Unknown, Error: action.Errorf(action.OutcomeUnknown, "Unseen.")},
	} {
		s.rig.Script(func(context.Context, action.Command) action.Outcome { return outcome })
		for range 2 { // the replay is no action
			_, err := s.client.Act(t.Context(), "secret-"+string(outcome.Status), oneTap)
			must(t, err)
		}
	}
	phone := `phone="` + rigtest.Device.ID + `"`
	_, page := s.probe(t, "/metrics", s.as(t, rigtest.Device.Org, action.Agent, action.ScopeRead)...)
	for _, want := range []string{
		`robothand_actions_total{action="tap",code="",outcome="committed",` + phone + `} 1`,
		`robothand_actions_total{action="tap",code="stale_frame",outcome="failed",` + phone + `} 1`,
		`robothand_actions_total{action="tap",code="action_outcome_unknown",outcome="unknown",` + phone + `} 1`,
		`robothand_stage_seconds_sum{stage="travel"} 0.25`,
		`robothand_stage_seconds_count{stage="store"} 6`,
		`robothand_rig_state{` + phone + `,state="ready"} 1`,
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(page, "invented") || strings.Contains(page, "secret-") {
		t.Error("a rig's or a caller's own words became a series")
	}
	if status, page := s.probe(t, "/metrics", s.as(t, "org_other", action.Agent, action.ScopeRead)...); status != http.StatusOK || strings.Contains(page, "phone=") || strings.Contains(page, "travel") {
		t.Errorf("another organisation got %d:\n%s", status, page)
	}
	if status, _ := s.probe(t, "/metrics"); status != http.StatusUnauthorized {
		t.Errorf("with no key, the metrics answered %d", status)
	}
}

func TestReadinessEndsWithTheBrokerOrTheLedgerWhileHealthStays(t *testing.T) {
	t.Parallel()
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0", Dir: t.TempDir()}, rigtest.Quiet)
	must(t, err)
	s, book := monitoredStack(t, b.Access())
	answers := func(path string, want int, words string) func() bool {
		return func() bool {
			status, body := s.probe(t, path)
			return status == want && strings.Contains(body, words)
		}
	}
	rigtest.Eventually(t, "readiness", answers("/readyz", http.StatusOK, "ok"))
	b.Close()
	rigtest.Eventually(t, "the broker to be missed", answers("/readyz", http.StatusServiceUnavailable, "broker"))
	book.Close(t.Context())
	rigtest.Eventually(t, "the shutdown to show", answers("/readyz", http.StatusServiceUnavailable, "shutting down"))
	rigtest.Eventually(t, "health", answers("/healthz", http.StatusOK, "ok"))
}
