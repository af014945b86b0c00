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

// readAhead lends out all that read uses, until finish.
func readAhead(read func(vision.Shot) (study, error)) *aheadReader {
	r := &aheadReader{shots: make(chan vision.Shot, 1), done: make(chan struct{})}
	go func() {
		defer close(r.done)
		for shot := range r.shots {
			r.last, r.err = read(shot)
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

// read leaves the way up out. It uses only the Reader and the eye's Picture.
func (c *Controller) read(shot vision.Shot) (s study, err error) {
	if err := c.Reader.Refresh(); err != nil {
		c.Log.Warn("the taught icons stay as they were", "error", err)
	}
	picture, err := c.eye.Picture(shot)
	if err == nil {
		s.UI, err = c.Reader.Read(picture)
	}
	return s, err
}

// study also uses c.studied, which spares an unchanged screen the search for its way up.
func (c *Controller) study(shot vision.Shot) (s study, err error) {
	if s, err = c.read(shot); err != nil {
		return s, err
	}
	if s.SnapshotID == c.studied.SnapshotID {
		s.wayUp = c.studied.wayUp
	} else if s.sure = c.Reader.Upright(); !s.sure {
		if s.wayUp, err = c.wayUp(shot); err != nil {
			return s, err
		}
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
