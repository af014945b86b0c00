package calibration

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// leastDotShare leaves room for a speck or a crack, but not for a beam.
	leastDotShare = 0.96
	maxCameraRMS  = 1.5
	// Glare is heavy when more than mostDazzled of the dots are this bright on a black screen.
	dazzlingLevel = 240
	mostDazzled   = 0.03
	// stayMM is how far the screen may seem to move, and count as being where it was.
	stayMM = 0.2
)

var (
	errCovered   = errors.New("the camera sees nothing at all; take the cap off its lens, and light the bed")
	errDark      = errors.New("the page is open, but the camera sees no screen light up; lay the phone face up under the camera, and turn its brightness up")
	errRestless  = errors.New("the camera can't make out a still screen; take your hands out of the picture, fix the camera firmly, and focus it")
	errOutOfView = errors.New("part of the screen is outside the camera's picture; move the phone towards its middle, or raise the camera")
	errGlare     = errors.New("glare blots out part of the screen; move or shade the lamp that the glass reflects, or tilt the camera")
)

// fitCamera fits the camera half of the model, from a place where the arm leaves the screen in view.
func (s *session) fitCamera(ctx context.Context) error {
	if !s.homes() {
		if _, err := s.awaitPattern(ctx); err != nil {
			return err
		}
		_ = s.placePage() // the arm may hide an edge, and the page's middle is near enough
		if err := s.findHead(ctx); err != nil {
			return err
		}
	}
	best := 0.0
	for _, place := range s.outskirts() {
		if err := s.Board.MoveTo(ctx, place); err != nil {
			return err
		}
		seen, err := s.awaitPattern(ctx)
		if err != nil {
			return err
		}
		if best = max(best, seen); seen >= leastDotShare {
			s.model.Arm.Clear = place
			return s.learnScreen()
		}
	}
	return fmt.Errorf("the camera made out at most %.0f %% of the screen; focus it, shade the glass from glare, and leave the arm room to clear the phone", 100*best)
}

// awaitPattern gives a person time to lay the phone down and let go. It fits
// the camera to the page, and gives the share of the dots that it saw.
func (s *session) awaitPattern(ctx context.Context) (seen float64, err error) {
	patient, cancel := context.WithTimeout(ctx, s.Patience)
	defer cancel()
	for {
		seen, err = s.readPattern(ctx)
		mayPass := slices.ContainsFunc([]error{errUnseen, errRestless, page.ErrClosed, page.ErrChanged}, func(e error) bool { return errors.Is(err, e) })
		if !mayPass || patient.Err() != nil {
			break
		}
		visit, gone := s.server.Opened(patient)
		if gone != nil {
			break
		}
		s.visit = visit
	}
	if errors.Is(err, errUnseen) {
		return 0, s.whyUnseen(ctx)
	}
	return seen, err
}

func (s *session) whyUnseen(ctx context.Context) error {
	_, small, err := s.nextSmall(ctx, time.Now())
	switch {
	case err != nil:
		return err
	case quantile(small.Pix, 0.99)-quantile(small.Pix, 0.01) < leastContrast/2:
		return errCovered
	default:
		return errDark
	}
}

func (s *session) readPattern(ctx context.Context) (seen float64, err error) {
	m, size := &s.model, image.Pt(s.visit.Width, s.visit.Height)
	if err := checkSides("page", size); err != nil {
		return 0, err
	}
	m.Screen, s.page = action.Screen{Width: size.X, Height: size.Y}, image.Rectangle{Max: size}
	dots := dotGrid(m.Screen)
	if s.pattern, err = s.photographPattern(ctx, dots); err != nil {
		return 0, err
	}
	if err := s.adoptCamera(s.picture); err != nil {
		return 0, err
	}
	sightings := s.pattern.sightings(dots)
	if kept, _ := m.FitCamera(sightings); kept == 0 || kept < len(sightings)*3/4 || m.Accuracy.CameraRMSPx > maxCameraRMS {
		return 0, errRestless
	}
	s.adoptDelay()
	if !m.InView() {
		return 0, errOutOfView
	}
	var blacks []float64
	for _, dot := range dots {
		blacks = append(blacks, level(s.pattern.black, m.ScreenToCamera(space.ScreenPx{X: dot.X, Y: dot.Y})))
	}
	if m.Camera.Black = int(quantile(blacks, 0.5)); quantile(blacks, 1-mostDazzled) >= dazzlingLevel {
		return 0, errGlare
	}
	return float64(len(sightings)) / float64(len(dots)), nil
}

