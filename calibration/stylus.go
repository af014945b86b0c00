package calibration

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// slowestMs is the press time of a stylus that the config's times do not suit.
	slowestMs = 400
	// reportMs is what the cable, the digitiser and the network may add to a time. A measured
	// press that is no more than this above the config's confirms that.
	reportMs = 10
	// liftMargin covers a spring that tires.
	liftMargin = 1.1
	// glassStepMM is how finely the height of the glass is found.
	glassStepMM = 0.1
	// unfeltAfter is how long to wait for a touch that may well not come.
	unfeltAfter = 250 * time.Millisecond
)

// timing is what one tap shows of the stylus's times.
type timing struct {
	// pressMs is a bound on the press time, since the phone's report takes time too.
	pressMs float64
	// slowerLiftMs is the lift time less the press time, which the phone's own clock gives.
	slowerLiftMs float64
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (s *session) mechanics() firmware.Mechanics {
	return firmware.NewMechanics(s.Config.Machine, s.Config.Stylus, s.model.Stylus.Tuning())
}

func (s *session) timingOf(report firmware.Report, felt page.Felt) timing {
	driven := s.mechanics().Press + report.Duration - report.Lingers
	return timing{pressMs: milliseconds(felt.Began.Sub(report.Down)), slowerLiftMs: felt.DurationMs - milliseconds(driven)}
}

// adoptTimings errs towards a quick press, since a board may start it while the
// head still moves, and towards a slow lift, since the head leaves after it.
func (s *session) adoptTimings() {
	if s.Config.Stylus.Kind == configs.ZStylus {
		return
	}
	var presses, slowerLifts []float64
	for _, t := range s.timings {
		presses, slowerLifts = append(presses, t.pressMs), append(slowerLifts, t.slowerLiftMs)
	}
	press, lift := slices.Min(presses), quantile(presses, 0.25)+quantile(slowerLifts, 0.5)
	if over := press - float64(s.Config.Stylus.PressMS); over > 0 && over < reportMs {
		press, lift = press-over, lift-over
	}
	s.model.Stylus.PressMs, s.model.Stylus.LiftMs = max(1, int(math.Round(press))), max(1, int(math.Round(liftMargin*lift)))
	s.model.Stylus.ClearsMs = max(1, int(math.Round(press+quantile(slowerLifts, 0.5))))
	s.Board.Tune(s.model.Stylus.Tuning())
}

// reachGlass finds settings under which the phone feels a tap at all.
func (s *session) reachGlass(ctx context.Context, at space.ArmMM) error {
	if s.Config.Stylus.Kind == configs.ZStylus {
		glass := s.mechanics().Glass
		tip, err := s.sound(ctx, at, glass)
		glass.Through, glass.HeightMM = at, tip.HeightMM
		s.tuneGlass(glass)
		return err
	}
	p, err := s.press(ctx, at, feltWithin)
	if err != nil || p.felt {
		return err
	}
	s.model.Stylus.PressMs = max(slowestMs, int(s.Config.Stylus.PressMS))
	s.Board.Tune(s.model.Stylus.Tuning())
	return nil
}

func (s *session) tuneGlass(glass kinematics.Plane) {
	s.model.Stylus.Glass = &glass
	s.Board.Tune(s.model.Stylus.Tuning())
}

// measureTilt sounds the glass near the page's corners, for a Z stylus.
func (s *session) measureTilt(ctx context.Context) error {
	if s.model.Stylus.Glass == nil {
		return nil
	}
	glass := *s.model.Stylus.Glass
	tips := []kinematics.Tip{glass.Above(glass.Through, 0)}
	for _, share := range []space.XY{{X: .1, Y: .1}, {X: .9, Y: .1}, {X: .9, Y: .9}, {X: .1, Y: .9}} {
		tip, err := s.sound(ctx, s.aim(share), glass)
		if err != nil {
			return err
		}
		tips = append(tips, tip)
	}
	glass, err := model.FitGlass(tips)
	s.tuneGlass(glass)
	return err
}

// sound finds the height at which the tip just touches, between the hover and
// the overtravel of a supposed glass. It comes down by one overtravel at a time,
// so the tip is never pressed in further than that.
func (s *session) sound(ctx context.Context, at space.ArmMM, supposed kinematics.Plane) (kinematics.Tip, error) {
	stylus := s.Config.Stylus
	misses, touches, found := stylus.HoverMM, -stylus.OvertravelMM, false
	for !found || misses-touches > glassStepMM*1.01 {
		try, patience := (misses+touches)/2, unfeltAfter
		if !found {
			if try = max(misses-max(stylus.OvertravelMM, glassStepMM), touches); try == touches {
				patience = feltWithin
			}
		}
		raised := supposed
		raised.HeightMM += try + stylus.OvertravelMM
		s.tuneGlass(raised)
		switch p, err := s.press(ctx, at, patience); {
		case err != nil:
			return kinematics.Tip{}, err
		case p.felt || len(p.Contacts) > 0:
			touches, found = try, true
		case try == touches:
			return kinematics.Tip{}, s.whyUnfelt(ctx, p)
		default:
			misses = try
		}
	}
	return supposed.Above(at, (misses+touches)/2), nil
}
