package calibration

import (
	"context"
	"image"
	"time"

	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
)

// Glass is the open page on a phone that lies where it was calibrated, in the
// screen's pixels. It is for one goroutine.
type Glass struct {
	visit *page.Visit
	page  image.Rectangle
}

// Borrow makes the checks that Verify makes before it taps, and then leaves the board and the page to work.
func Borrow(doing string, work func(ctx context.Context, glass Glass, advance func(share float64)) error) func(context.Context, Rig, *page.Server, func() error) *Result {
	return func(ctx context.Context, rig Rig, server *page.Server, invite func() error) *Result {
		s, stages := revisit(rig, server, invite)
		return s.perform(ctx, append(stages, stage{doing, 30, func(ctx context.Context) error {
			return work(ctx, Glass{s.visit, s.page}, s.advance)
		}}))
	}
}

// Bounds is the part of the screen that the page covers.
func (g Glass) Bounds() image.Rectangle { return g.page }

// Show returns when the page has drawn the scene, which proves that it is still open.
func (g Glass) Show(ctx context.Context, scene page.Scene) error {
	discs := scene.Discs
	scene.Discs = nil
	for _, d := range discs {
		scene.Discs = append(scene.Discs, page.Disc{X: d.X - float64(g.page.Min.X), Y: d.Y - float64(g.page.Min.Y), Radius: d.Radius})
	}
	_, err := g.visit.Show(ctx, scene)
	return err
}

// Touched waits for the lift of a touch that began after since, and says where it began.
func (g Glass) Touched(ctx context.Context, since time.Time, patience time.Duration) (at space.ScreenPx, came bool, err error) {
	felt, came, err := g.visit.Touched(ctx, since, patience)
	return space.ScreenPx{X: felt.X + float64(g.page.Min.X), Y: felt.Y + float64(g.page.Min.Y)}, came, err
}
