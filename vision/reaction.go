package vision

import (
	"context"
	"time"

	"github.com/robothand/robothand/space"
)

const (
	// nearMM is how far from a touch a change may be and still answer it.
	nearMM = 12
	// bannerShare is the part of the screen's height, from the top, where notifications appear.
	bannerShare = 0.25
)

// Touch describes a stroke that the screen may have reacted to.
type Touch struct {
	// Before is the settled screen from before the arm set off.
	Before Still
	Path   []space.ScreenPx
	// Down is when the stylus first touched, and Until ends the reaction window.
	Down, Until time.Time
	// Approach is what the arm covered on its way in, and Retreat on its way
	// out, which ended at Clear.
	Approach, Retreat Mask
	Clear             time.Time
}

// Reacted reports whether the screen answered a touch: it changed within the
// window, where it had been still, in a way that a banner or a caret does not.
func (e *Eye) Reacted(ctx context.Context, t Touch) (bool, error) {
	ignore := e.chrome.with(t.Before.restless)
	early, err := e.past(t.Down)
	if err != nil {
		return false, err
	}
	if early != nil {
		// What had begun to change by then was not our doing, nor is what it spreads to.
		moved := e.Compare(t.Before.View, early, ignore.with(t.Approach))
		if !moved.mayBeCaret() && !moved.without(e.bannerZone()).Empty() {
			return false, nil
		}
		ignore = ignore.with(moved.grown(2))
	}
	// A slow arm is not clear within the window: look past it at the window's end.
	at := t.Clear
	if last := t.Until.Add(-2 * StillFor); last.Before(at) {
		at = last
	}
	// Two views running must agree, so that one torn frame proves nothing. The first must be within the window.
	for agreed := 0; agreed < 2; {
		view, err := e.next(ctx, at)
		if err != nil || agreed == 0 && view.Exposed.After(t.Until) {
			return false, err
		}
		at = view.Exposed
		var hidden Mask
		if at.Before(t.Clear) {
			hidden = t.Retreat
		}
		// A screen that timed out has changed everywhere, but not because it was touched.
		glance, err := e.GlanceAt(view.Shot)
		if err != nil {
			return false, err
		}
		if agreed++; !e.Lit(e.Sketch(glance, hidden)) || !e.answers(e.Compare(t.Before.View, view, ignore.with(hidden)), t.Path) {
			agreed = 0
		}
	}
	return true, nil
}

func (e *Eye) bannerZone() Mask {
	return e.Where(func(p space.ScreenPx) bool { return p.Y < bannerShare*float64(e.model.Screen.Height) })
}

// answers reports whether a change is beside the touch, or is a new page.
func (e *Eye) answers(change Change, path []space.ScreenPx) bool {
	if change.mayBeCaret() {
		return false
	}
	changed, zone := change.Mask, e.bannerZone()
	// A banner spans the screen, and can land right under the stylus.
	if changed.within(zone).bounds().Dx() > e.grid.cols/3 {
		changed = changed.without(zone)
	}
	if len(changed.within(e.near(path, nearMM)).Cells()) >= 2 {
		return true
	}
	rows := len(e.cells) / e.grid.cols
	return changed.bounds().Dy() > rows/3 && len(changed.Cells()) > len(e.cells)/25
}
