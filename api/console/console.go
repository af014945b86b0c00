// Package console serves the web console's files. They hold no data and need no
// key: the page asks the REST API for everything, as any other client does.
package console

import (
	"embed"
	"net/http"
	"strings"
)

//go:embed web
var files embed.FS

// policy lets the page load only its own files, reach only its own API, and turn no text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Mount serves the page at /, and its parts under /console/.
func Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "index.html") })
	mux.HandleFunc("GET /console/{name}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, r.PathValue("name")) })
}

func serve(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, "web/"+name)
}

// Link signs a browser in at the API's address. The ticket is in the fragment, which no server or proxy is sent.
func Link(apiURL, ticket string) string {
	return strings.TrimSuffix(apiURL, "/") + "/#ticket=" + ticket
}
