package calibration

import (
	"cmp"
	"context"
	"slices"

	"github.com/robothand/robothand/space"
)

// unsureMM is how far off centre the phone may lie, for a machine that has only the phone to go by.
const unsureMM = 10

// stepAside readies the board, so that a fault in it shows before anyone has fetched the phone.
func (s *session) stepAside(ctx context.Context) error {
	if err := s.Board.Prepare(ctx); err != nil {
		return err
	}
	if !s.homes() {
		return s.Board.Declare(ctx, s.middle()) // for now, so that it can be jogged either way
	}
	return s.Board.MoveTo(ctx, s.outskirts()[0])
}

// outskirts lists places that may leave the screen in view, the nearest first.
// With no switches the corners are not known to exist, so those are the sides.
func (s *session) outskirts() (places []space.ArmMM) {
	least, most, middle := s.model.Arm.Least, s.model.Arm.Most, s.middle()
	far := []space.ArmMM{least, most, {X: least.X, Y: most.Y}, {X: most.X, Y: least.Y}}
	if !s.homes() {
		far = []space.ArmMM{{X: middle.X, Y: most.Y - unsureMM}, {X: middle.X, Y: least.Y + unsureMM}, {X: most.X - unsureMM, Y: middle.Y}, {X: least.X + unsureMM, Y: middle.Y}}
	}
	for _, p := range far {
		places = append(places, s.withinReach(p))
	}
	here := s.Board.Position()
	slices.SortStableFunc(places, func(a, b space.ArmMM) int {
		return cmp.Compare(int(space.Distance(here, a)), int(space.Distance(here, b)))
	})
	return places
}

// withinReach draws a place towards the middle until the machine reaches it.
func (s *session) withinReach(p space.ArmMM) space.ArmMM {
	for inwards := 0; inwards < 200 && !s.machine.Reaches(p); inwards++ {
		p = space.Between(p, s.middle(), 0.01)
	}
	return p
}
