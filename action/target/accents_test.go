package target

import (
	"testing"

	"github.com/robothand/robothand/action"
)

func TestAnAccentSavedApartFromItsLetterStillMatches(t *testing.T) {
	elements := []action.Element{{Text: new("Cafe")}, {Text: new("Caf\u00e9")}}
	if got := matching(action.Target{Text: "Cafe\u0301"}, elements); len(got) != 1 || *got[0].Text != "Caf\u00e9" {
		t.Errorf("matched %+v", got)
	}
}
