package ledger

import (
	"os"
	"runtime/debug"
)

// gcPercent lets the heap grow to three times what is live, where Go's default is twice.
const gcPercent = 200

// TuneCollector trades memory for time in a process that is only a ledger,
// unless GOGC is set. Each collection scans the stacks of all its connections.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}
