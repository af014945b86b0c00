package calibration

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const feltWithin = 2 * time.Second

// tap presses once, and has the camera note how the arm looks there.
func (s *session) tap(ctx context.Context, at space.ArmMM) (model.Touch, error) {
	p, err := s.press(ctx, at, feltWithin)
	switch {
	case err != nil:
		return p.Touch, err
	case !p.felt:
		return p.Touch, s.whyUnfelt(ctx, p)
	case s.Config.Stylus.Sensor && len(p.Contacts) == 0:
		return p.Touch, errors.New("the phone felt a tap that the contact sensor did not; check its wire to the board, or set stylus.sensor to false")
	}
	s.timings = append(s.timings, p.timing)
	shot, err := s.look(ctx, slices.MaxFunc([]time.Time{p.Arrived, p.Down}, time.Time.Compare))
	if err == nil {
		s.watch(at, shot)
	}
	return p.Touch, err
}

// pressed is one stroke, as the board and the phone tell it.
type pressed struct {
	firmware.Report
	model.Touch
	timing
	felt bool
}

// press sends the stylus down only once the page has answered again, since
// whatever is behind a closed page must not be tapped. It returns when the
// phone has felt the lift, so the next move can't drag however slow the stylus is.
func (s *session) press(ctx context.Context, at space.ArmMM, patience time.Duration) (p pressed, err error) {
	if !s.machine.Reaches(at) {
		return p, errOutOfReach
	}
	p.Arm, p.From = at, s.Board.Position()
	setOff := time.Now()
	p.Report, err = s.Board.Stroke(ctx, firmware.Stroke{At: at, Hold: s.Config.Stylus.HoldMS.Duration(), Presses: 1, Permit: func() error {
		_, err := s.visit.Show(ctx, white)
		return err
	}})
	if err != nil {
		return p, err
	}
	felt, came, err := s.visit.Touched(ctx, setOff, patience)
	p.felt, p.timing = came, s.timingOf(p.Report, felt)
	p.Screen = space.ScreenPx{X: felt.X + float64(s.page.Min.X), Y: felt.Y + float64(s.page.Min.Y)}
	return p, err
}

func (s *session) whyUnfelt(ctx context.Context, p pressed) error {
	if _, err := s.visit.Show(ctx, white); err != nil {
		return err
	}
	if len(p.Contacts) > 0 {
		return errors.New("the contact sensor closed, but the phone felt no touch; fit a wider, softer tip, take off any screen protector, or raise stylus.hold_ms")
	}
	reach := "lower the stylus, or raise stylus.power"
	if s.Config.Stylus.Kind == configs.ZStylus {
		reach = "lower stylus.glass_mm a little"
	}
	return fmt.Errorf("the phone felt no touch, so the tip is probably not grounded; check its ground lead. If the tip stops short of the glass, %s", reach)
}
