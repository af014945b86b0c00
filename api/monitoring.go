package api

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/metrics"
	"github.com/robothand/robothand/ledger"
)

// Monitored adds health, readiness and metrics to the API. They are answered
// however busy it is, and only the metrics need a key.
func Monitored(api http.Handler, l *ledger.Ledger, m *metrics.Metrics) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", api)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := l.Check(); err != nil {
			http.Error(w, err.Message, http.StatusServiceUnavailable)
		} else if !m.Connected() {
			http.Error(w, "The ledger is not connected to its broker.", http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		var list action.PhoneList
		caller, err := l.Authenticate(bearer(r))
		if err == nil {
			list, err = l.Phones(caller)
		}
		if err != nil {
			refuse(r.Context(), err).write(w)
			return
		}
		promhttp.HandlerFor(m.Of(caller.Org, list.Phones), promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
	return mux
}
