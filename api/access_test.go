package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

var home = rigtest.Device.Org

// The routes, with a body that each accepts.
var (
	reading = map[string]string{
		"GET /v1/phones": "", "GET /v1/phones/demo": "", "GET /v1/phones/demo/observe": "", "GET /v1/phones/demo/receipt?key=pay": "",
		"GET /v1/phones/demo/pictures/after?key=pay": "", "GET /v1/receipts": "", "GET /v1/receipts?phone=demo&cursor=99": "", "GET /v1/usage": "",
		"GET /v1/phones/demo/live/screen": "", "POST /v1/tickets": "", "POST /v1/session": "",
	}
	controlling = map[string]string{
		actions: tapBody, "POST /v1/phones/demo/stop": "", "POST /v1/phones/demo/clear": "", "POST /v1/phones/demo/lease": "",
		"DELETE /v1/phones/demo/lease": "", "POST /v1/phones/demo/resolution": `{"key":"pay","outcome":"failed"}`,
		"GET /v1/phones/demo/calibration": "", "POST /v1/phones/demo/calibration": `{"do":"hands_free"}`, "GET /v1/phones/demo/calibration/report": "",
	}
	administering = map[string]string{
		"GET /v1/keys": "", "POST /v1/keys": `{"name":"new","kind":"agent","scopes":["admin"],"ratePerSecond":1}`, "DELETE /v1/keys/test": "",
		"POST /v1/phones/demo/login": "", "DELETE /v1/phones/demo/login": "",
	}
)

func TestEachRouteNeedsAKeyWithItsScope(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for _, c := range []struct {
		routes  map[string]string
		lacking []action.Scope
	}{
		{reading, []action.Scope{action.ScopeAdmin}},
		{controlling, []action.Scope{action.ScopeRead, action.ScopeAdmin}},
		{administering, []action.Scope{action.ScopeRead, action.ScopeControl}},
	} {
		key := s.as(t, home, action.Person, c.lacking...)
		for route, body := range c.routes {
			s.call(t, route, body, key...).has(t, 403, `"code":"forbidden"`)
			s.call(t, route, body, "Authorization", "").has(t, 401, "unauthorized")
		}
	}
	s.call(t, "POST /mcp", toolCall("list_devices", `{}`), "Authorization", "").has(t, 401, "unauthorized")
	if len(s.rig.Strokes()) != 0 || s.rig.Status().State != action.Ready {
		t.Error("a refused request reached the rig")
	}
}

func TestAnotherOrganisationsPhoneOfTheSameNameIsApart(t *testing.T) {
	t.Parallel()
	b := embedded(t)
	s, theirs := newStack(t, b), rigtest.New()
	theirs.ServeAs(t, b, action.Device{Org: "org_other", ID: "demo"})
	stranger := s.as(t, "org_other", action.Person, action.ScopeControl, action.ScopeAdmin)
	s.rig.Show("frm_private", nil)
	s.rig.Equip(func(c *action.Capabilities) { c.Platform = "private" })
	s.call(t, actions, `{"actions":[{"type":"tap","target":{"text":"private"}}]}`, "Idempotency-Key", "pay").has(t, 200, `"completed":1`)
	s.call(t, actions, `{"observedFrame":"`+s.frame(t)+`",`+tapBody[1:], stranger...).has(t, 422, "unknown_frame")
	for _, routes := range []map[string]string{reading, administering, controlling} {
		for route, body := range routes {
			if got := s.call(t, route, body, stranger...).body; strings.Contains(got, "private") || strings.Contains(got, home) || strings.Contains(got, `"name":"test"`) {
				t.Errorf("%s: %s", route, got)
			}
		}
	}
	// Our key, lease, stop and rig are all as they were.
	s.call(t, actions, tapBody).has(t, 200, `"completed":1`)
	if got := len(s.rig.Strokes()); got != 2 {
		t.Errorf("%d strokes", got)
	}
}

func TestAgentStopsAtAnyRateAndOnlyAPersonClears(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	var key action.APIKey
	must(t, json.Unmarshal([]byte(s.call(t, "POST /v1/keys", `{"name":"slow","kind":"agent","scopes":["phones:control","admin"],"ratePerSecond":1}`).body), &key))
	agent := []string{"Authorization", "Bearer " + key.Key}
	s.call(t, "POST /v1/keys", `{"name":"disguise","kind":"person","scopes":["phones:control"],"ratePerSecond":0}`, agent...).has(t, 403, "person")
	rigtest.Eventually(t, "the limit", func() bool { return s.call(t, "GET /v1/phones", "", agent...).status == 429 })
	s.call(t, "POST /v1/phones/demo/stop", "", agent...).has(t, 200, `"state":"stopped"`)
	end := "POST /v1/phones/demo/clear?stopId=" + s.rig.Status().StopID
	s.call(t, end, "", agent...).has(t, 403, "person")
	s.call(t, end, "").has(t, 200, `"state":"ready"`)

	s.call(t, "DELETE /v1/keys/slow", "").has(t, 200, "slow")
	s.call(t, "POST /v1/phones/demo/stop", "", agent...).has(t, 401, "revoked")
	if listed := s.call(t, "GET /v1/keys", "").body; strings.Contains(listed, key.Key) || !strings.Contains(listed, `"revoked":true`) {
		t.Error(listed)
	}
}

func TestTapStraightAfterATurnIsCheckedAgainstTheNewScreen(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for range 3 {
		s.call(t, actions, `{"actions":[{"type":"wait","ms":1}]}`).has(t, 200, `"completed":1`)
		s.rig.Equip(func(c *action.Capabilities) { c.Screen.Width, c.Screen.Height = c.Screen.Height, c.Screen.Width })
		seen, err := s.client.Observe(t.Context(), false)
		must(t, err)
		_, err = s.client.Do(t.Context(), "", action.Action{Type: action.Tap, Target: action.At(float64(seen.Screen.Width-200), float64(seen.Screen.Height-200))})
		must(t, err)
	}
}
