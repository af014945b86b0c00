package doctor

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/vision"
)

const (
	// rememberFor is how long a fault that has passed is still reported.
	rememberFor = 15 * time.Minute
	// A link that damaged bytes within corruptFor still does.
	corruptFor = 5 * time.Second
)

// checkRunning opens no device. It asks the rig for a picture, which may park the arm, and reads the rig's own notes.
func (e *exam) checkRunning(ctx context.Context) {
	e.ok(Board, "a running robothand holds the hardware, so this is what it has seen")
	// The picture comes first, since a rig that looks also finds out what has moved.
	first, lookErr := e.screenshot(ctx)
	h := readHealth(e.Files.Health)
	if slices.ContainsFunc(h.Past, func(f Finding) bool { return f.Cause == SerialCorrupt && time.Since(f.At) < corruptFor }) {
		e.Tell(SerialCorrupt.finding())
	}
	if _, err := os.Stat(e.Files.Stop); err == nil {
		h.Board = new(Stopped.finding())
	}
	e.tellPresent(h.Board, Board, "the board is ready")
	if h.Stylus != nil {
		e.Tell(*h.Stylus)
	}
	if e.Press != nil {
		e.skip(Stylus, "stop the rig to use --press; or make a harmless tap, which gets a receipt, and check again")
	}
	e.tellPresent(h.Camera, Camera, "the camera delivers")

	var placing *Finding
	if refusal, ok := errors.AsType[*action.Error](lookErr); ok && refusal.Code == action.CalibrationLost {
		placing = new(CalibrationLost.finding())
		placing.Found = refusal.Message
	}
	if lookErr == nil {
		e.checkScreenshot(ctx, first)
	} else if e.report.Faults == 0 && placing == nil {
		e.skip(Camera, "the screen was not seen: "+lookErr.Error())
	}
	e.checkCalibration(placing)
	e.tellPast(h)
}

func (e *exam) tellPresent(fault *Finding, stage Stage, otherwise string) {
	if fault == nil {
		e.ok(stage, "%s", otherwise)
	} else {
		e.Tell(*fault)
	}
}

// tellPast leaves out what has been reported as present.
func (e *exam) tellPast(h health) {
	for _, past := range h.Past {
		if time.Since(past.At) < rememberFor && !slices.ContainsFunc(e.report.Findings, func(f Finding) bool { return f.Cause == past.Cause }) {
			e.Tell(past.as(Warning))
		}
	}
}

func (e *exam) screenshot(ctx context.Context) (vision.Shot, error) {
	switch {
	case e.Still:
		return vision.Shot{}, errors.New("a look may park the arm, which --still forbids")
	case e.phone == nil || e.model == nil:
		return vision.Shot{}, errors.New("that takes a calibration and a ledger; for one on another computer, set ROBOTHAND_URL and ROBOTHAND_API_KEY")
	}
	seen, err := e.phone.Observe(ctx, true)
	if err != nil {
		return vision.Shot{}, err
	}
	if seen.Screenshot == nil {
		return vision.Shot{}, errors.New("the rig sent no picture")
	}
	return vision.NewShot(seen.Screenshot.Data, time.Now())
}

// checkScreenshot can't judge the focus, since the rig has resampled the picture.
func (e *exam) checkScreenshot(ctx context.Context, first vision.Shot) {
	m, err := modelWithin(first, first.Corners(), e.model.Camera.Black)
	if !e.passes(err, CameraUnavailable) {
		return
	}
	s := newScreen(m)
	defer s.close()
	light, _ := s.judgeLight(first)
	e.Tell(light)
	e.watchForBanner(ctx, s, first, first, func() (vision.Shot, error) { return e.screenshot(ctx) })
}
