package doctor

import (
	"context"
	"image"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// bannerReach is a share of the screen's height, and bannerWidth of its width.
	bannerReach, bannerWidth = 0.25, 0.6
	lookEvery                = 400 * time.Millisecond
)

// watchForBanner compares later looks with the first, since one picture can't tell a banner from an app's own bar.
func (e *exam) watchForBanner(ctx context.Context, s screen, first, now vision.Shot, look func() (vision.Shot, error)) {
	for err := error(nil); err == nil; now, err = look() {
		if s.bannerBetween(first, now) {
			e.Tell(Notification.finding())
			return
		}
		if time.Since(first.Arrived) >= e.Watch {
			return
		}
		pause(ctx, lookEvery)
	}
}

// bannerBetween looks for a change that crosses the top of the screen, and leaves the rest alone.
func (s screen) bannerBetween(before, after vision.Shot) bool {
	a, errA := s.eye.ViewOf(before)
	b, errB := s.eye.ViewOf(after)
	if errA != nil || errB != nil {
		return false
	}
	w, h := float64(s.model.Screen.Width), float64(s.model.Screen.Height)
	content, head := s.eye.Content(), markers(before, after)
	var ends [2]image.Rectangle
	inEnd, changed := [2]int{}, 0
	for _, cell := range s.eye.Compare(a, b, vision.Mask{}).Cells() {
		p := s.eye.Place(cell)
		// What lies beside the marker is the arm, or its shadow.
		if !content.Has(cell) || slices.ContainsFunc(head, func(at space.CameraPx) bool { return space.Distance(at, s.model.ScreenToCamera(p)) < s.acrossPx()/2 }) {
			continue
		}
		if changed++; math.Min(p.Y, h-p.Y) < bannerReach*h {
			end := int(2 * p.Y / h)
			ends[end], inEnd[end] = ends[end].Union(image.Rect(int(p.X), int(p.Y), int(p.X)+1, int(p.Y)+1)), inEnd[end]+1
		}
	}
	isBanner := func(end int) bool { return 5*inEnd[end] > 4*changed && float64(ends[end].Dx()) > bannerWidth*w }
	return isBanner(0) || s.rough && isBanner(1)
}

func markers(shots ...vision.Shot) (seen []space.CameraPx) {
	for _, shot := range shots {
		if at, ok := vision.FindMarker(shot); ok {
			seen = append(seen, at)
		}
	}
	return seen
}
