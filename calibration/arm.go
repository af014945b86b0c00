package calibration

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// probeMM separates the first three taps, which are made with no map.
	probeMM = 8
	// edgeMM keeps taps clear of the edge while the map is still rough.
	edgeMM     = 4
	feltWithin = 2 * time.Second
)

// Places on the screen, as shares of its width and height. Each ring is aimed
// with the map from the rings before it, so no tap is a long guess.
var (
	innerRing = []space.XY{{X: .3, Y: .3}, {X: .7, Y: .3}, {X: .7, Y: .7}, {X: .3, Y: .7}}
	outerRing = []space.XY{{X: 0, Y: 1}, {X: .5, Y: 1}, {X: 1, Y: 1}, {X: 1, Y: .5}, {X: 1, Y: 0}, {X: .5, Y: 0}, {X: 0, Y: 0}, {X: 0, Y: .5}}
	heldOut   = []space.XY{{X: .1, Y: .75}, {X: .3, Y: .95}, {X: .9, Y: .8}, {X: .55, Y: .55}, {X: .9, Y: .25}, {X: .7, Y: .05}, {X: .12, Y: .2}}
)

func (s *session) probes() []space.ArmMM {
	return []space.ArmMM{{X: s.Start.X + probeMM, Y: s.Start.Y}, {X: s.Start.X, Y: s.Start.Y + probeMM}, s.Start}
}

// findHead makes sure, before anything is touched, that the first taps will be
// on the screen. A beam looks the same when it slides along itself, so the
// smaller of the changes from a step along each axis is the head alone.
func (s *session) findHead(ctx context.Context) error {
	var views []*vision.View
	for _, probe := range s.probes() {
		if !s.Machine.Reaches(probe) {
			return errors.New("calibration.start_mm is out of reach; set it to a place over the middle of the screen")
		}
		if err := s.Board.MoveTo(ctx, probe); err != nil {
			return err
		}
		view, err := s.eye.Look(ctx, time.Now())
		if err != nil {
			return err
		}
		views = append(views, view)
	}
	head := s.eye.Compare(views[2], views[0], vision.Mask{}).Cells()
	if other := s.eye.Compare(views[2], views[1], vision.Mask{}).Cells(); len(other) < len(head) {
		head = other
	}
	var middle space.XY
	for _, cell := range head {
		p := s.eye.Place(cell)
		middle.X += p.X / float64(s.model.Screen.Width*len(head))
		middle.Y += p.Y / float64(s.model.Screen.Height*len(head))
	}
	if len(head) < 30 || math.Abs(middle.X-0.5) > 0.3 || math.Abs(middle.Y-0.5) > 0.3 {
		return fmt.Errorf("the camera does not see the head over the middle of the screen at X %.0f, Y %.0f mm; "+
			"centre the phone under it, or set calibration.start_mm", s.Start.X, s.Start.Y)
	}
	return nil
}

// fitArm taps outwards from the start, and learns what the arm hides on the way.
func (s *session) fitArm(ctx context.Context) error {
	var touches []model.Touch
	hidden := map[space.ArmMM]vision.Mask{}
	for ring := range 3 {
		aims := s.probes()
		slices.Reverse(aims)
		if ring > 0 {
			aims = s.aim([][]space.XY{innerRing, outerRing}[ring-1])
		}
		for _, aim := range aims {
			touch, down, err := s.tap(ctx, aim)
			if err != nil {
				return err
			}
			touches = append(touches, touch)
			view, err := s.eye.Look(ctx, down)
			if err != nil {
				return err
			}
			hidden[aim] = s.eye.Compare(s.bare, view, vision.Mask{}).Mask
		}
		if err := s.model.FitArm(touches); err != nil {
			return fmt.Errorf("the touches do not follow the arm (%w); check that both motors turn and that the belts are tight", err)
		}
	}
	var glimpses []model.Glimpse
	content := s.eye.Content().Cells()
	for tip, mask := range hidden {
		for _, cell := range content {
			glimpses = append(glimpses, model.Glimpse{Tip: tip, Place: s.model.ScreenToArm(s.eye.Place(cell)), Hidden: mask.Has(cell)})
		}
	}
	s.model.Arm.Hides = model.FitSilhouette(glimpses)
	return nil
}

// verify taps places that the fit has not seen, and refuses a map that misses them.
func (s *session) verify(ctx context.Context) error {
	var touches []model.Touch
	for _, aim := range s.aim(heldOut) {
		touch, _, err := s.tap(ctx, aim)
		if err != nil {
			return err
		}
		touches = append(touches, touch)
	}
	s.model.Score(touches)
	if worst := s.model.Accuracy.WorstMM; !(worst <= s.MaxErrorMM) {
		return fmt.Errorf("a tap missed by %.2f mm, and calibration.max_error_mm is %.2f; "+
			"hold the phone firmly, tighten the belts and the stylus, or lower machine speed if steps are lost", worst, s.MaxErrorMM)
	}
	return nil
}

func (s *session) aim(shares []space.XY) (aims []space.ArmMM) {
	m := &s.model
	for _, share := range shares {
		p := space.ScreenPx{X: share.X * float64(m.Screen.Width), Y: share.Y * float64(m.Screen.Height)}
		aims = append(aims, m.ScreenToArm(m.Inset(p, edgeMM)))
	}
	return aims
}

// tap presses once, and gives what the phone felt and when the press began.
func (s *session) tap(ctx context.Context, at space.ArmMM) (touch model.Touch, down time.Time, err error) {
	if !s.Machine.Reaches(at) {
		return touch, down, errors.New("part of the screen is out of the arm's reach; move the phone towards the middle of the bed")
	}
	for len(s.Page.Touches()) > 0 {
		<-s.Page.Touches() // a person's, from before
	}
	report, err := s.Board.Stroke(ctx, firmware.Stroke{At: at, Hold: s.Hold, Presses: 1})
	if err != nil {
		return touch, down, err
	}
	select {
	case felt := <-s.Page.Touches():
		if s.Sensor && len(report.Contacts) == 0 {
			return touch, down, errors.New("the phone felt a tap that the contact sensor did not; check its wire to the probe pin, or set stylus.sensor to false")
		}
		return model.Touch{Arm: at, Screen: space.ScreenPx{X: felt.X, Y: felt.Y}}, report.Down, nil
	case <-time.After(feltWithin):
		return touch, down, errors.New("the phone did not feel a tap; check that the tip reaches the glass and is grounded, and that the page is still open")
	case <-ctx.Done():
		return touch, down, ctx.Err()
	}
}
