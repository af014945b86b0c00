package calibration

import (
	"context"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// look gives the newest shot, waiting for one that was exposed after since.
func (s *session) look(ctx context.Context, since time.Time) (vision.Shot, error) {
	// The delay is that of the promptest frames, and on a busy host many come later.
	wait := s.model.Camera.Delay() + 10*time.Millisecond
	if len(s.delays) > 0 {
		wait = max(wait, quantile(s.delays, 0.85)-s.framePeriod())
	}
	first, err := s.Camera.Next(ctx, since.Add(wait))
	if last, ok := s.Camera.Last(time.Now()); ok && err == nil {
		return last, nil
	}
	return first, err
}

// viewFrom is lookFrom, rectified.
func (s *session) viewFrom(ctx context.Context, place space.ArmMM) (*vision.View, error) {
	shot, err := s.lookFrom(ctx, place)
	if err != nil {
		return nil, err
	}
	return s.eye.ViewOf(shot)
}

// lookFrom moves the head, and gives a shot of it there. The page is black
// while it moves and white once it has stopped, which dates the shot however late it comes.
func (s *session) lookFrom(ctx context.Context, place space.ArmMM) (shot vision.Shot, err error) {
	if s.visit == nil {
		if err := s.Board.MoveTo(ctx, place); err != nil {
			return shot, err
		}
		return s.look(ctx, time.Now())
	}
	shown, err := s.visit.Show(ctx, black)
	if err == nil {
		err = s.Board.MoveTo(ctx, place)
	}
	if err == nil {
		shot, err = s.firstShowing(ctx, black, shown)
	}
	if err == nil {
		shown, err = s.visit.Show(ctx, white)
	}
	if err == nil {
		shot, err = s.firstShowing(ctx, white, shown)
	}
	if err != nil {
		return shot, err
	}
	s.delays = append(s.delays, shot.Read.Sub(shown))
	return s.Camera.Next(ctx, shot.Arrived) // the first may have caught the page half drawn
}

// firstShowing is the first shot after a moment in which most of the page is black, or white.
func (s *session) firstShowing(ctx context.Context, scene page.Scene, since time.Time) (vision.Shot, error) {
	const across = 7
	for after := since; after.Sub(since) < seenWithin; {
		shot, small, err := s.nextSmall(ctx, after)
		if err != nil {
			return shot, err
		}
		lit := 0
		for i := range across * across {
			at := s.model.ScreenToCamera(s.onPage(space.XY{X: (float64(i%across) + 0.5) / across, Y: (float64(i/across) + 0.5) / across}))
			now := float64(small.GrayAt(int(at.X)/int(vision.QuarterSize), int(at.Y)/int(vision.QuarterSize)).Y)
			if 2*now > level(s.pattern.black, at)+level(s.pattern.white, at) {
				lit++
			}
		}
		if (2*lit > across*across) == (scene.Grey > 0) {
			return shot, nil
		}
		after = shot.Arrived
	}
	return vision.Shot{}, errDark
}
