package calibration

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// glanceFor lets a passing hand or shadow pass.
const glanceFor = time.Second

// Verify checks rig.Earlier against the phone that opens the page, by camera
// and then by tapping. It fits nothing. The result's Model has the new Accuracy.
func Verify(ctx context.Context, rig Rig, server *page.Server, invite func() error) *Result {
	s, stages := revisit(rig, server, invite)
	return s.perform(ctx, append(stages, []stage{
		{"bringing the head over the screen", 1, s.findHead},
		{"checking on fresh places", 3, func(ctx context.Context) error {
			if err := s.tapEach(ctx, []space.XY{{X: .5, Y: .5}}, &s.heldOut); err != nil {
				return err
			}
			return errors.Join(s.check(ctx), s.Board.MoveTo(ctx, s.model.Arm.Clear))
		}},
	}...))
}

// revisit gives the stages that find the page on a phone that lies where it was calibrated. They touch nothing.
func revisit(rig Rig, server *page.Server, invite func() error) (*session, []stage) {
	rig.Screen = image.Pt(rig.Earlier.Screen.Width, rig.Earlier.Screen.Height)
	s := newSession(rig)
	s.server, s.verifying = server, true
	return s, []stage{
		{"homing", 1, s.resume},
		{"waiting for the page to open", 0, s.opening(invite)},
		{"checking the camera", 2, s.compareCamera},
	}
}

// resume sets the rig up as the earlier calibration has it, and parks.
func (s *session) resume(ctx context.Context) error {
	if !s.Earlier.Arm.Fits(s.machine) || !s.homes() && s.Earlier.Marker == nil {
		return errors.New("the config's machine has changed since it was calibrated; change it back, or run `robothand calibrate`")
	}
	s.model, s.page = *s.Earlier, image.Rectangle{Max: s.Screen}
	if err := s.putBack(ctx); err != nil {
		return err
	}
	if err := s.stepAside(ctx); err != nil {
		return err
	}
	if !s.homes() {
		if err := s.placeBySight(ctx); err != nil {
			return err
		}
	}
	return s.Board.MoveTo(ctx, s.model.Arm.Clear)
}

// placeBySight gives a machine with no switches its calibrated coordinates
// again: roughly where the head stands, then finely over the screen.
func (s *session) placeBySight(ctx context.Context) error {
	s.model.Camera.DelayMs += cautiousDelayMs // there is no page yet to time the looks by
	seen, err := s.seekMarker(ctx)
	if err == nil {
		err = s.Board.Declare(ctx, s.withinReach(s.model.TipUnder(seen)))
	}
	if err == nil {
		err = s.steer(ctx, seen)
	}
	if err == nil {
		seen, err = s.markerAt(ctx, s.Board.Position())
	}
	if err != nil {
		return err
	}
	return s.Board.Declare(ctx, s.model.TipUnder(seen))
}

func (s *session) compareCamera(ctx context.Context) error {
	_, err := s.awaitPattern(ctx)
	if err == nil {
		err = s.placePage()
	}
	if err != nil {
		return err
	}
	now := s.model
	s.model = *s.Earlier
	if now.Camera.Width != s.model.Camera.Width || now.Camera.Height != s.model.Camera.Height {
		return errors.New("the camera's picture has another size than when it was calibrated; change it back, or run `robothand calibrate`")
	}
	moved := 0.0
	for _, p := range s.rim(edgeMM) {
		moved = max(moved, space.Distance(s.model.CameraToArm(now.ScreenToCamera(p)), s.model.ScreenToArm(p)))
	}
	if moved > s.boundMM {
		return fmt.Errorf("the screen is up to %.1f mm from its calibrated place in the camera's picture, so the phone or the camera has moved; run `robothand calibrate`", moved)
	}
	return s.openEye()
}

// VerifyCamera checks, from the camera's picture alone, that the phone and the
// camera are where they were calibrated. It needs no board and no page.
func VerifyCamera(ctx context.Context, camera Camera, m *model.Model) *Result {
	s := &session{Rig: Rig{Camera: camera}, started: time.Now()}
	s.model, s.verifying = *m, true
	s.Err = s.glance(ctx)
	s.picture, _ = camera.Last(time.Now())
	if s.Took = time.Since(s.started); s.Err == nil {
		s.Model = m
	}
	return &s.Result
}

func (s *session) glance(ctx context.Context) error {
	if len(s.model.Outline) == 0 {
		return errors.New("this calibration has no outline of the phone to check by camera; leave out --camera-only, or calibrate again on a mat of another shade")
	}
	eye := vision.NewEye(s.Camera, &s.model, 0)
	defer eye.Close()
	for tries := 0; tries < 3 || time.Since(s.started) < glanceFor; tries++ {
		if g, err := eye.Glance(ctx, time.Now()); err != nil || eye.InPlace(g) {
			return err
		}
	}
	return errors.New("the camera does not see the phone in its calibrated place; if nothing hides it, the phone or the camera has moved: run `robothand calibrate`")
}
