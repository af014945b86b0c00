package controller

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/vision"
)

// lateFrame is the lateness that the camera can't tell from a frame on time.
const lateFrame = 30 * time.Millisecond

// sight is the rig's map as it now stands, and all that is built on it.
type sight struct {
	// model is in the upright coordinates of a user interface that is turned by turns quarters.
	model *model.Model
	turns int
	eye   *vision.Eye
	arm   *arm
	// asked is when the arm was last taken for some work.
	asked time.Time
	// astray says that the camera has contradicted the map or the head's place, and nothing may touch until it agrees again.
	astray bool
	// sketch is the screen at the last glance, and upended says that it then seemed to have been turned round.
	sketch   vision.Sketch
	sketched time.Time
	upended  bool
	// upright is the last frame whose text was found the right way up.
	upright  string
	lastRead reading
	studied  study
}

// fresh is the moment after which a picture shows the present. A frame can come
// a little late, and must not hide what happened just before the request.
func (c *Controller) fresh() time.Time { return latest(time.Now(), c.asked.Add(lateFrame)) }

// adopt goes on with another map of the same phone.
func (c *Controller) adopt(m *model.Model, turns int) {
	eye := vision.NewEye(c.Camera, m, c.StatusBarMM*m.PxPerMM())
	if c.eye != nil {
		defer c.eye.Close()
		if eye.Inherit(c.eye); turns != c.turns {
			c.sketch = vision.Sketch{}
		}
	}
	c.lastRead = reading{}
	c.arm.learn(m, eye, !c.Switches)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.model, c.turns, c.eye, c.screen = m, turns, eye, m.Screen
}

// ready makes sure that the head can be moved by the map.
func (c *Controller) ready(ctx context.Context) error {
	c.abandonEarly()
	if err := c.fault(); err != nil {
		return err
	}
	if err := c.resolveDoubts(ctx); err != nil {
		return err
	}
	if c.astray || !c.Board.Placed() {
		return c.locate(ctx)
	}
	return nil
}

// inClearView parks the arm, and calls see with the moment from which pictures are good.
// If see notices that the phone has moved, the map is mended and it is called again.
func (c *Controller) inClearView(ctx context.Context, see func(since time.Time) error) error {
	for range 2 {
		if err := c.ready(ctx); err != nil {
			return err
		}
		since, err := c.arm.park(ctx)
		if err == nil {
			err = see(since)
		}
		if err != nil || !c.astray {
			return err
		}
	}
	return action.Errorf(action.CalibrationLost, "The phone or the camera keeps moving, or something covers the phone's edges.")
}

// clearView leaves a sketch of the whole screen as it is now, and gives the moment from which pictures are good.
func (c *Controller) clearView(ctx context.Context) (since time.Time, err error) {
	err = c.inClearView(ctx, func(good time.Time) error {
		since = good
		shot, err := c.eye.Newest(ctx, c.fresh())
		if err != nil {
			return err
		}
		return c.noticeClear(shot)
	})
	return since, err
}

// noticeClear is notice for a shot with no arm in it.
func (c *Controller) noticeClear(shot vision.Shot) error {
	glance, err := c.eye.GlanceAt(shot)
	if err == nil {
		c.notice(glance, vision.Mask{})
	}
	return err
}

// notice checks a glance against the map, and keeps a sketch of it.
func (c *Controller) notice(glance vision.Glance, hidden vision.Mask) {
	if !c.eye.InPlace(glance) {
		c.astray = true
		return
	}
	sketch := c.eye.Sketch(glance, hidden)
	c.sketch, c.sketched, c.upended = sketch, glance.Exposed, c.upended || c.eye.Upended(glance, sketch, c.sketch)
}

// watch checks the newest picture of a resting head, so that the sketch keeps up with the screen.
func (c *Controller) watch(ctx context.Context) error {
	glance, err := c.eye.Glance(ctx, c.arm.rested)
	if err == nil {
		c.notice(glance, c.arm.swept(c.Board.Position(), c.Board.Position()))
	}
	return err
}

// followTurn turns the map to where the screen's text is upright.
func (c *Controller) followTurn(way wayUp) (turned bool, err error) {
	turns := (c.turns + way.quarters) % 4
	// On a plain screen, what seemed upended was the arm, caught by two late frames in opposite places.
	if c.upended && !way.sure && !c.sketch.Plain() || turns == 2 && len(c.model.Outline) > 0 && !c.model.Centred() {
		c.upended = true
		return false, action.Errorf(action.CalibrationLost, "The phone seems to lie the other way round.")
	}
	if c.upended = false; way.quarters != 0 {
		c.Log.Info("the screen has turned", "degrees", 90*turns)
		c.adopt(c.model.Turned(way.quarters), turns)
	}
	return way.quarters != 0, nil
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
