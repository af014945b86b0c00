package calibration

import (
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

	errUnseen = errors.New("the camera does not see the screen change; uncover the lens, point it at the phone, and turn the phone's brightness up")
)

// photograph shows a scene, and gives the first steady picture of it. The
// camera's delay is not yet known, so it watches for the change, and times it.
// Each scene but black must light something that was dark.
func (s *session) photograph(ctx context.Context, scene page.Scene) (*image.Gray, error) {
	shot, err := s.Camera.Next(ctx, time.Now())
	if err != nil {
		return nil, err
	}
	before, err := shot.Grey(vision.QuarterSize)
	if err != nil {
		return nil, err
	}
	if err := s.Page.Show(ctx, scene); err != nil {
		return nil, err
	}
	shown, switched := time.Now(), false
	for shot.Arrived.Sub(shown) < seenWithin {
		if shot, err = s.Camera.Next(ctx, shot.Arrived); err != nil {
			return nil, err
		}
		now, err := shot.Grey(vision.QuarterSize)
		if err != nil {
			return nil, err
		}
		lit, darkened := brighter(before, now), brighter(now, before)
		if switched && !lit && !darkened {
			return shot.Grey(vision.FullSize)
		}
		if isBlack := scene.Grey == 0 && scene.Discs == nil; !switched && (isBlack && darkened || !isBlack && lit) {
			switched = true
			s.delays = append(s.delays, max(shot.Arrived.Sub(shown), 0))
		}
		before = now
	}
	return nil, errUnseen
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

// median reorders its argument.
func median[T time.Duration | uint8 | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
