package journal

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/robothand/robothand/action"
)

func TestFullJournalBeginsNothingUntilItsOutcomesAreAcknowledged(t *testing.T) {
	j := open(t, filepath.Join(t.TempDir(), "journal"))
	for i := range maxCommands {
		j.commands[fmt.Sprint(i)] = record{ID: fmt.Sprint(i), Outcome: &action.Outcome{Status: action.Committed}}
	}
	if err := j.Begin("more", soon(j), nil); !errors.Is(err, errFull) || !errors.Is(j.Mend(), errFull) {
		t.Fatalf("got %v", err)
	}
	j.Acknowledge("0", action.Committed)
	j.started = j.started.Add(-keptFor)
	must(t, j.Mend())
	must(t, j.Begin("more", soon(j), nil))
}
