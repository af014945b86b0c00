package controller

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// stepMM is the spacing of the places tried for parking, and along a path.
	stepMM = 3
	// firstReaction is about when a phone begins to answer a lift. Stillness before then is not a settled screen.
	firstReaction = 100 * time.Millisecond
	// exposureDoubt is how far off the moment of an exposure may be reckoned.
	exposureDoubt = 35 * time.Millisecond
)

// arm moves the head, and knows what that hides from the camera.
type arm struct {
	board   firmware.Board
	machine kinematics.Machine
	model   *model.Model
	eye     *vision.Eye
	// glass samples the screen in the arm's plane, and parking lists where the head hides none of it.
	glass, parking []space.ArmMM
	// rested is when the head last stopped, and lifted when it last left the glass.
	rested, lifted time.Time
}

func newArm(o Options, eye *vision.Eye) *arm {
	a := &arm{board: o.Board, machine: o.Machine, model: o.Model, eye: eye, parking: []space.ArmMM{o.Model.Arm.Clear}}
	w, h := float64(o.Model.Screen.Width), float64(o.Model.Screen.Height)
	edge := func(x float64) []space.ArmMM {
		return path(o.Model.ScreenToArm(space.ScreenPx{X: x}), o.Model.ScreenToArm(space.ScreenPx{X: x, Y: h}))
	}
	left, right := edge(0), edge(w)
	for i := range left {
		a.glass = append(a.glass, path(left[i], right[min(i, len(right)-1)])...)
	}
	least, most := o.Machine.Bounds()
	for x := least.X; x <= most.X; x += stepMM {
		for y := least.Y; y <= most.Y; y += stepMM {
			if p := (space.ArmMM{X: x, Y: y}); o.Machine.Reaches(p) && a.clearAt(p) {
				a.parking = append(a.parking, p)
			}
		}
	}
	return a
}

func (a *arm) clearAt(tip space.ArmMM) bool {
	if space.Distance(tip, a.model.Arm.Clear) < 0.1 {
		return true
	}
	return !slices.ContainsFunc(a.glass, func(place space.ArmMM) bool { return a.model.Arm.Hides.Covers(tip, place) })
}

// path lists places along a straight move, both ends included.
func path(from, to space.ArmMM) []space.ArmMM {
	steps := math.Ceil(space.Distance(from, to) / stepMM)
	places := []space.ArmMM{from}
	for i := 1.0; i <= steps; i++ {
		places = append(places, space.Between(from, to, i/steps))
	}
	return places
}

func (a *arm) prepare(ctx context.Context) error {
	defer a.noteRest()
	return a.board.Prepare(ctx)
}

func (a *arm) stroke(ctx context.Context, s firmware.Stroke) (firmware.Report, error) {
	defer a.noteRest()
	report, err := a.board.Stroke(ctx, s)
	if report.Sent {
		a.lifted = time.Now()
	}
	return report, err
}

func (a *arm) noteRest() { a.rested = time.Now() }

// clearView parks by the quickest way out. It gives the moment from which
// pictures show neither the arm nor the screen from before the last stroke.
func (a *arm) clearView(ctx context.Context) (since time.Time, err error) {
	if err := a.board.Check(); err != nil {
		return since, err // the head could be anywhere
	}
	if here := a.board.Position(); !a.clearAt(here) {
		err = a.board.MoveTo(ctx, slices.MinFunc(a.parking, func(p, q space.ArmMM) int {
			return cmp.Compare(a.machine.MoveTime(here, p), a.machine.MoveTime(here, q))
		}))
		a.noteRest()
	}
	if reacting := a.lifted.Add(firstReaction); reacting.After(a.rested) {
		return reacting, err
	}
	return a.rested, err
}

// swept is all that the arm hides at some point of a straight move.
func (a *arm) swept(from, to space.ArmMM) vision.Mask { return a.hidden(path(from, to)) }

// sweptWithin is the same for the part of the move that fits in the time.
func (a *arm) sweptWithin(from, to space.ArmMM, elapsed time.Duration) vision.Mask {
	return a.hidden(slices.DeleteFunc(path(from, to), func(p space.ArmMM) bool {
		// Passing a place takes at least 1/√2 of the time that stopping there does.
		return a.machine.MoveTime(from, p)*7/10 > elapsed+exposureDoubt
	}))
}

func (a *arm) hidden(tips []space.ArmMM) vision.Mask {
	tips = slices.DeleteFunc(tips, a.clearAt)
	return a.eye.Where(func(p space.ScreenPx) bool {
		place := a.model.ScreenToArm(p)
		return slices.ContainsFunc(tips, func(tip space.ArmMM) bool { return a.model.Arm.Hides.Covers(tip, place) })
	})
}
