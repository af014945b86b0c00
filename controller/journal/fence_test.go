package journal

import (
	"path/filepath"
	"testing"
)

func TestFenceNeverFallsAndOutlivesRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := open(t, path)
	j.RaiseFence(7)
	j.RaiseFence(0)
	must(t, j.Begin("begun", soon(j), nil))
	for range 2 {
		must(t, j.Close())
		if j = open(t, path); j.Fence() != 7 {
			t.Fatalf("the fence is %d", j.Fence())
		}
	}
}
