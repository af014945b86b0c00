package controller

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// burstKeys are queued on the board at a time, and then judged.
	burstKeys = 16
	// sameKeyGap is the time off the glass that keeps two presses of one key apart.
	sameKeyGap = 45 * time.Millisecond
	// mostUnplaced is how many keys running the camera may fail to see the head at.
	mostUnplaced = 3
	// framePeriod is the longest that a camera takes over one frame.
	framePeriod = 40 * time.Millisecond
)

var errDisturbed = action.Errorf(action.ProviderError, "The screen changed under the stylus, so it stopped pressing keys.")

// Strike gives no position in its errors, because positions would spell the text.
func (h *hand) Strike(ctx context.Context, keys []action.Point) error {
	if err := h.ready(ctx); err != nil {
		return err
	}
	g := &keyGuard{hand: h, before: h.sketch, keys: h.around(keys), route: []space.ArmMM{h.Board.Position()}}
	var (
		last   firmware.Stroke
		report firmware.Report
	)
	for done := 0; done < len(keys); {
		if done > 0 && keys[done] == keys[done-1] {
			time.Sleep(time.Until(report.Up.Add(sameKeyGap)))
		}
		strokes := g.burst(ctx, keys[done:])
		reports, err := h.Board.Strokes(ctx, strokes)
		h.arm.noteRest()
		if err := h.judgeKeys(strokes, reports, err); err != nil {
			return err
		}
		done, last, report = done+len(strokes), strokes[len(strokes)-1], reports[len(reports)-1]
	}
	// A look always follows, so the arm leaves while the camera catches up.
	if _, err := h.arm.park(ctx); err != nil {
		h.unproven = true
		return err
	}
	if h.model.Marker != nil {
		if err := h.witness(ctx, last, report); err != nil {
			h.astray, h.unproven = true, true
			return unknown("The stylus pressed keys, but perhaps not the intended ones: %v.", err).Error
		}
	}
	return nil
}

// around is the part of the screen that has these keys, and their neighbours.
func (c *Controller) around(keys []action.Point) vision.Mask {
	const neighboursMM = 15
	var box image.Rectangle
	for _, key := range keys {
		at := image.Pt(int(key.X), int(key.Y))
		box = box.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
	}
	box = box.Inset(-int(neighboursMM * c.model.PxPerMM()))
	return c.eye.Where(func(p space.ScreenPx) bool { return image.Pt(int(p.X), int(p.Y)).In(box) })
}

func (h *hand) judgeKeys(strokes []firmware.Stroke, reports []firmware.Report, err error) error {
	for i, report := range reports {
		if !report.Sent {
			break
		}
		h.noteSent()
		h.arm.lifted, h.evidence = time.Now(), action.Evidence{Touch: action.TouchByReading, Place: h.placeEvidence()}
		if !report.Finished {
			return unknown("The stylus was sent down on a key, and the board did not see the stroke to its end.").Error
		}
		if h.Sensor {
			outcome := judgeBySensor(strokes[i], report)
			if outcome.Status != action.Committed {
				return outcome.Error
			}
			h.evidence.Touch = action.TouchBySensor
			h.Vouch()
		}
	}
	if errors.Is(err, errHeadAstray) {
		h.astray, h.unproven = true, true
		return unknown("The stylus pressed keys, but the camera did not see the head on them.").Error
	}
	if _, worded := errors.AsType[*action.Error](err); err != nil && !worded {
		return withoutPlaces(refusal(err))
	}
	return err
}

// withoutPlaces drops the words and details of an error, which may give a secret position away.
func withoutPlaces(err *action.Error) *action.Error {
	bare := action.Errorf(err.Code, "%s", err.Code.Kind().Meaning)
	if err.IsPartial() {
		bare.Partial()
	}
	return bare
}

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
		return errDisturbed
	}
	return g.checkPlace(ctx)
}

// checkPlace looks for the head on the latest key whose picture has arrived.
func (g *keyGuard) checkPlace(ctx context.Context) error {
	g.arriving.Lock()
	pictured := slices.IndexFunc(append(slices.Clip(g.arrivals), arrival{at: time.Now()}), func(a arrival) bool {
		return time.Since(a.at) < g.model.Camera.Delay()+framePeriod
	})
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
		return errHeadAstray
	}
	return nil
}
