package calibration

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// cautiousDelayMs serves until the camera's delay has been measured.
	cautiousDelayMs = 700
	// shapeSlack is the share by which a tilted camera may stretch the screen.
	shapeSlack = 0.2
)

// guidedPoints are shares of the screen. The last checks the others.
var guidedPoints = []space.XY{{X: .15, Y: .1}, {X: .85, Y: .1}, {X: .85, Y: .9}, {X: .15, Y: .9}, {X: .5, Y: .5}}

// Corners are the screen's in the camera's picture: top left, top right,
// bottom right and bottom left. A rounded one is where its sides would meet.
type Corners [4]space.CameraPx

// Guide is the person's part in a guided calibration. An error ends it.
type Guide interface {
	// Clear returns once the arm is out of the way, and the device shows something still and bright.
	Clear(ctx context.Context, head Head) error
	// Outline corrects the corners that the camera proposes.
	Outline(ctx context.Context, picture vision.Shot, proposed Corners) (Corners, error)
	// Point returns once the tip is over a point of the screen: the one asked
	// for, or one nearby that is easier to recognise.
	Point(ctx context.Context, head Head, ask Point) (space.ScreenPx, error)
}

// Point asks for the tip to be put over a place.
type Point struct {
	Number, Of int
	At         space.ScreenPx
	// Screen is an upright picture in the screen's own pixels.
	Screen *action.Screenshot
}

// Head is the arm, as a guide may move it.
type Head struct{ s *session }

// ErrOutOfTravel refuses a jog. Nothing has moved, and the guide may go on.
var ErrOutOfTravel = errors.New("that is beyond the machine's travel")

// Position is where the head stands.
func (h Head) Position() space.ArmMM { return h.s.Board.Position() }

// Jog moves along the machine's axes with the stylus up.
func (h Head) Jog(ctx context.Context, by space.ArmMM) error {
	to := h.Position()
	to.X, to.Y = to.X+by.X, to.Y+by.Y
	if !h.s.machine.Reaches(to) {
		return ErrOutOfTravel
	}
	return h.s.Board.MoveTo(ctx, to)
}

// Press taps where the head stands. The device takes it for a real touch.
func (h Head) Press(ctx context.Context) error {
	_, err := h.s.Board.Stroke(ctx, firmware.Stroke{At: h.Position(), Hold: h.s.Config.Stylus.HoldMS.Duration(), Presses: 1})
	return err
}

// RunGuided calibrates a device that has no browser. rig.Screen must be set.
// It touches the screen only when the guide presses.
func RunGuided(ctx context.Context, rig Rig, guide Guide) *Result {
	s := newSession(rig)
	s.Board.Tune(kinematics.Tuning{})
	s.model.Camera.DelayMs = cautiousDelayMs
	s.model.Screen, s.page = action.Screen{Width: rig.Screen.X, Height: rig.Screen.Y}, image.Rectangle{Max: rig.Screen}
	return s.perform(ctx, []stage{
		{"checking the screen's size", 0, func(context.Context) error { return checkSides("screen", rig.Screen) }},
		{"homing", 1, s.stepAside},
		{"outlining the screen", 3, func(ctx context.Context) error { return s.outline(ctx, guide) }},
		{"placing the tip on known points", 10, func(ctx context.Context) error { return s.askPoints(ctx, guide) }},
		{"watching the arm move", 3, s.tour},
		{"finding a place to park", 1, s.finish},
	})
}

