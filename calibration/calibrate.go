// Package calibration holds the procedures that fit a rig's model: hands-free,
// from patterns that the phone shows and touches that it reports, or guided by
// a person. The maths is in calibration/model, and the phone's end in
// calibration/page. Saving a result, and talking to people, is left to callers.
package calibration

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// Camera is a camera whose focus and exposure may be held still.
type Camera interface {
	vision.Shots
	Lock(ctx context.Context) (model.Controls, error)
	Restore(ctx context.Context, locked model.Controls) error
}

// Rig is the hardware to calibrate. Nothing else may use its board meanwhile.
type Rig struct {
	Config configs.Config
	Board  firmware.Board
	Camera Camera
	// Earlier is the calibration in force, or nil. A failed run leaves the board and the camera set for it.
	Earlier *model.Model
	// Lens, when set, is used in place of a fitted one.
	Lens *model.Intrinsics
	// Screen is the screen's size in pixels. Zero leaves it to the page.
	Screen image.Point
	// Patience is how long the phone may take to be laid down, once the page has opened.
	Patience time.Duration
	// Progress, when set, is told the stage, and the share of the whole that is done.
	Progress func(stage string, done float64)
}

// Result is what a run found, as far as it got.
type Result struct {
	// Model is nil unless the run passed.
	Model *model.Model
	// Err is why it did not.
	Err error
	// Notes say what the rig has to do without.
	Notes []string
	// Took runs from the page's opening, or from the start of a run that has no page.
	Took time.Duration

	// The rest is for the report.
	model           model.Model
	verifying       bool
	boundMM         float64
	fitted, heldOut []model.Touch
	picture         vision.Shot
}

// session is one run of a procedure.
type session struct {
	Rig
	Result
	machine *kinematics.Arm
	started time.Time
	// advance reports the share of the present stage that is done.
	advance func(share float64)

	server *page.Server
	visit  *page.Visit
	// page is the part of the screen that the page covers, and pattern the last that it showed.
	page    image.Rectangle
	pattern *photographs
	// delays are bounds on the camera's delay, and drawing is what the page last took to draw.
	delays  []time.Duration
	drawing time.Duration

	// toward is where to send the head for its marker to appear at goal, once the axes are known.
	toward func(from space.ArmMM, seen, goal space.CameraPx) space.ArmMM
	// probeMM separates the first three taps, which are made with no map.
	probeMM float64
	timings []timing

	// eye and bare, its view of the screen with no arm, exist once the camera is
	// fitted. While watching has work, they and sights are its own.
	eye      *vision.Eye
	bare     *vision.View
	watching errgroup.Group
	sights   []sight
}

// stage is a part of a procedure, with about the seconds that it takes.
type stage struct {
	name    string
	seconds float64
	run     func(context.Context) error
}

func newSession(rig Rig) *session {
	s := &session{Rig: rig, machine: rig.Config.Arm(), started: time.Now(), probeMM: 8}
	s.boundMM = rig.Config.Calibration.MaxErrorMM
	s.model.Arm.Least, s.model.Arm.Most = s.machine.Bounds()
	s.watching.SetLimit(1)
	return s
}

// Run calibrates the rig against the phone that opens the page. It homes first,
// and then calls invite, which tells someone where the page is.
func Run(ctx context.Context, rig Rig, server *page.Server, invite func() error) *Result {
	s := newSession(rig)
	s.server = server
	s.Board.Tune(kinematics.Tuning{})
	return s.perform(ctx, []stage{
		{"homing", 1, s.stepAside},
		{"waiting for the page to open", 0, s.opening(invite)},
		{"finding the screen", 2, s.fitCamera},
		{"bringing the head over the screen", 1, s.findHead},
		{"tapping known places", 5, s.fitArm},
		{"checking on fresh places", 2, s.check},
		{"finding a place to park", 1, s.finish},
	})
}

// perform runs the stages, and keeps the model only if all of them pass.
func (s *session) perform(ctx context.Context, stages []stage) *Result {
	s.Err = s.runStages(ctx, stages)
	s.Took = time.Since(s.started)
	_ = s.watching.Wait() // the stage that needed its work has had its error
	if s.eye != nil {
		s.eye.Close()
	}
	if s.picture.Arrived.IsZero() {
		s.picture, _ = s.Camera.Last(time.Now())
	}
	if s.Err == nil {
		fitted := s.model
		s.Model = &fitted
	} else {
		s.Err = errors.Join(s.Err, s.putBack(context.WithoutCancel(ctx)))
	}
	return &s.Result
}

func (s *session) runStages(ctx context.Context, stages []stage) error {
	var done, whole float64
	for _, st := range stages {
		whole += st.seconds
	}
	for _, st := range stages {
		s.advance = func(share float64) {
			if s.Progress != nil {
				s.Progress(st.name, (done+share*st.seconds)/whole)
			}
		}
		s.advance(0)
		if err := st.run(ctx); err != nil {
			return fmt.Errorf("stopped while %s: %w", st.name, err)
		}
		s.advance(1)
		done += st.seconds
	}
	return nil
}

// putBack undoes what a failed run told the board and the camera.
func (s *session) putBack(ctx context.Context) (err error) {
	if !s.homes() && s.Board.Placed() {
		err = s.Board.Rehome(ctx) // its coordinates were the new run's
	}
	if s.Earlier == nil {
		return err
	}
	s.Board.Tune(s.Earlier.Stylus.Tuning())
	return errors.Join(err, s.Camera.Restore(ctx, s.Earlier.Camera.Controls))
}

func (s *session) homes() bool { return s.Config.Machine.Homing != configs.NoHoming }

func (s *session) middle() space.ArmMM {
	return space.Between(s.model.Arm.Least, s.model.Arm.Most, 0.5)
}

func (s *session) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *session) opening(invite func() error) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		if err = invite(); err == nil {
			s.visit, err = s.server.Opened(ctx)
		}
		s.started = time.Now()
		return err
	}
}

// finish learns what the rig needs to work by sight, and parks.
func (s *session) finish(ctx context.Context) error {
	if err := s.learnSights(); err != nil {
		return err
	}
	if err := s.park(ctx); err != nil {
		return err
	}
	s.model.CreatedAt = time.Now().UTC().Truncate(time.Second)
	if s.visit == nil {
		return nil
	}
	if err := s.tightenDelay(ctx); err != nil {
		return err
	}
	return s.stayedPut(ctx)
}
