package action

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// Candidate is an element that a caller may have meant.
type Candidate struct {
	Ref    int     `json:"ref"`
	Type   string  `json:"type"`
	Text   *string `json:"text"`
	Desc   *string `json:"desc"`
	ID     *string `json:"id"`
	Center [2]int  `json:"center"`
}

func (c Candidate) String() string {
	return fmt.Sprintf("[%d] %s %q (%d,%d)", c.Ref, c.Type, *cmp.Or(c.Text, c.Desc, new("")), c.Center[0], c.Center[1])
}

// Candidates reads details.candidates, whether or not the error has been through JSON.
func (e *Error) Candidates() (candidates []Candidate) {
	if text, err := json.Marshal(e.Details["candidates"]); err != nil || json.Unmarshal(text, &candidates) != nil {
		return nil
	}
	return candidates
}

// ForRecord is the error as a journal or a receipt may keep it. Its candidates
// lose their text, because a screen shows what has been typed.
func (e *Error) ForRecord() *Error {
	if e == nil || e.Details["candidates"] == nil {
		return e
	}
	candidates := e.Candidates()
	for i := range candidates {
		candidates[i].Text = nil
	}
	return e.With("candidates", candidates)
}

// Rematched gives each candidate the ref that it has in a later observation,
// and names that snapshot. If any has gone, they stay as they are and no snapshot is named.
func (e *Error) Rematched(seen *Observation) *Error {
	if e.Details["candidates"] == nil {
		return e
	}
	unnamed := e.With("snapshot_id", nil)
	delete(unnamed.Details, "snapshot_id")
	if seen == nil || seen.SnapshotID == "" {
		return unnamed
	}
	candidates, unchanged := e.Candidates(), e.Details["snapshot_id"] == seen.SnapshotID
	for i, c := range candidates {
		found := slices.IndexFunc(seen.Elements, func(el Element) bool { return unchanged && el.Ref == c.Ref || !unchanged && c.is(el) })
		if found < 0 {
			return unnamed
		}
		candidates[i] = seen.Elements[found].Candidate()
	}
	return e.With("candidates", candidates).With("snapshot_id", seen.SnapshotID)
}

// is holds when the element has the candidate's names and covers its centre, as one does that overlaps its old place by half.
func (c Candidate) is(el Element) bool {
	same := func(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }
	now, x, y := el.Candidate(), c.Center[0], c.Center[1]
	return now.Type == c.Type && same(now.Text, c.Text) && same(now.Desc, c.Desc) && same(now.ID, c.ID) &&
		el.Bounds[0] <= x && x <= el.Bounds[2] && el.Bounds[1] <= y && y <= el.Bounds[3]
}

// Candidate is the element as an error offers it.
func (el Element) Candidate() Candidate {
	return Candidate{Ref: el.Ref, Type: el.Type, Text: el.Text, Desc: el.Desc, ID: el.ID, Center: el.Center}
}
