package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
)

// pass asks for a session or a ticket, and gives the header that presents it.
func (s *stack) pass(t *testing.T, route string, headers ...string) []string {
	t.Helper()
	var pass action.Pass
	got := s.call(t, route, "", headers...)
	got.has(t, 200, "expiresAt")
	must(t, json.Unmarshal([]byte(got.body), &pass))
	return []string{"Authorization", "Bearer " + pass.Token}
}

func TestTicketOpensOneSessionAndDoesNothingElse(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	ticket := s.pass(t, "POST /v1/tickets")
	for _, routes := range []map[string]string{reading, controlling, administering} {
		for route, body := range routes {
			if route != "POST /v1/session" {
				s.call(t, route, body, ticket...).has(t, 403, "forbidden")
			}
		}
	}
	session := s.pass(t, "POST /v1/session", ticket...)
	s.call(t, "POST /v1/session", "", ticket...).has(t, 401, "expired or been used")
	s.call(t, "GET /v1/session", "", session...).has(t, 200, `"name":"test","kind":"person","scopes":["phones:read","phones:control"]`)
	s.call(t, actions, tapBody, session...).has(t, 200, `"completed":1`)
}

func TestSessionCannotOutlastItselfOrItsKey(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	s.call(t, "POST /v1/session", "", s.as(t, home, action.Agent, action.ScopeControl)...).has(t, 403, "person")
	first, second := s.pass(t, "POST /v1/session"), s.pass(t, "POST /v1/session")
	for _, route := range []string{"POST /v1/session", "POST /v1/tickets", "POST /v1/keys"} {
		s.call(t, route, administering[route], first...).has(t, 403, "forbidden")
	}
	s.call(t, "DELETE /v1/session", "", first...).has(t, 200, "revoked")
	s.call(t, "GET /v1/phones", "", first...).has(t, 401, "unauthorized")
	s.call(t, "GET /v1/phones", "", second...).has(t, 200, "phones")
	s.call(t, "DELETE /v1/keys/test", "").has(t, 200, "revoked")
	s.call(t, "GET /v1/phones", "", second...).has(t, 401, "unauthorized")
}

func TestConsoleNeedsNoKeyAndOffersNothingToOtherSites(t *testing.T) {
	t.Parallel()
	s := newStack(t, embedded(t))
	for route, part := range map[string]string{"GET /": "console/app.js", "GET /console/app.js": "hashchange"} {
		got := s.call(t, route, "", "Authorization", "")
		got.has(t, 200, part)
		if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", route, policy)
		}
	}
	s.call(t, "GET /console/console.go", "", "Authorization", "").has(t, 404, "not found")
	for _, route := range []string{"POST /v1/session", "OPTIONS /v1/phones/demo/actions"} {
		if header := s.call(t, route, "", "Origin", "http://other.test").header; header["Set-Cookie"] != nil || header["Access-Control-Allow-Origin"] != nil {
			t.Errorf("%s answers with %v", route, header)
		}
	}
}
