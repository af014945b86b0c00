package controller

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/procedure"
	"github.com/robothand/robothand/vision"
)

const (
	// usualTransition is about when, after a lift, a phone has drawn its next screen. It only decides which picture is read first.
	usualTransition = 250 * time.Millisecond
	// After earlyWithin more, the pictures that show the screen settled have already arrived.
	earlyWithin = 200 * time.Millisecond
)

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
func (c *Controller) look(ctx context.Context, read bool) (got reading, err error) {
	since, err := c.clearView(ctx)
	if err != nil {
		return got, err
	}
	if got, err = c.issue(ctx, since, read); err != nil {
		return got, err
	}
	if c.upended || got.frameID != c.upright && (!read || !c.Reader.Upright()) {
		turned, err := c.followTurn(got.view)
		if err == nil && turned {
			got, err = c.issue(ctx, since, read)
		}
		if err != nil {
			return got, err
		}
	}
	if c.upright = got.frameID; read {
		c.lastRead = got
	}
	return got, nil
}

func (c *Controller) issue(ctx context.Context, since time.Time, read bool) (got reading, err error) {
	// Reading takes about as long as seeing that the screen has settled, so the two overlap.
	var early *vision.View
	if read && time.Since(c.arm.lifted) < usualTransition+earlyWithin {
		if early, err = c.eye.Look(ctx, latest(since, c.arm.lifted.Add(usualTransition))); err == nil {
			got.UI, err = c.read(early)
		}
		if err != nil {
			return got, err
		}
		// Settling starts from this view: any before it may be of the transition.
		since = early.Exposed.Add(-time.Millisecond)
	}
	if got.frameID, got.view, err = c.eye.Issue(ctx, since, c.sketched); err == nil {
		err = c.watch(ctx)
	}
	got.rested, got.Screen, got.Lit = c.arm.rested, c.model.Screen, c.eye.Lit(c.sketch)
	if err == nil && read && (early == nil || !c.eye.Compare(early, got.view, vision.Mask{}).Empty()) {
		got.UI, err = c.read(got.view)
	}
	return got, err
}

func (c *Controller) read(view *vision.View) (action.UI, error) {
	if err := c.Reader.Refresh(); err != nil {
		c.Log.Warn("the taught icons stay as they were", "error", err)
	}
	picture, err := c.eye.Picture(view)
	if err != nil {
		return action.UI{}, err
	}
	return c.Reader.Read(picture)
}

// glimpse reads the newest picture that is clear of the arm, settled or not.
func (c *Controller) glimpse(ctx context.Context) (sight procedure.Sight, err error) {
	since, err := c.clearView(ctx)
	if err != nil {
		return sight, err
	}
	view, err := c.eye.Look(ctx, since)
	if err != nil {
		return sight, err
	}
	sight.Screen, sight.Lit = c.model.Screen, c.eye.Lit(c.sketch)
	sight.UI, err = c.read(view)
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
