package e2e

import (
	"os"
	"testing"
)

// thorough adds what `make test` has no time for, since every bench runs in real time.
var thorough = os.Getenv("ROBOTHAND_LONG") != ""

// long marks a parallel test that only `make test-long` runs.
func long(t *testing.T) {
	t.Helper()
	if !thorough {
		t.Skip("run `make test-long`")
	}
	t.Parallel()
}
