// Package target finds the element that a target names, among those read from a
// screen. It is pure: the caller reads the screen, and keeps earlier snapshots.
package target

import (
	"image"
	"reflect"
	"slices"
	"strings"

	"github.com/robothand/robothand/action"
)

// Find resolves a valid text, desc or id target. icons are the names that the
// rig can give to icons, which are the only descriptions and ids that a camera sees.
func Find(t action.Target, ui action.UI, icons []string) (action.Element, *action.Error) {
	if t.Text+t.Desc+t.ID == "" {
		return action.Element{}, action.Errorf(action.ValidationFailed, "This target needs text, a desc or an id.")
	}
	matches := matching(t, ui.Elements)
	switch {
	case len(matches) == 0 && t.Text == "" && len(matching(t, asElements(icons))) == 0:
		err := action.Errorf(action.CapabilityUnsupported, "This rig knows no icon called %.80q. It knows: %s.", t.Desc+t.ID, strings.Join(icons, ", "))
		err.Next = action.NothingDone + "Name the icon with `robothand teach`, or use a text target."
		return action.Element{}, err.With("target", t)
	case len(matches) == 0:
		err := action.Errorf(action.TargetNotFound, "No element on the screen matches the target.")
		return action.Element{}, offering(err.With("target", t), ui, suggestions(t.Text+t.Desc+action.ShortID(t.ID), ui.Elements))
	case t.Nth > len(matches):
		err := action.Errorf(action.TargetNotFound, "The target asks for match %d, and the screen has %d.", t.Nth, len(matches))
		return action.Element{}, offering(err.With("target", t).With("matches", len(matches)), ui, matches)
	case t.Nth > 0:
		return matches[t.Nth-1], nil
	case len(matches) > 1:
		return action.Element{}, offering(action.Errorf(action.AmbiguousTarget, "%d elements on the screen match the target.", len(matches)), ui, matches)
	}
	return matches[0], nil
}

func asElements(icons []string) (elements []action.Element) {
	for _, name := range icons {
		elements = append(elements, action.Element{Desc: &name})
	}
	return elements
}

// FindRef finds an element of an earlier snapshot on the screen as it is now. It
// must have the same type and names, and cover at least half of its old place.
func FindRef(ref int, earlier, now action.UI) (action.Element, *action.Error) {
	i := slices.IndexFunc(earlier.Elements, func(e action.Element) bool { return e.Ref == ref })
	if i < 0 {
		return action.Element{}, action.Errorf(action.StaleSnapshot, "That snapshot has no element with the ref %d.", ref)
	}
	old := earlier.Elements[i]
	var best action.Element
	most := 0
	for _, e := range now.Elements {
		if shared := area(box(old).Intersect(box(e))); shared > most && reflect.DeepEqual(identity(old), identity(e)) {
			best, most = e, shared
		}
	}
	if most == 0 || 2*most < area(box(old)) {
		return action.Element{}, action.Errorf(action.StaleSnapshot, "The element with the ref %d has changed, moved or gone.", ref)
	}
	return best, nil
}

func identity(e action.Element) action.Element {
	return action.Element{Type: e.Type, Text: e.Text, Desc: e.Desc, ID: e.ID}
}

func box(e action.Element) image.Rectangle {
	return image.Rect(e.Bounds[0], e.Bounds[1], e.Bounds[2], e.Bounds[3])
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
