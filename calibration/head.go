package calibration

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	jogMM = 8
	// centredMM is how near to the page's middle the marker must appear.
	centredMM = 3
	// watchedStepMM is the longest move between two looks, where no switch or limit stops the head.
	watchedStepMM = 20
	mostSteps     = 12
)

var (
	errOutOfReach = errors.New("part of the screen is out of the arm's reach; move the phone towards the middle of the bed")
	errNoMarker   = errors.New("the camera does not see the head's marker, which a machine with no switches needs; " +
		"push the head over the phone by hand, and stick on the marker that `robothand calibrate marker` prints")
	errAstray = errors.New("the marker does not follow the motors; check that both turn, that the belts are on, and that nothing blocks the head")
)

// findHead leaves the head where the camera has seen it over the middle of the page.
func (s *session) findHead(ctx context.Context) error {
	seen, err := s.seekMarker(ctx)
	switch {
	case err == nil:
		return s.steer(ctx, seen)
	case errors.Is(err, errNoMarker) && s.homes():
		return s.findBareHead(ctx)
	default:
		return err
	}
}

// seekMarker moves the head until the camera sees its marker.
func (s *session) seekMarker(ctx context.Context) (seen space.CameraPx, err error) {
	for _, place := range s.lookouts() {
		if seen, err = s.markerAt(ctx, place); !errors.Is(err, errNoMarker) {
			break
		}
	}
	return seen, err
}

// lookouts are the places at which to look for the marker.
func (s *session) lookouts() (places []space.ArmMM) {
	if s.toward != nil && !s.homes() {
		return []space.ArmMM{s.middle()}
	}
	if s.homes() {
		least, most := s.machine.Bounds()
		places = append(places, s.Config.CalibrationStart())
		for _, corner := range []space.ArmMM{least, {X: least.X, Y: most.Y}, most, {X: most.X, Y: least.Y}} {
			places = append(places, space.Between(s.middle(), corner, 0.5))
		}
		return places
	}
	// A head just outside the picture comes into it after a short step one way or another.
	here := s.Board.Position()
	places = append(places, here)
	for _, mm := range []float64{watchedStepMM / 2, watchedStepMM} {
		for eighth := range 8 {
			sin, cos := math.Sincos(-float64(eighth+2) * math.Pi / 4)
			places = append(places, space.ArmMM{X: here.X + mm*cos, Y: here.Y + mm*sin})
		}
	}
	return places
}

func (s *session) markerAt(ctx context.Context, place space.ArmMM) (space.CameraPx, error) {
	if !s.machine.Reaches(place) {
		return space.CameraPx{}, errNoMarker
	}
	shot, err := s.lookFrom(ctx, place)
	if err != nil {
		return space.CameraPx{}, err
	}
	seen, found := vision.FindMarker(shot)
	if !found {
		return seen, errNoMarker
	}
	return seen, nil
}

