package procedure

import (
	"context"
	"image"
	"math"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/action/target"
)

const (
	// heldSnapshots bounds the observations whose refs can be used.
	heldSnapshots = 256
	// A scroll stays within the middle scrollSpan of its area.
	scrollSpan = 0.6
	// scrollMMS is slow enough for the stylus to rest before it lifts, so that the list does not fly on.
	scrollMMS = 80
	// shortestScrollMM is well beyond the slop within which a phone sees a tap.
	shortestScrollMM = 3
	shortestScroll   = 100 * time.Millisecond
)

type snapshots = lru.Cache[string, action.UI]

func newSnapshots() *snapshots {
	cache, _ := lru.New[string, action.UI](heldSnapshots) // fails only for a size below 1
	return cache
}

// Remember keeps a reading that a caller is given, so that its refs can be targets.
func (p *Phone) Remember(ui action.UI) { p.snapshots.Add(ui.SnapshotID, ui) }

// Aim gives the touch, by coordinates, that a scroll or an action on an element comes to on this screen.
func (p *Phone) Aim(a action.Action, sight Sight) (action.Action, *action.Resolved, error) {
	if !sight.Lit {
		return a, nil, ErrScreenOff()
	}
	area := image.Rect(0, 0, sight.Screen.Width, sight.Screen.Height)
	if sight.Keyboard.Visible {
		_, area.Max.Y = keyboardTop(sight.Keyboard) // a swipe across the keys would type a word
	}
	if a.Target != nil {
		element, err := p.find(*a.Target, sight.UI)
		if err != nil {
			return a, nil, err
		}
		if at := pointAt(element.Center); a.Type != action.Scroll {
			a.Target = action.At(at.X, at.Y)
			return a, &action.Resolved{Ref: element.Ref, Center: [2]float64{at.X, at.Y}}, nil
		}
		area = boxOf(element)
	}
	swipe, err := p.scroll(a, area)
	return swipe, nil, err
}

func (p *Phone) find(t action.Target, ui action.UI) (action.Element, *action.Error) {
	if t.Ref == 0 {
		return target.Find(t, ui, p.Icons())
	}
	earlier, held := p.snapshots.Get(t.SnapshotID)
	if !held {
		return action.Element{}, action.Errorf(action.StaleSnapshot, "The rig does not hold that snapshot: it has restarted, or made %d newer ones.", heldSnapshots)
	}
	return target.FindRef(t.Ref, earlier, ui)
}

// scroll moves the stylus against the direction, as a finger pushes the content.
func (p *Phone) scroll(a action.Action, area image.Rectangle) (action.Action, error) {
	push := map[action.Direction]action.Point{action.Up: {Y: 1}, action.Down: {Y: -1}, action.Left: {X: 1}, action.Right: {X: -1}}[a.Direction]
	half := scrollSpan * a.ScrollAmount() / 2
	dx, dy := push.X*half*float64(area.Dx()), push.Y*half*float64(area.Dy())
	lengthMM := 2 * math.Hypot(dx, dy) / p.PxPerMM
	if lengthMM < shortestScrollMM {
		return a, action.Errorf(action.CapabilityUnsupported,
			"That scroll is %.1f mm long, and the phone would take it for a tap. A camera sees no lists, only what is in them: leave the target out, or swipe.", lengthMM)
	}
	x, y := float64(area.Min.X+area.Max.X)/2, float64(area.Min.Y+area.Max.Y)/2
	return action.Action{
		Type: action.Swipe, From: &action.Point{X: x - dx, Y: y - dy}, To: &action.Point{X: x + dx, Y: y + dy}, Sensitive: a.Sensitive,
		DurationMs: new(int(min(max(1000*lengthMM/scrollMMS, float64(shortestScroll.Milliseconds())), 5000))),
	}, nil
}

// WaitFor answers on the first picture that shows the target. That it has gone
// takes a lit, settled view as well, since nothing is read in mid-transition.
func (p *Phone) WaitFor(ctx context.Context, eyes Eyes, a action.Action) (seen string, err error) {
	// answers keeps, in err, what ends the wait early.
	answers := func(sight Sight) bool {
		_, missing := p.find(*a.Target, sight.UI)
		if missing != nil && missing.Code == action.CapabilityUnsupported {
			err = missing
		}
		shown := missing == nil || missing.Code == action.AmbiguousTarget
		return err != nil || sight.Lit && shown != a.Gone && (shown || !sight.Truncated)
	}
	_, answered, failed := await(ctx, eyes.Glimpse, a.Timeout(), func(sight Sight) bool {
		if answered := answers(sight); !answered || !a.Gone || err != nil {
			return answered
		}
		sight, err = eyes.Look(ctx)
		return answers(sight)
	})
	switch {
	case failed != nil:
		return "", failed
	case !answered:
		return "", action.Errorf(action.WaitTimeout, "The wait ran out after %v.", a.Timeout()).With("timeout_ms", a.Timeout().Milliseconds()).With("target", *a.Target)
	case a.Gone:
		return action.SeenGone, err
	}
	return action.SeenTarget, err
}
