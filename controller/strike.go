package controller

import (
	"context"
	"errors"
	"image"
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
	// neighboursMM around the keys that are pressed, the keyboard is watched.
	neighboursMM = 15
	// mostUnplaced is how many keys running the camera may fail to see the head at.
	mostUnplaced = 3
	// framePeriod is the longest that a camera takes over one frame.
	framePeriod = 40 * time.Millisecond
)

// errSuspect holds the next key back until the screen and the head have been seen at rest.
var errSuspect = errors.New("a picture of the moving arm shows something amiss")

// Strike gives no position in its errors, because positions would spell the text.
func (h *hand) Strike(ctx context.Context, keys []action.Point) error {
	if err := h.ready(ctx); err != nil {
		return err
	}
	g := &keyGuard{hand: h, before: h.sketch, keys: h.around(keys, neighboursMM), route: []space.ArmMM{h.Board.Position()}}
	var (
		last   firmware.Stroke
		report firmware.Report
	)
	for done := 0; done < len(keys); {
		if done > 0 && keys[done] == keys[done-1] {
			time.Sleep(time.Until(report.Up.Add(sameKeyGap)))
		}
		strokes := g.burst(ctx, keys[done:])
		h.cmd.stopwatch.lap(action.StageLook)
		reports, err := h.Board.Strokes(ctx, strokes)
		h.cmd.stopwatch.strokes(reports...)
		h.arm.noteRest()
		pressed, err := h.judgeKeys(strokes, reports, err)
		if errors.Is(err, errSuspect) {
			err = g.checkAtRest(ctx)
		}
		if err != nil {
			return err
		}
		if done += pressed; pressed > 0 {
			last, report = strokes[pressed-1], reports[pressed-1]
		}
	}
	// A look always follows, so the arm leaves while the camera catches up.
	if _, err := h.arm.park(ctx); err != nil {
		h.unproven = true
		return err
	}
	if h.model.Marker != nil {
		if err := h.witness(ctx, last, report); err != nil {
			return h.misplaced(err)
		}
	}
	return nil
}

func (h *hand) misplaced(why error) error {
	h.astray, h.unproven = true, h.cmd.begun
	return action.Errorf(action.CalibrationLost, "The stylus may not have been on the intended keys: %v.", why)
}

// around is the box that holds these keys, with a margin.
func (c *Controller) around(keys []action.Point, marginMM float64) vision.Mask {
	var box image.Rectangle
	for _, key := range keys {
		at := image.Pt(int(key.X), int(key.Y))
		box = box.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
	}
	box = box.Inset(-int(marginMM * c.model.PxPerMM()))
	return c.eye.Where(func(p space.ScreenPx) bool { return image.Pt(int(p.X), int(p.Y)).In(box) })
}

func (h *hand) judgeKeys(strokes []firmware.Stroke, reports []firmware.Report, err error) (pressed int, _ error) {
	for i, report := range reports {
		if !report.Sent {
			break
		}
		h.noteSent()
		h.arm.lifted, h.evidence = time.Now(), action.Evidence{Touch: action.TouchByReading, Place: h.placeEvidence()}
		if !report.Finished {
			return pressed, unknown("The stylus was sent down on a key, and the board did not see the stroke to its end.").Error
		}
		if h.Sensor {
			outcome := judgeBySensor(strokes[i], report)
			if outcome.Status != action.Committed {
				return pressed, outcome.Error
			}
			h.evidence.Touch = action.TouchBySensor
			h.Vouch()
		}
		pressed++
	}
	if _, worded := errors.AsType[*action.Error](err); err != nil && !worded && !errors.Is(err, errSuspect) {
		return pressed, withoutPlaces(refusal(err))
	}
	return pressed, err
}

// withoutPlaces drops the words and details of an error, which may give a secret position away.
func withoutPlaces(err *action.Error) *action.Error {
	bare := action.Errorf(err.Code, "%s", err.Code.Kind().Meaning)
	if err.IsPartial() {
		return bare.Partial()
	}
	return bare
}
