package calibration

import (
	"context"
	"errors"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// declare gives the head of a machine with no switches new coordinates, and
// carries all that has been noted in the old ones along.
func (s *session) declare(ctx context.Context, at space.ArmMM) error {
	if err := s.watching.Wait(); err != nil {
		return err
	}
	was := s.Board.Position()
	shift := func(p *space.ArmMM) { p.X, p.Y = p.X+at.X-was.X, p.Y+at.Y-was.Y }
	shift(&s.model.Arm.Clear)
	for _, touches := range [][]model.Touch{s.fitted, s.heldOut} {
		for i := range touches {
			shift(&touches[i].Arm)
			shift(&touches[i].From)
		}
	}
	for i := range s.sights {
		shift(&s.sights[i].tip)
	}
	if glass := s.model.Stylus.Glass; glass != nil {
		shift(&glass.Through)
		s.tuneGlass(*glass)
	}
	return s.Board.Declare(ctx, at)
}

// centreOrigin puts the screen in the middle of the bounds of a machine with no switches.
func (s *session) centreOrigin(ctx context.Context) error {
	if s.homes() {
		return nil
	}
	is, should, here := s.model.ScreenToArm(s.model.Centre()), s.middle(), s.Board.Position()
	return errors.Join(s.declare(ctx, space.ArmMM{X: here.X + should.X - is.X, Y: here.Y + should.Y - is.Y}), s.refit())
}
