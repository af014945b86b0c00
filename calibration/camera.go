package calibration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// leastDotShare leaves room for a glare spot, but not for an arm.
	leastDotShare = 0.9
	maxCameraRMS  = 1.5
)

// fitCamera finds a corner of the bed from which the arm leaves the screen in
// view, and fits the camera there.
func (s *session) fitCamera(ctx context.Context) error {
	dots := dotGrid(s.model.Screen)
	best := 0
	for _, corner := range s.corners() {
		if err := s.Board.MoveTo(ctx, corner); err != nil {
			return err
		}
		pictures, err := s.photographPattern(ctx, dots)
		if err != nil {
			return err
		}
		s.model.Camera.Width, s.model.Camera.Height = pictures.dots.Rect.Dx(), pictures.dots.Rect.Dy()
		kept, _ := s.model.FitCamera(pictures.sightings(dots)) // a failed fit keeps no dot
		if float64(kept) >= leastDotShare*float64(len(dots)) {
			s.model.Arm.Clear = corner
			return s.learnScreen(ctx, pictures)
		}
		best = max(best, kept)
	}
	return fmt.Errorf("the camera made out at most %d of the screen's %d dots; get the whole screen in view and in focus, "+
		"shade it from glare, and leave the arm room to clear it", best, len(dots))
}

// corners lists the furthest places that the machine reaches, the nearest first.
func (s *session) corners() (corners []space.ArmMM) {
	least, most := s.Machine.Bounds()
	middle := space.Between(least, most, 0.5)
	for _, corner := range []space.ArmMM{least, most, {X: least.X, Y: most.Y}, {X: most.X, Y: least.Y}} {
		for inwards := 0.0; inwards < 1; inwards += 0.01 {
			if p := space.Between(corner, middle, inwards); s.Machine.Reaches(p) {
				corners = append(corners, p)
				break
			}
		}
	}
	here := s.Board.Position()
	slices.SortFunc(corners, func(a, b space.ArmMM) int { return cmp.Compare(space.Distance(here, a), space.Distance(here, b)) })
	return corners
}

// photographPattern runs through the pattern, and leaves the screen white.
func (s *session) photographPattern(ctx context.Context, dots []page.Disc) (*photographs, error) {
	if err := s.Page.Show(ctx, black); err != nil {
		return nil, err
	}
	// The camera must see black before white, or white is no change.
	if _, err := s.Camera.Next(ctx, time.Now().Add(300*time.Millisecond)); err != nil {
		return nil, err
	}
	scenes := []page.Scene{white, black}
	for bit := range codeBits {
		scenes = append(scenes, page.Scene{Discs: withBit(dots, bit)})
	}
	var pictures []*image.Gray
	for _, scene := range append(scenes, page.Scene{Discs: dots}, white) {
		picture, err := s.photograph(ctx, scene)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, picture)
	}
	return &photographs{black: pictures[1], bits: [codeBits]*image.Gray(pictures[2:]), dots: pictures[2+codeBits], white: pictures[3+codeBits]}, nil
}

// learnScreen reads the rest of what the pattern shows, and opens an eye on the screen.
func (s *session) learnScreen(ctx context.Context, p *photographs) (err error) {
	m := &s.model
	if rms := m.Accuracy.CameraRMSPx; rms > maxCameraRMS {
		return fmt.Errorf("the dots fit the lens model only to %.1f px; fix the camera firmly, and turn off its autofocus and any dewarping", rms)
	}
	pixel := func(x, y float64) image.Point {
		at := m.ScreenToCamera(space.ScreenPx{X: x, Y: y})
		return image.Pt(int(math.Round(at.X)), int(math.Round(at.Y)))
	}
	var blacks []uint8
	for _, dot := range dotGrid(m.Screen) {
		at := pixel(dot.X, dot.Y)
		blacks = append(blacks, p.black.GrayAt(at.X, at.Y).Y)
	}
	m.Camera.Black = int(median(blacks))
	m.Camera.DelayMs = int(median(s.delays).Milliseconds())

	// A corner of radius r begins r(1 - 1/√2) in from each side, along its diagonal.
	w, h := float64(m.Screen.Width), float64(m.Screen.Height)
	var radii []float64
	for _, c := range [][4]float64{{0, 0, 1, 1}, {w, 0, -1, 1}, {0, h, 1, -1}, {w, h, -1, -1}} {
		if !pixel(c[0], c[1]).In(p.white.Rect) {
			return errors.New("a corner of the screen is outside the camera's picture; move the phone or the camera")
		}
		contrast := func(in float64) int {
			at := pixel(c[0]+in*c[2], c[1]+in*c[3])
			return int(p.white.GrayAt(at.X, at.Y).Y) - int(p.black.GrayAt(at.X, at.Y).Y)
		}
		in, deep := 0.0, min(w, h)/8
		for in < deep && 2*contrast(in) < contrast(deep) {
			in += 0.5
		}
		radii = append(radii, in/(1-math.Sqrt2/2))
	}
	// Blur rounds even a square corner a little.
	if radius := median(radii); radius > min(w, h)/60 {
		m.Screen.CornerRadius = int(math.Ceil(radius))
	}

	s.eye = vision.NewEye(s.Camera, m, 0)
	s.bare, err = s.eye.Look(ctx, time.Now())
	return err
}
