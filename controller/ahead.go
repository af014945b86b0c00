package controller

import (
	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/vision"
)

// study is what a shot was read to show.
type study struct {
	action.UI
	wayUp
}

// wayUp is how far a picture's text is turned, in quarters. With too little text it is not sure, and 0.
type wayUp struct {
	quarters int
	sure     bool
}

// aheadReader reads shots while the camera's next are awaited. The reader does
// again only what has changed, so the shot that counts then takes little time.
type aheadReader struct {
	shots chan vision.Shot
	done  chan struct{}
	last  study
	err   error
}

// readAhead lends out the Reader, the eye's Picture and c.studied, until finish.
func (c *Controller) readAhead() *aheadReader {
	r := &aheadReader{shots: make(chan vision.Shot, 1), done: make(chan struct{})}
	go func() {
		defer close(r.done)
		for shot := range r.shots {
			r.last, r.err = c.study(shot)
		}
	}()
	return r
}

// offer takes the place of any shot that is still waiting.
func (r *aheadReader) offer(shot vision.Shot) {
	select {
	case <-r.shots:
	default:
	}
	r.shots <- shot
}

// finish gives the study of the last shot that was offered.
func (r *aheadReader) finish() (study, error) {
	close(r.shots)
	<-r.done
	return r.last, r.err
}

func (c *Controller) study(shot vision.Shot) (s study, err error) {
	if err := c.Reader.Refresh(); err != nil {
		c.Log.Warn("the taught icons stay as they were", "error", err)
	}
	picture, err := c.eye.Picture(shot)
	if err != nil {
		return s, err
	}
	if s.UI, err = c.Reader.Read(picture); err != nil {
		return s, err
	}
	if s.SnapshotID == c.studied.SnapshotID {
		s.wayUp = c.studied.wayUp
	} else if s.sure = c.Reader.Upright(); !s.sure {
		s.quarters, s.sure = c.Reader.Orientation(picture, 0)
	}
	c.studied = s
	return s, nil
}

// wayUp reads no more of a shot than it takes to tell.
func (c *Controller) wayUp(shot vision.Shot) (way wayUp, err error) {
	picture, err := c.eye.Picture(shot)
	if err == nil {
		way.quarters, way.sure = c.Reader.Orientation(picture, 0)
	}
	return way, err
}