func checkSides(of string, size image.Point) error {
	if min(size.X, size.Y) < model.MinSidePx || max(size.X, size.Y) > model.MaxSidePx {
		return fmt.Errorf("a %s of %d × %d pixels can't be calibrated; each side must be from %d to %d", of, size.X, size.Y, model.MinSidePx, model.MaxSidePx)
	}
	return nil
}

// adoptCamera takes the camera's size from a shot, with the measured lens if there is one.
func (s *session) adoptCamera(shot vision.Shot) error {
	c := &s.model.Camera
	c.Width, c.Height = shot.Size.X, shot.Size.Y
	if c.Lens = c.PerfectLens(); s.Lens == nil {
		return nil
	}
	if s.Lens.Width != c.Width || s.Lens.Height != c.Height {
		return fmt.Errorf("the lens was measured on pictures of %dx%d, and the camera gives %dx%d; measure it again at that size", s.Lens.Width, s.Lens.Height, c.Width, c.Height)
	}
	c.Lens = s.Lens.Lens()
	return nil
}

// photographPattern runs through the pattern, and leaves the screen white.
func (s *session) photographPattern(ctx context.Context, dots []page.Disc) (*photographs, error) {
	if _, err := s.visit.Show(ctx, black); err != nil {
		return nil, err
	}
	// The camera must see black before white, or white is no change.
	if _, err := s.Camera.Next(ctx, time.Now().Add(150*time.Millisecond)); err != nil {
		return nil, err
	}
	if _, err := s.photograph(ctx, white, false); err != nil {
		return nil, err
	}
	var err error
	if !s.verifying {
		if s.model.Camera.Controls, err = s.Camera.Lock(ctx); err != nil {
			return nil, err
		}
	}
	_, first, err := s.nextSmall(ctx, time.Now())
	if err != nil {
		return nil, err
	}
	s.delays = nil // so far, a change may have been the page's opening

	scenes := []page.Scene{black}
	for bit := range codeBits {
		scenes = append(scenes, page.Scene{Discs: withBit(dots, bit)})
	}
	scenes = append(scenes, page.Scene{Discs: dots}, white)
	pictures := make([]*image.Gray, len(scenes))
	for i, scene := range scenes {
		shot, err := s.photograph(ctx, scene, i == 0)
		if err != nil {
			return nil, errors.Join(err, s.watching.Wait())
		}
		s.picture = shot
		s.watching.Go(func() (err error) {
			pictures[i], err = shot.Grey(vision.FullSize)
			return err
		})
		s.advance(float64(i) / float64(len(scenes)))
	}
	last, err := s.picture.Grey(vision.QuarterSize)
	if err = errors.Join(err, s.watching.Wait()); err != nil {
		return nil, err
	}
	if brighter(first, last) || brighter(last, first) {
		return nil, errRestless
	}
	return &photographs{black: pictures[0], bits: [codeBits]*image.Gray(pictures[1:]), dots: pictures[1+codeBits], white: pictures[2+codeBits]}, nil
}

// learnScreen turns the map of the page into one of the whole screen, and opens an eye on that.
func (s *session) learnScreen() error {
	if err := s.placePage(); err != nil {
		return err
	}
	s.model.Screen.CornerRadius = cornerRadius(&s.model, s.pattern.white)
	return s.openEye()
}

// openEye takes the session's picture for the screen with no arm.
func (s *session) openEye() (err error) {
	fixed := s.model
	s.eye = vision.NewEye(s.Camera, &fixed, 0)
	s.bare, err = s.eye.ViewOf(s.picture)
	return err
}

// stayedPut makes sure that the camera and the arm were fitted to a phone in one and the same place.
func (s *session) stayedPut(ctx context.Context) error {
	dots := dotGrid(action.Screen{Width: s.page.Dx(), Height: s.page.Dy()})
	shot, err := s.photograph(ctx, page.Scene{Discs: dots}, true)
	if err != nil {
		return err
	}
	before, again := s.pattern.sightings(dots), *s.pattern
	if again.dots, err = shot.Grey(vision.FullSize); err != nil {
		return err
	}
	stayed := 0
	for _, now := range again.sightings(dots) {
		if slices.ContainsFunc(before, func(then model.Sighting) bool {
			return then.Screen == now.Screen && space.Distance(s.model.CameraToArm(then.Camera), s.model.CameraToArm(now.Camera)) < stayMM
		}) {
			stayed++
		}
	}
	if stayed < len(before)*3/4 {
		return errors.New("the phone or the camera moved during the calibration; fix both firmly, and calibrate again")
	}
	return nil
}
