// Package api serves the ledger over HTTP. It checks credentials and translates
// to and from the action types; every decision is the ledger's.
package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/console"
	"github.com/robothand/robothand/api/mcp"
	"github.com/robothand/robothand/ledger"
)

const (
	maxBodyBytes    = 1 << 20
	maxOpenRequests = 4096
)

// visit is what the gate learnt of a request.
type visit struct {
	requestID string
	// token is the API key, session or ticket that the caller presented.
	token  string
	caller ledger.Caller
}

type visitKey struct{}

func visitOf(ctx context.Context) visit {
	v, _ := ctx.Value(visitKey{}).(visit)
	return v
}

func callerOf(ctx context.Context) ledger.Caller { return visitOf(ctx).caller }

// Handler serves the REST routes and MCP, all of them behind an API key, and the console's files.
func Handler(l *ledger.Ledger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(r.Context(), action.Errorf(action.RouteNotFound, "There is no route %.20s %.200q.", r.Method, r.URL.Path)).write(w)
	})
	mux.Handle("/mcp", mcp.Handler(l, callerOf, maxBodyBytes))
	config := describedConfig()
	config.RejectUnknownQueryParameters = true
	config.Formats = map[string]huma.Format{jsonType: strictJSON, "json": strictJSON}
	routes{l}.register(humago.New(mux, config))
	front := http.NewServeMux()
	front.Handle("/", &gate{ledger: l, next: mux, open: semaphore.NewWeighted(maxOpenRequests)})
	console.Mount(front)
	return front
}

// strictJSON is for the bodies that huma reads.
var strictJSON = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: func(data []byte, v any) error {
	if err := action.CheckRepeats(data); err != nil {
		return errors.New(strings.TrimSuffix(err.Message, ".")) // translate makes it part of a sentence
	}
	return json.Unmarshal(data, v)
}}

// gate names each request, checks its key, and bounds how many are open.
type gate struct {
	ledger *ledger.Ledger
	next   http.Handler
	open   *semaphore.Weighted
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v := visit{requestID: "req_" + strings.ToLower(rand.Text()[:16]), token: bearer(r)}
	w.Header().Set("X-Request-Id", v.requestID)
	w.Header().Set("Cache-Control", "no-store")
	var err *action.Error
	v.caller, err = g.ledger.Authenticate(v.token)
	ctx := context.WithValue(r.Context(), visitKey{}, v)
	switch {
	case err != nil:
		refuse(ctx, err).write(w)
	case r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, stopPath):
		g.next.ServeHTTP(w, r.WithContext(ctx)) // however busy the API is
	case !g.open.TryAcquire(1):
		refuse(ctx, action.Errorf(action.RateLimited, "The API has %d requests open already.", maxOpenRequests)).write(w)
	default:
		defer g.open.Release(1)
		g.next.ServeHTTP(w, r.WithContext(ctx))
	}
}

func bearer(r *http.Request) string {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}
