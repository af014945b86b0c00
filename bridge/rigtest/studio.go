package rigtest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
)

// framePeriod is that of the scripted camera.
const framePeriod = 30 * time.Millisecond

// Studio is a scripted rig with a live view, and a calibration that shows whatever the test stages.
type Studio struct {
	*Rig
	mu          sync.Mutex
	frame       action.LiveFrame
	filmed      int
	calibration action.Calibration
	file        []byte
	requests    []action.CalibrationRequest
}

// ServeStudio connects a new one to a broker until the test ends. Its live view shows jpeg.
func ServeStudio(t testing.TB, broker bridge.Broker, device action.Device, jpeg []byte) *Studio {
	t.Helper()
	s := &Studio{Rig: New(), frame: action.LiveFrame{JPEG: jpeg}}
	s.calibration.InForce = action.Fit{CreatedAt: time.Now(), Screen: Screen}
	end, err := bridge.ServeRig(broker, device, s, Quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(end.Close)
	return s
}

func (s *Studio) with(use func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use()
}

// Live implements bridge.Broadcaster.
func (s *Studio) Live(context.Context, action.View) (frame action.LiveFrame, _ *action.Error) {
	time.Sleep(framePeriod)
	s.with(func() { frame, s.filmed = s.frame, s.filmed+1 })
	frame.TakenMs = time.Now().UnixMilli()
	return frame, nil
}

// Filmed counts the live frames that have been asked of the rig.
func (s *Studio) Filmed() (frames int) {
	s.with(func() { frames = s.filmed })
	return frames
}

// KeepFor marks the live frames as one actor's secret.
func (s *Studio) KeepFor(actor string) {
	s.with(func() { s.frame.Secret, s.frame.Actor = true, actor })
}

// Stage sets the calibration's latest run, and the file that it has to show.
func (s *Studio) Stage(run action.CalibrationRun, file []byte) {
	s.with(func() { s.calibration.Run, s.file = &run, file })
}

// Requests lists what the calibration has been asked to do, oldest first.
func (s *Studio) Requests() (requests []action.CalibrationRequest) {
	s.with(func() { requests = slices.Clone(s.requests) })
	return requests
}

// Calibration implements bridge.Calibrator.
func (s *Studio) Calibration() (now action.Calibration) {
	s.with(func() { now = s.calibration })
	return now
}

// Calibrate implements bridge.Calibrator.
func (s *Studio) Calibrate(request action.CalibrationRequest) *action.Error {
	s.with(func() { s.requests = append(s.requests, request) })
	return nil
}

// CalibrationFile implements bridge.Calibrator.
func (s *Studio) CalibrationFile(action.CalibrationFile) (file []byte, err *action.Error) {
	if s.with(func() { file = s.file }); file == nil {
		err = action.Errorf(action.NotFound, "There is no such file.")
	}
	return file, err
}

// Picture implements bridge.Photographer, with the live view's JPEG for a picture.
func (s *Studio) Picture(ctx context.Context, commandID string, moment action.Moment) (jpeg []byte, err *action.Error) {
	_, err = s.Rig.Picture(ctx, commandID, moment)
	s.with(func() { jpeg = s.frame.JPEG })
	return jpeg, err
}
