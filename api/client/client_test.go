package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
)

func TestBatchWithNoTrueAnswerIsSentOnceAndNamesItsKey(t *testing.T) {
	for name, misbehave := range map[string]http.HandlerFunc{
		"a dropped connection": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"a proxy's error":      func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<h1>Oops</h1>", http.StatusBadGateway) },
		"some other JSON":      func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") },
		"an oversized answer": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"results":[{"ok":true}],"completed":1}`+strings.Repeat(" ", maxAnswerBytes))
		},
		"a redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusTemporaryRedirect) },
	} {
		keys := make(chan string, 100)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				_, _ = io.WriteString(w, `{"found":false}`)
				return
			}
			keys <- r.Header.Get("Idempotency-Key")
			misbehave(w, r)
		}))
		c, err := New(server.URL, "key", "demo")
		if err != nil {
			t.Fatal(err)
		}
		// net/http resends only on a connection that it has used before.
		if _, err := c.Receipt(t.Context(), "k"); err != nil {
			t.Fatal(err)
		}
		_, err = c.Act(t.Context(), "", action.Batch{})
		server.Close()
		if lost, ok := errors.AsType[*LostAnswerError](err); !ok || len(keys) != 1 || lost.Key == "" || lost.Key != <-keys {
			t.Errorf("%s: %v, after %d requests", name, err, len(keys))
		}
	}
}
