package calibration

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/vision"
)

const (
	// seenWithin bounds a camera's delay.
	seenWithin = 3 * time.Second
	// leastSwitched pixels of a quarter-size picture make a change of scene.
	leastSwitched = 40
)

var (
	black = page.Scene{}
	white = page.Scene{Grey: 255}

	errUnseen = errors.New("the camera does not see the screen change")
)

// photograph shows a scene, and gives the first steady shot of it. It watches
// for the change, so it needs no delay, and notes a bound on that. A black
// scene must darken something, and any other must light something.
func (s *session) photograph(ctx context.Context, scene page.Scene, darkens bool) (vision.Shot, error) {
	shot, before, err := s.nextSmall(ctx, time.Now().Add(-s.framePeriod()))
	if err != nil {
		return shot, err
	}
	time.Sleep(s.untilTelling(shot.Arrived))
	asked := time.Now()
	notBefore, err := s.visit.Show(ctx, scene)
	if err != nil {
		return shot, err
	}
	s.drawing = notBefore.Sub(asked)
	for switched := false; shot.Arrived.Sub(notBefore) < seenWithin; {
		var now *image.Gray
		if shot, now, err = s.nextSmall(ctx, shot.Arrived); err != nil {
			return shot, err
		}
		lit, darkened := brighter(before, now), brighter(now, before)
		if switched && !lit && !darkened {
			return shot, nil
		}
		// On a busy host Arrived is reckoned early, and the one frame with the change would be passed over.
		if !switched && shot.Read.After(notBefore) && (darkens && darkened || !darkens && lit) {
			switched = true
			s.delays = append(s.delays, shot.Read.Sub(notBefore))
		}
		before = now
	}
	return shot, errUnseen
}

// untilTelling is the wait for the moment at which a scene says most about the
// delay: just before a frame is exposed, if the delay is a little less than its best bound.
func (s *session) untilTelling(arrived time.Time) time.Duration {
	if len(s.delays) == 0 {
		return 0
	}
	period := s.framePeriod()
	guess := slices.Min(s.delays) - period/time.Duration(1+len(s.delays))
	return (time.Until(arrived.Add(-guess-s.drawing))%period + period) % period
}

func (s *session) framePeriod() time.Duration {
	return time.Second / time.Duration(s.Config.Camera.FPS)
}

// adoptDelay takes the least of the bounds, since each is a true one.
func (s *session) adoptDelay() {
	s.model.Camera.DelayMs = int((slices.Min(s.delays) + time.Millisecond - 1) / time.Millisecond)
}

// tightenDelay blinks the page until a second bound bears out the best. A busy
// host drops frames, and one bound alone may then be far above the truth.
func (s *session) tightenDelay(ctx context.Context) error {
	const mostBlinks, agree = 6, 6 * time.Millisecond
	for range mostBlinks {
		if slices.Sort(s.delays); s.delays[1]-s.delays[0] <= agree {
			break
		}
		if _, err := s.photograph(ctx, black, true); err != nil {
			return err
		}
		if _, err := s.photograph(ctx, white, false); err != nil {
			return err
		}
	}
	s.adoptDelay()
	return nil
}

func (s *session) nextSmall(ctx context.Context, after time.Time) (vision.Shot, *image.Gray, error) {
	shot, err := s.Camera.Next(ctx, after)
	if err != nil {
		return shot, nil, err
	}
	small, err := shot.Grey(vision.QuarterSize)
	return shot, small, err
}

// brighter reports whether part of b is far brighter than a, beyond any flicker.
func brighter(a, b *image.Gray) bool {
	count := 0
	for i := range min(len(a.Pix), len(b.Pix)) {
		if 2*int(b.Pix[i]) > 3*int(a.Pix[i])+50 {
			count++
		}
	}
	return count >= leastSwitched
}

// quantile is the value that the share q of the others lie below.
func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}
