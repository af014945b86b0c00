package controller

import (
	"cmp"
	"context"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/procedure"
	"github.com/robothand/robothand/vision"
)

// usualTransition is about when, after a lift, a phone has drawn its next screen. No picture from before then is read.
const usualTransition = 250 * time.Millisecond

// reading is a settled view, and what it was read to show.
type reading struct {
	procedure.Sight
	frameID string
	view    *vision.View
	// rested is when the arm had last moved. While that holds, it has neither touched nor hidden the screen.
	rested time.Time
}

// Observe clears the arm from the picture, and gives the settled, upright screen.
func (c *Controller) Observe(ctx context.Context, request action.ObserveRequest) (action.Observation, *action.Error) {
	var seen action.Observation
	err := c.withArm(ctx, func(ctx context.Context) error {
		got, err := c.look(ctx, !request.SkipElements)
		if err != nil {
			return err
		}
		seen = action.Observation{FrameID: got.frameID, TakenAt: got.view.Exposed.UTC().Truncate(time.Millisecond), Screen: got.Screen}
		_, seen.MayShowSecrets = c.photos.album.Secret(got.view.Exposed)
		if !request.SkipElements {
			seen.Show(got.UI)
			c.phone.Remember(got.UI)
		}
		if request.Screenshot {
			seen.Screenshot, err = c.eye.Screenshot(got.view, request.Width)
		}
		return err
	})
	if err != nil {
		return action.Observation{}, refusal(err)
	}
	return seen, nil
}

// look issues the frame of the settled screen, the right way up, and reads it if asked.
func (c *Controller) look(ctx context.Context, read bool) (reading, error) {
	got, way, err := c.issue(ctx, read)
	if err != nil {
		return got, err
	}
	if !read && (c.upended || got.frameID != c.upright) {
		if way, err = c.wayUp(got.view.Shot); err != nil {
			return got, err
		}
	}
	turned, err := c.followTurn(way)
	if turned {
		got, _, err = c.issue(ctx, read)
	}
	if err != nil {
		return got, err
	}
	if c.upright = got.frameID; read {
		c.lastRead = got
	}
	return got, nil
}

func (c *Controller) issue(ctx context.Context, read bool) (got reading, way wayUp, err error) {
	err = c.inClearView(ctx, func(since time.Time) error {
		reader := readAhead(c.study)
		taken := func(vision.Shot) {}
		if read {
			since, taken = latest(since, c.arm.lifted.Add(usualTransition)), reader.offer
		}
		still, err := c.eye.Settle(ctx, since, c.fresh(), taken)
		if err == nil {
			got.view, err = still.View, c.noticeClear(still.Shot)
		}
		if err == nil && !c.astray {
			got.frameID, err = c.eye.Issue(ctx, still)
		}
		studied, unread := reader.finish()
		got.UI, way = studied.UI, studied.wayUp
		return cmp.Or(err, unread)
	})
	got.rested, got.Screen, got.Lit = c.arm.rested, c.model.Screen, c.eye.Lit(c.sketch)
	return got, way, err
}

// glimpse reads the newest picture that is clear of the arm, settled or not.
func (c *Controller) glimpse(ctx context.Context) (sight procedure.Sight, err error) {
	err = c.inClearView(ctx, func(since time.Time) error {
		reader, fresh := readAhead(c.read), c.fresh()
		shot, err := c.eye.Newest(ctx, since)
		if err == nil {
			reader.offer(shot)
			shot, err = c.eye.Newest(ctx, latest(since, fresh))
		}
		if err == nil {
			reader.offer(shot)
			err = c.noticeClear(shot)
		}
		studied, unread := reader.finish()
		sight.UI = studied.UI
		return cmp.Or(err, unread)
	})
	sight.Screen, sight.Lit = c.model.Screen, c.eye.Lit(c.sketch)
	return sight, err
}

// watcher takes the arm for one look at a time, so that others can observe during a long wait.
type watcher struct{ *Controller }

func (w watcher) Look(ctx context.Context) (sight procedure.Sight, err error) {
	err = w.withArm(ctx, func(ctx context.Context) error {
		got, err := w.look(ctx, true)
		sight = got.Sight
		return err
	})
	return sight, err
}

func (w watcher) Glimpse(ctx context.Context) (sight procedure.Sight, err error) {
	err = w.withArm(ctx, func(ctx context.Context) (err error) {
		sight, err = w.glimpse(ctx)
		return err
	})
	return sight, err
}

func (c *Controller) waitFor(ctx context.Context, a action.Action) action.Outcome {
	seen, err := c.phone.WaitFor(ctx, watcher{c}, a)
	if err != nil {
		return action.Outcome{Status: action.Failed, Error: refusal(err)}
	}
	return action.Outcome{Status: action.Committed, Evidence: &action.Evidence{Touch: action.NoTouch, Seen: seen}}
}