// steer learns which way each axis moves the marker, and follows that to the page's middle.
func (s *session) steer(ctx context.Context, seen space.CameraPx) error {
	var perMM [2]space.XY
	for axis, along := range []space.XY{{X: 1}, {Y: 1}} {
		from, err := s.Board.Position(), error(nil)
		// The first way may lead out of the picture, or into the end of the rail.
		for _, mm := range []float64{jogMM, -jogMM} {
			var now space.CameraPx
			setOff := time.Now()
			if now, err = s.markerAt(ctx, space.ArmMM{X: from.X + mm*along.X, Y: from.Y + mm*along.Y}); err == nil {
				s.timeJog(ctx, setOff, seen)
				perMM[axis], seen = space.XY{X: (now.X - seen.X) / mm, Y: (now.Y - seen.Y) / mm}, now
			}
			if !errors.Is(err, errNoMarker) {
				break
			}
		}
		if err != nil {
			return orAstray(err)
		}
	}
	x, y := perMM[0], perMM[1]
	area := x.X*y.Y - x.Y*y.X
	if longest := max(math.Hypot(x.X, x.Y), math.Hypot(y.X, y.Y)); math.Abs(area) < longest*longest/4 || longest < 0.5 {
		return errAstray
	}
	s.toward = func(from space.ArmMM, seen, goal space.CameraPx) space.ArmMM {
		dx, dy := goal.X-seen.X, goal.Y-seen.Y
		return space.ArmMM{X: from.X + (dx*y.Y-dy*y.X)/area, Y: from.Y + (dy*x.X-dx*x.Y)/area}
	}
	goal := s.model.ScreenToCamera(s.onPage(space.XY{X: 0.5, Y: 0.5}))
	for _, edge := range []space.XY{{X: 0.5}, {Y: 0.5}} {
		toEdge := s.toward(space.ArmMM{}, goal, s.model.ScreenToCamera(s.onPage(edge)))
		s.probeMM = min(s.probeMM, space.Distance(toEdge, space.ArmMM{})/3)
	}

	for range mostSteps {
		if !s.homes() && s.model.Marker == nil {
			// It has no origin yet, so its bounds travel with it.
			if err := s.declare(ctx, s.middle()); err != nil {
				return err
			}
		}
		here := s.Board.Position()
		next := s.toward(here, seen, goal)
		left := space.Distance(here, next)
		if left < centredMM {
			return nil
		}
		if !s.homes() {
			next = space.Between(here, next, min(1, watchedStepMM/left))
		}
		if !s.machine.Reaches(next) {
			return errOutOfReach
		}
		var err error
		if seen, err = s.markerAt(ctx, next); err != nil {
			return orAstray(err)
		}
	}
	return errAstray
}

// timeJog bounds the camera's delay by when it saw the marker leave a place. A
// page's bounds include the time that its browser and display take; this does not.
func (s *session) timeJog(ctx context.Context, setOff time.Time, from space.CameraPx) {
	const movedPx = 2
	wasStill := false
	for after := setOff; len(s.delays) > 0; {
		shot, err := s.Camera.Next(ctx, after)
		if err != nil || shot.Read.Sub(setOff) >= s.model.Camera.Delay() {
			return
		}
		seen, found := vision.FindMarker(shot)
		moved := found && space.Distance(seen, from) > movedPx
		if moved && wasStill {
			s.delays = append(s.delays, shot.Read.Sub(setOff))
			s.adoptDelay()
		}
		after, wasStill = shot.Arrived, found && !moved
	}
}

func orAstray(err error) error {
	if errors.Is(err, errNoMarker) {
		return errors.New("the camera lost the head's marker as it moved; stick it on flat, and shade it from glare")
	}
	return err
}

// findBareHead checks that a head with no marker is over the page at the
// config's start. A beam looks the same when it slides along itself, so the
// smaller of the changes from a step along each axis is the head alone.
func (s *session) findBareHead(ctx context.Context) error {
	start := s.Config.CalibrationStart()
	var views []*vision.View
	for _, place := range []space.ArmMM{{X: start.X + jogMM, Y: start.Y}, {X: start.X, Y: start.Y + jogMM}, start} {
		if !s.machine.Reaches(place) {
			return errors.New("calibration.start_mm is out of reach; set it to a place over the middle of the screen")
		}
		view, err := s.viewFrom(ctx, place)
		if err != nil {
			return err
		}
		views = append(views, view)
	}
	head := s.eye.Compare(views[2], views[0], vision.Mask{}).Cells()
	if other := s.eye.Compare(views[2], views[1], vision.Mask{}).Cells(); len(other) < len(head) {
		head = other
	}
	var off space.XY
	middle := s.onPage(space.XY{X: 0.5, Y: 0.5})
	for _, cell := range head {
		p := s.eye.Place(cell)
		off.X += (p.X - middle.X) / float64(s.page.Dx()*len(head))
		off.Y += (p.Y - middle.Y) / float64(s.page.Dy()*len(head))
	}
	if len(head) < 30 || max(math.Abs(off.X), math.Abs(off.Y)) > 0.3 {
		return fmt.Errorf("the camera sees no marker, and no head over the middle of the screen at X %.0f, Y %.0f mm; "+
			"stick on the marker that `robothand calibrate marker` prints, or set calibration.start_mm", start.X, start.Y)
	}
	return nil
}
