package main

import (
	"log/slog"
	"slices"
)

// closers undo a start-up, last step first.
type closers []func()

func (c *closers) onClose(closer func()) { *c = append(*c, closer) }

// Close may be called again, and then does nothing.
func (c *closers) Close() {
	for _, closer := range slices.Backward(*c) {
		closer()
	}
	*c = nil
}

// closeIf is deferred by a start-up, to undo it when it fails.
func (c *closers) closeIf(err *error) {
	if *err != nil {
		c.Close()
	}
}

func warn(log *slog.Logger, doing string, err error) {
	if err != nil {
		log.Warn(doing, "error", err)
	}
}
