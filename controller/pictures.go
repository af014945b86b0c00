package controller

import (
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/album"
	"github.com/robothand/robothand/vision"
)

// photographer makes receipts' pictures from the shots that the camera remembers,
// so no action waits for one and the arm may be in them.
type photographer struct {
	album      *album.Album
	thumbnails vision.Monitor
	// before is the last shot from before the command in hand.
	before vision.Shot

	liveScreen, liveCamera liveView
}

func (p *photographer) close() {
	p.album.Close()
	p.thumbnails.Close()
	p.liveScreen.close()
}

// photographBefore and photographAfter need c.mu.
func (c *Controller) photographBefore(cmd action.Command) {
	c.photos.before, _ = c.Camera.Last(time.Now())
	c.photos.album.Begin(cmd.Action, cmd.Actor)
}

func (c *Controller) photographAfter(a action.Action, outcome action.Outcome) (pictured bool) {
	before, m := c.photos.before, c.model
	return c.photos.album.End(a, outcome, func(at time.Time) (map[action.Moment][]byte, error) {
		after, _ := c.Camera.Last(at)
		pictures, faults := map[action.Moment][]byte{}, make([]error, 2)
		if !before.Arrived.IsZero() {
			pictures[action.Before], faults[0] = c.photos.thumbnails.Thumbnail(before, m)
		}
		if after.Arrived.After(before.Arrived) {
			pictures[action.After], faults[1] = c.photos.thumbnails.Thumbnail(after, m)
		}
		return pictures, errors.Join(faults...)
	})
}

// Picture gives a JPEG of the screen from before or after a command.
func (c *Controller) Picture(ctx context.Context, commandID string, moment action.Moment) ([]byte, *action.Error) {
	return c.photos.album.Picture(ctx, commandID, moment)
}
