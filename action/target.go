package action

import (
	"encoding/json"
	"unicode/utf8"
)

const maxTargetLen = 500

// Target says where to act. It has exactly one form: coordinates, a ref with
// its snapshot, text, an id or a description.
type Target struct {
	X          *float64 `json:"x,omitempty" doc:"With y, a point in device pixels."`
	Y          *float64 `json:"y,omitempty"`
	Ref        int      `json:"ref,omitempty" minimum:"1" doc:"With snapshot_id, an element of an earlier observation."`
	SnapshotID string   `json:"snapshot_id,omitempty"`
	Text       string   `json:"text,omitempty" doc:"An element whose text or description matches."`
	Nth        int      `json:"nth,omitempty" minimum:"1" doc:"Picks among several matches of text, from 1, in reading order."`
	ID         string   `json:"id,omitempty" doc:"A named icon."`
	Desc       string   `json:"desc,omitempty" doc:"A named icon, matched as text is."`
}

// At is the target at a point.
func At(x, y float64) *Target { return &Target{X: &x, Y: &y} }

// Point gives the coordinates of a target that has them. A nil target has none.
func (t *Target) Point() (p Point, ok bool) {
	if t == nil || t.X == nil || t.Y == nil {
		return p, false
	}
	return Point{X: *t.X, Y: *t.Y}, true
}

// IsElement reports whether the screen has to be read to find the target.
func (t *Target) IsElement() bool { return t != nil && t.X == nil && t.Y == nil }

// UnmarshalJSON refuses a count of zero, which would otherwise read as no count.
func (t *Target) UnmarshalJSON(data []byte) error {
	type fields Target
	if err := decodeFields(data, (*fields)(t)); err != nil {
		return err
	}
	var given struct{ Nth, Ref *int }
	_ = json.Unmarshal(data, &given) // the strict pass has accepted it
	if given.Nth != nil && t.Nth == 0 || given.Ref != nil && t.Ref == 0 {
		return countsFromOne()
	}
	return nil
}

func countsFromOne() *Error { return Errorf(ValidationFailed, "nth and ref count from 1.") }

func (t Target) validate() *Error {
	forms := 0
	for _, given := range []bool{t.X != nil || t.Y != nil, t.Ref != 0 || t.SnapshotID != "", t.Text != "", t.ID != "", t.Desc != ""} {
		if given {
			forms++
		}
	}
	switch {
	case forms != 1:
		return Errorf(ValidationFailed, "A target takes exactly one of: x and y, ref and snapshot_id, text, id or desc.")
	case (t.X == nil) != (t.Y == nil):
		return needsBothCoordinates()
	case (t.Ref == 0) != (t.SnapshotID == ""):
		return Errorf(ValidationFailed, "A ref needs the snapshot_id of its observation, and a snapshot_id needs a ref.")
	case t.Nth < 0 || t.Ref < 0:
		return countsFromOne()
	case t.Nth != 0 && t.Text == "":
		return Errorf(ValidationFailed, "Only a text target takes nth.")
	case utf8.RuneCountInString(t.Text+t.ID+t.Desc+t.SnapshotID) > maxTargetLen:
		return Errorf(ValidationFailed, "A target may have %d characters at most.", maxTargetLen)
	}
	return nil
}

// summarise adds the target to a receipt's arguments.
func (t *Target) summarise(args map[string]any) {
	if p, ok := t.Point(); ok {
		args["x"], args["y"] = p.X, p.Y
	} else if t != nil {
		args["target"] = *t
	}
}
