package calibration

import (
	"context"
	"fmt"
	"math"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/space"
)

const (
	// edgeMM keeps taps clear of the browser's bars while the map is still rough.
	edgeMM = 4
	// strayMM is a miss that no rough map explains.
	strayMM = 6
	// takeUpMM is a move that surely takes up an axis's backlash.
	takeUpMM = 1
	// roughMM is a fit that is worth more taps.
	roughMM = 0.15
)

// Places on the page, as shares of its width and height. Each is aimed with the
// map from those before it. They run in a figure of eight, so that the
// direction of approach, which tells backlash, is not tied to the place.
var (
	figureOfEight = []space.XY{
		{X: .8, Y: .33}, {X: 1, Y: .15}, {X: .75, Y: 0}, {X: 0, Y: .02}, {X: .25, Y: .18}, {X: 0, Y: .38},
		{X: 1, Y: .62}, {X: .75, Y: .8}, {X: 1, Y: .98}, {X: .25, Y: 1}, {X: 0, Y: .82}, {X: .2, Y: .62},
	}
	freshPlaces = []space.XY{{X: .02, Y: .97}, {X: .6, Y: .88}, {X: .95, Y: .5}, {X: .45, Y: .4}, {X: .97, Y: .03}, {X: .1, Y: .1}}
)

// lattice is dense enough to fit a bend. It zigzags from the bottom to the top.
func lattice() (shares []space.XY) {
	const rows = 7
	for row := range rows {
		for _, x := range [][]float64{{0, .67, .33, 1}, {1, .33, .67, 0}}[row%2] {
			shares = append(shares, space.XY{X: x, Y: 1 - float64(row)/(rows-1)})
		}
	}
	return shares
}

func (s *session) onPage(share space.XY) space.ScreenPx {
	return space.ScreenPx{X: float64(s.page.Min.X) + share.X*float64(s.page.Dx()), Y: float64(s.page.Min.Y) + share.Y*float64(s.page.Dy())}
}

// aim is a place for the head that keeps clear of the page's edges, and takes up the backlash of both axes.
func (s *session) aim(share space.XY) space.ArmMM {
	margin := edgeMM * s.model.PxPerMM()
	x, y := min(margin/float64(s.page.Dx()), 0.3), min(margin/float64(s.page.Dy()), 0.3)
	from := s.Board.Position()
	to := s.model.Aim(from, s.model.Inset(s.onPage(space.XY{X: x + share.X*(1-2*x), Y: y + share.Y*(1-2*y)}), edgeMM))
	takeUp := func(from, to float64) float64 { return from + math.Copysign(max(math.Abs(to-from), takeUpMM), to-from) }
	return space.ArmMM{X: takeUp(from.X, to.X), Y: takeUp(from.Y, to.Y)}
}

// fitArm taps outwards from the middle of the page.
func (s *session) fitArm(ctx context.Context) error {
	if err := s.firstTaps(ctx); err != nil {
		return err
	}
	if err := s.reachesScreen(edgeMM); err != nil {
		return err
	}
	if err := s.measureTilt(ctx); err != nil {
		return err
	}
	if err := s.tapEach(ctx, figureOfEight, &s.fitted); err != nil {
		return err
	}
	if kind := s.Config.Machine.Kind; kind == configs.Delta || kind == configs.SCARA || s.model.Accuracy.FitMM > roughMM {
		if err := s.tapEach(ctx, lattice(), &s.fitted); err != nil {
			return err
		}
	}
	s.adoptTimings()
	return s.reachesScreen(0)
}

// firstTaps makes a rough map, around the place where the camera saw the head over the page.
func (s *session) firstTaps(ctx context.Context) error {
	start := s.Board.Position()
	if err := s.reachGlass(ctx, start); err != nil {
		return err
	}
	d := s.probeMM
	for _, step := range []space.XY{{X: d / 2, Y: -d / 2}, {X: -d * 0.7, Y: -d / 4}, {X: d / 4, Y: d * 0.7}} {
		touch, err := s.tap(ctx, space.ArmMM{X: start.X + step.X, Y: start.Y + step.Y})
		if err != nil {
			return err
		}
		s.fitted = append(s.fitted, touch)
	}
	if err := s.refit(); err != nil {
		return err
	}
	return s.centreOrigin(ctx)
}

func (s *session) refit() error {
	if err := s.model.FitArm(s.fitted); err != nil {
		return fmt.Errorf("the touches do not follow the arm (%w); check that both motors turn and that the belts are tight", err)
	}
	return nil
}

// edge lists places round a screen, from its top left corner.
func edge(screen action.Screen) (places []space.ScreenPx) {
	const steps = 32
	w, h := float64(screen.Width), float64(screen.Height)
	corners := []space.ScreenPx{{}, {X: w}, {X: w, Y: h}, {Y: h}, {}}
	for i := range 4 * steps {
		places = append(places, space.Between(corners[i/steps], corners[i/steps+1], float64(i%steps)/steps))
	}
	return places
}

// rim is the screen's edge, drawn in by this much.
func (s *session) rim(mm float64) []space.ScreenPx {
	places := edge(s.model.Screen)
	for i, p := range places {
		places[i] = s.model.Inset(p, mm)
	}
	return places
}

func (s *session) reachesScreen(insetMM float64) error {
	for _, p := range s.rim(insetMM) {
		if !s.machine.Reaches(s.model.Aim(s.middle(), p)) {
			return errOutOfReach
		}
	}
	return nil
}

// tapEach adds a touch for each place to a list, and fits again as the fitted list grows.
func (s *session) tapEach(ctx context.Context, shares []space.XY, into *[]model.Touch) error {
	for i, share := range shares {
		touch, err := s.tap(ctx, s.aim(share))
		if err != nil {
			return err
		}
		*into = append(*into, touch)
		if miss := space.Distance(s.model.Miss(touch), space.ArmMM{}); miss > strayMM {
			return fmt.Errorf("a tap landed %.0f mm from its aim; keep hands off the screen, and lower the machine's speed if it loses steps", miss)
		}
		if into == &s.fitted {
			if err := s.refit(); err != nil {
				return err
			}
		}
		s.advance(float64(i+1) / float64(len(shares)))
	}
	return nil
}

// check taps places that the fit has not seen, and refuses a map that misses them.
func (s *session) check(ctx context.Context) error {
	if err := s.tapEach(ctx, freshPlaces, &s.heldOut); err != nil {
		return err
	}
	return s.score()
}

func (s *session) score() error {
	s.model.Score(s.heldOut)
	if worst := s.model.Accuracy.WorstMM; !(worst <= s.boundMM) {
		return fmt.Errorf("a tap missed by %.2f mm, and calibration.max_error_mm is %.2f; %s", worst, s.boundMM, s.likelyCause())
	}
	return nil
}

// likelyCause tells a shift that all the fresh taps share from scatter.
func (s *session) likelyCause() string {
	var shared space.ArmMM
	for i, touch := range s.heldOut {
		shared = space.Between(shared, s.model.Miss(touch), 1/float64(i+1))
	}
	switch {
	case s.visit == nil:
		return "one of the points is probably off, so jog more finely, or raise that bound"
	case space.Distance(shared, space.ArmMM{}) > 0.75*s.model.Accuracy.MeanMM:
		return "all miss the same way, so the phone has slipped or the motors lose steps: hold the phone firmly, or lower the machine's speed and acceleration"
	default:
		return "they scatter, so something is loose: tighten the stylus and the belts, or fit a finer tip"
	}
}