func (s *session) outline(ctx context.Context, guide Guide) (err error) {
	m := &s.model
	if err = guide.Clear(ctx, Head{s}); err != nil {
		return err
	}
	m.Arm.Clear = s.Board.Position()
	if m.Camera.Controls, err = s.Camera.Lock(ctx); err != nil {
		return err
	}
	if s.picture, err = s.look(ctx, time.Now()); err != nil {
		return err
	}
	if err = s.adoptCamera(s.picture); err != nil {
		return err
	}
	corners, rim := vision.ProposeScreen(s.picture, s.Screen)
	if m.FitCorners(corners) == nil && m.FitRim(rim) == nil {
		corners = m.SeenCorners()
	} else if s.Lens == nil {
		s.note("The camera could not follow the screen's edges, so the lens's distortion is not corrected. Show a brighter screen, or pass --lens.")
	}
	if corners, err = guide.Outline(ctx, s.picture, corners); err != nil {
		return err
	}
	if err = m.FitCorners(corners); err != nil {
		return fmt.Errorf("%w; put each on its own corner of the screen, in order round it", err)
	}
	across, down := space.Distance(corners[0], corners[1]), space.Distance(corners[1], corners[2])
	if math.Abs(math.Log(across/down*float64(s.Screen.Y)/float64(s.Screen.X))) > shapeSlack {
		return fmt.Errorf("the outline is not the shape of a screen of %d × %d; make corner 1 its top left and 2 its top right, or correct its size", s.Screen.X, s.Screen.Y)
	}
	if !m.InView() {
		return errOutOfView
	}
	grey, err := s.picture.Grey(vision.FullSize)
	if err != nil {
		return err
	}
	// No black screen can be asked for, and the bezel is the nearest thing to one.
	var bezel []float64
	for share := 0.2; share < 0.8; share += 0.05 {
		for _, beside := range []space.XY{{X: -0.015, Y: share}, {X: 1.015, Y: share}} {
			bezel = append(bezel, level(grey, m.ScreenToCamera(s.onPage(beside))))
		}
	}
	m.Camera.Black, m.Screen.CornerRadius = int(quantile(bezel, 0.5)), cornerRadius(m, grey)
	return s.openEye()
}

func (s *session) askPoints(ctx context.Context, guide Guide) error {
	screen, err := s.eye.Screenshot(s.bare, 0)
	if err != nil {
		return err
	}
	// A marker saves most of the jogging. With none, the person does it all.
	seen, err := s.seekMarker(ctx)
	if err == nil {
		err = s.steer(ctx, seen)
	}
	if err != nil && (!errors.Is(err, errNoMarker) || !s.homes()) {
		return err
	}
	middle := s.Board.Position()
	for i, share := range guidedPoints {
		at, start := s.onPage(share), s.Board.Position()
		if len(s.fitted) >= 3 {
			start = s.model.Aim(start, at)
		} else if s.toward != nil {
			start = s.toward(middle, s.model.ScreenToCamera(s.model.Centre()), s.model.ScreenToCamera(at))
		}
		if err := s.Board.MoveTo(ctx, s.withinReach(start)); err != nil {
			return err
		}
		if at, err = guide.Point(ctx, Head{s}, Point{Number: i + 1, Of: len(guidedPoints), At: at, Screen: screen}); err != nil {
			return err
		}
		touch := model.Touch{Screen: at, Arm: s.Board.Position()}
		if s.advance(float64(i+1) / float64(len(guidedPoints))); i == len(guidedPoints)-1 {
			s.heldOut = append(s.heldOut, touch)
		} else if s.fitted = append(s.fitted, touch); len(s.fitted) >= 3 {
			if err := s.refit(); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(s.score(), s.centreOrigin(ctx)); err != nil {
		return err
	}
	s.note("With no page, the stylus's times, the glass's height and the backlash were not measured, so the config's values hold.")
	return s.reachesScreen(0)
}

// tour passes over the screen with the stylus up, to see what the arm hides and how late the camera is.
func (s *session) tour(ctx context.Context) error {
	for i, share := range figureOfEight {
		shot, before, err := s.nextSmall(ctx, time.Now())
		if err != nil {
			return err
		}
		place, setOff := s.aim(share), time.Now()
		if err := s.Board.MoveTo(ctx, place); err != nil {
			return err
		}
		arrived := time.Now()
		for now := before; !brighter(before, now) && !brighter(now, before); {
			if shot.Arrived.Sub(setOff) > seenWithin {
				return errors.New("the camera does not see the arm move; check that it looks at this rig, and that the screen is lit")
			}
			if shot, now, err = s.nextSmall(ctx, shot.Arrived); err != nil {
				return err
			}
		}
		// The least would be too little if the screen changed by itself.
		s.delays = append(s.delays, max(shot.Read.Sub(setOff), 0))
		s.model.Camera.DelayMs = int(quantile(s.delays, 0.3).Milliseconds()) + 1
		if shot, err = s.look(ctx, arrived); err != nil {
			return err
		}
		s.watch(place, shot)
		s.advance(float64(i+1) / float64(len(figureOfEight)))
	}
	return nil
}
