// Package measure times a rig's gestures and finds where they land, by the
// calibration page. The gestures go through the controller, with its journal
// and evidence. Opening the hardware and the page is left to the caller.
package measure

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/calibration/page"
	"github.com/robothand/robothand/space"
)

const (
	// startWithin bounds how long ago the page was last known to be open, when the stylus descends.
	startWithin = 5 * time.Second
	// feltWithin allows for that, the gesture, and the page's report.
	feltWithin = startWithin + 3*time.Second

	// A page that must react is grey, with a spot that follows the touches. The
	// mark stays put, so that a spot's move is never taken for the phone turning round.
	reactingGrey   = 110
	spotMM, markMM = 9, 4
)

// Robot is a controller.
type Robot interface {
	Status() action.RigStatus
	Perform(context.Context, action.Command) action.Outcome
	Acknowledge(id string, stored action.Status)
}

// Glass is the calibration page, in the screen's pixels.
type Glass interface {
	Bounds() image.Rectangle
	Show(context.Context, page.Scene) error
	Touched(ctx context.Context, since time.Time, patience time.Duration) (at space.ScreenPx, came bool, err error)
}

// Rig is what is measured.
type Rig struct {
	Robot Robot
	Glass Glass
	Model *model.Model
	Floor Floor
	// Head is where the head rests.
	Head func() space.ArmMM
}

// Sample is one gesture.
type Sample struct {
	Action action.Type `json:"action"`
	// Aimed is where it should have begun, and Felt where the page says that it did.
	Aimed   space.ScreenPx `json:"aimed"`
	Felt    space.ScreenPx `json:"felt"`
	ErrorMM float64        `json:"errorMm"`
	// Ms runs from the command to its stored outcome.
	Ms      float64 `json:"ms"`
	FloorMs float64 `json:"floorMs"`
}

// Run makes this many taps, and a fifth as many of each other gesture that the
// rig has, at places drawn from the seed. It stops at the first that is not committed and felt.
func Run(ctx context.Context, rig Rig, seed uint64, taps int, advance func(share float64)) (Report, error) {
	can, area := rig.Robot.Status().Capabilities, rig.Glass.Bounds()
	if !can.ContactSensor { // a reaction in the screen's top quarter may be taken for a banner
		area.Min.Y = max(area.Min.Y, can.Screen.Height/4)
	}
	gestures, err := plan(seed, taps, area, rig.Model, can.Actions)
	if err != nil {
		return Report{}, err
	}
	r := run{Rig: rig, scene: page.Scene{Grey: 255}, reacts: !can.ContactSensor}
	r.follow(rig.Model.Centre())
	var samples []Sample
	for i, gesture := range gestures {
		sample, err := r.sample(ctx, gesture)
		if err != nil {
			return Report{}, fmt.Errorf("gesture %d of %d from seed %d, a %s: %w", i+1, len(gestures), seed, gesture.Type, err)
		}
		samples = append(samples, sample)
		advance(float64(i+1) / float64(len(gestures)))
	}
	return summarise(seed, rig.Model, samples), nil
}

type run struct {
	Rig
	scene page.Scene
	// reacts says that the screen's reaction is the rig's only evidence of a touch.
	reacts bool
}

func (r *run) follow(touch space.ScreenPx) {
	if r.reacts {
		box, px := r.Glass.Bounds(), r.Model.PxPerMM()
		r.scene = page.Scene{Grey: reactingGrey, Discs: []page.Disc{
			{X: float64(box.Min.X + box.Dx()/4), Y: float64(box.Min.Y + box.Dy()/4), Radius: markMM * px},
			{X: touch.X, Y: touch.Y, Radius: spotMM * px},
		}}
	}
}

func (r *run) sample(ctx context.Context, gesture action.Action) (Sample, error) {
	// Whatever is behind a closed page must not be touched.
	if err := r.Glass.Show(ctx, r.scene); err != nil {
		return Sample{}, err
	}
	s := Sample{Action: gesture.Type, Aimed: space.ScreenPx(gesture.Points()[0])}
	floor := r.Floor.Travel(r.Head(), s.Aimed) + r.Floor.Press(s.Aimed, gesture.Duration())
	if gesture.Type == action.DoubleTap {
		floor += r.Floor.Again(s.Aimed)
	}
	// A page that closes in mid-gesture halts the arm.
	both, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	both.Go(func() error {
		err := r.perform(ctx, gesture)
		s.Ms, s.FloorMs = milliseconds(time.Since(began)), milliseconds(floor)
		return err
	})
	both.Go(func() (err error) {
		s.Felt, err = r.feel(ctx, gesture, began)
		return err
	})
	err := both.Wait()
	s.ErrorMM = space.Distance(s.Aimed, s.Felt) / r.Model.PxPerMM()
	return s, err
}

func (r *run) perform(ctx context.Context, gesture action.Action) error {
	status := r.Robot.Status()
	cmd := action.Command{ID: "measure-" + rand.Text(), Seq: status.LastSeq + 1, Action: gesture, Deadline: status.Clock}
	cmd.Deadline.Ms += startWithin.Milliseconds()
	outcome := r.Robot.Perform(ctx, cmd)
	r.Robot.Acknowledge(cmd.ID, outcome.Status) // no ledger is waiting for it
	if outcome.Status != action.Committed {
		return outcome.Error
	}
	return nil
}

// feel gives the place of the gesture's first touch, once the page has felt them all.
func (r *run) feel(ctx context.Context, gesture action.Action, since time.Time) (space.ScreenPx, error) {
	var touches []space.ScreenPx
	for len(touches) == 0 || len(touches) == 1 && gesture.Type == action.DoubleTap {
		at, came, err := r.Glass.Touched(ctx, since, feltWithin)
		if err != nil {
			return at, err
		}
		if !came {
			return at, errors.New("the phone did not feel it; check the tip's ground lead, or raise stylus.hold_ms")
		}
		touches = append(touches, at)
	}
	if r.follow(touches[0]); r.reacts {
		return touches[0], r.Glass.Show(ctx, r.scene)
	}
	return touches[0], nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// only picks the samples of one action.
func only(samples []Sample, kind action.Type) []Sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Action != kind })
}
