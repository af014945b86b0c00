package api

import (
	"log/slog"
	"net/http"
	"time"
)

// NewServer serves a handler within the times and sizes of docs/limits.md. The 5 s for a REST body are huma's.
func NewServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 300 * time.Second, IdleTimeout: 2 * time.Minute,
	}
}
