package target

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/robothand/robothand/action"
)

const maxCandidates = 10

// offering adds elements to an error as its candidates.
func offering(err *action.Error, ui action.UI, elements []action.Element) *action.Error {
	candidates := []action.Candidate{}
	for _, e := range elements[:min(len(elements), maxCandidates)] {
		candidates = append(candidates, e.Candidate())
	}
	return err.With("candidates", candidates).With("snapshot_id", ui.SnapshotID)
}

// suggestions are what a caller may have meant by a name that found nothing:
// near matches, then elements that share a word with it, or else the clickable ones.
func suggestions(name string, elements []action.Element) []action.Element {
	wanted := words(name)
	bare := strings.Join(wanted, "")
	var near, sharing, clickable []action.Element
	for _, e := range elements {
		seen := words(*cmp.Or(e.Text, e.Desc, new("")))
		switch {
		case len(seen) > 0 && levenshtein.ComputeDistance(bare, strings.Join(seen, "")) <= (len([]rune(bare))+1)/4:
			near = append(near, e)
		case slices.ContainsFunc(seen, func(word string) bool { return slices.Contains(wanted, word) }):
			sharing = append(sharing, e)
		case e.Is(action.Clickable):
			clickable = append(clickable, e)
		}
	}
	if related := append(near, sharing...); len(related) > 0 {
		return related
	}
	return clickable
}
