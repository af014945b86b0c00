package controller

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// keyGuard watches the screen and the head while keys are pressed with no look
// between them. It waits for no picture, and so is a key or two behind.
type keyGuard struct {
	*hand
	// before is the screen as it was last seen whole, and keys the part that is being pressed.
	before vision.Sketch
	keys   vision.Mask
	// route is every place at which the head has been sent to stop.
	route    []space.ArmMM
	unplaced int
	// justChecked lets the next key go without another look.
	justChecked bool

	arriving sync.Mutex
	arrivals []arrival
}

type arrival struct {
	place space.ArmMM
	at    time.Time
}

// burst plans the next keys, up to one that is pressed twice running.
func (g *keyGuard) burst(ctx context.Context, keys []action.Point) (strokes []firmware.Stroke) {
	for i, key := range keys[:min(len(keys), burstKeys)] {
		if i > 0 && key == keys[i-1] {
			break
		}
		t, index := g.cmd, len(g.route)
		if i > 0 {
			t.begun, t.startBy = true, time.Time{}
		}
		stroke := g.planFrom(g.route[index-1], action.Action{Type: action.Tap, Target: action.At(key.X, key.Y)}, t.startBy)
		stroke.OnArrival = func(at time.Time) {
			g.arriving.Lock()
			defer g.arriving.Unlock()
			g.arrivals = append(g.arrivals, arrival{stroke.At, at})
		}
		stroke.Permit = func() error {
			if err := g.check(ctx, index); err != nil {
				return err
			}
			return g.begin(t, stroke)
		}
		g.route, strokes = append(g.route, stroke.At), append(strokes, stroke)
	}
	return strokes
}

func (g *keyGuard) check(ctx context.Context, index int) error {
	if g.justChecked {
		g.justChecked = false
		return nil
	}
	glance, err := g.eye.Glance(ctx, time.Now().Add(-time.Second/4))
	if err != nil {
		return err
	}
	// Keys are queued ahead and the camera is late, so the head may be anywhere on its last few legs.
	var tips []space.ArmMM
	for i := max(index-3, 1); i <= index; i++ {
		tips = append(tips, path(g.route[i-1], g.route[i])...)
	}
	if g.eye.Disturbed(g.before, g.eye.Sketch(glance, g.arm.hidden(tips)), g.keys) {
		return errSuspect
	}
	return g.checkPlace(ctx)
}

// checkPlace looks for the head on the latest key whose picture has arrived.
func (g *keyGuard) checkPlace(ctx context.Context) error {
	g.arriving.Lock()
	pictured := slices.IndexFunc(g.arrivals, func(a arrival) bool { return time.Since(a.at) < g.model.Camera.Delay()+framePeriod })
	if pictured < 0 {
		pictured = len(g.arrivals)
	}
	past := g.arrivals[:pictured]
	g.arrivals = g.arrivals[pictured:]
	g.arriving.Unlock()
	if len(past) == 0 || g.model.Marker == nil {
		return nil
	}
	glance, err := g.eye.NextGlance(ctx, past[pictured-1].at.Add(-delayMargin))
	if err != nil {
		return err
	}
	// A head that is out of the picture proves nothing either way: the end of the run is witnessed in full.
	switch err := g.sees(glance, past[pictured-1].place); {
	case err == nil:
		g.unplaced = 0
	case !errors.Is(err, errHeadUnseen):
		g.unplaced++
	}
	if g.unplaced >= mostUnplaced {
		return errSuspect
	}
	return nil
}

// checkAtRest settles a suspicion, which a late picture can raise wrongly.
func (g *keyGuard) checkAtRest(ctx context.Context) error {
	here := g.Board.Position()
	g.arriving.Lock()
	g.arrivals = nil
	g.arriving.Unlock()
	g.route, g.unplaced = []space.ArmMM{here}, 0
	glance, err := g.eye.Glance(ctx, g.arm.rested)
	if err != nil {
		return err
	}
	if g.eye.Disturbed(g.before, g.eye.Sketch(glance, g.arm.swept(here, here)), g.keys) {
		return action.Errorf(action.ProviderError, "The screen changed under the stylus, so it stopped pressing keys.")
	}
	if g.justChecked = true; g.model.Marker != nil {
		if err := g.witnessAtRest(ctx, here, backlog); err != nil && !errors.Is(err, errHeadUnseen) {
			return g.misplaced(err)
		}
	}
	return nil
}
