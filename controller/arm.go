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

// learn works out where to park by a new map. inView keeps the head where the
// camera sees it, for a machine that has no other way to find it.
func (a *arm) learn(m *model.Model, eye *vision.Eye, inView bool) {
	a.model, a.eye, a.glass, a.parking = m, eye, nil, nil
	edge := func(x float64) []space.ArmMM {
		return path(m.ScreenToArm(space.ScreenPx{X: x}), m.ScreenToArm(space.ScreenPx{X: x, Y: float64(m.Screen.Height)}))
	}
	left, right := edge(0), edge(float64(m.Screen.Width))
	for i := range left {
		a.glass = append(a.glass, path(left[i], right[min(i, len(right)-1)])...)
	}
	least, most := a.machine.Bounds()
	for x := least.X; x <= most.X; x += stepMM {
		for y := least.Y; y <= most.Y; y += stepMM {
			if p := (space.ArmMM{X: x, Y: y}); a.machine.Reaches(p) && a.clearAt(p) {
				a.parking = append(a.parking, p)
			}
		}
	}
	if inView && m.Marker != nil {
		if seen := slices.DeleteFunc(slices.Clone(a.parking), func(p space.ArmMM) bool { return !m.SeesMarker(p) }); len(seen) > 0 {
			a.parking = seen
		}
	}
	// The silhouette errs on the safe side, and may rule out even the place from which the screen was seen whole.
	if len(a.parking) == 0 {
		a.parking = []space.ArmMM{m.Arm.Clear}
	}
}

func (a *arm) clearAt(tip space.ArmMM) bool {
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

func (a *arm) moveTo(ctx context.Context, to space.ArmMM) error {
	defer a.noteRest()
	return a.board.MoveTo(ctx, to)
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

// park leaves the picture by the quickest way out. It gives the moment from
// which pictures show neither the arm nor the screen from before the last stroke.
func (a *arm) park(ctx context.Context) (since time.Time, err error) {
	if here := a.board.Position(); !a.clearAt(here) {
		// The other axis moves for free, towards where the next stroke is least far on average.
		centre := a.model.ScreenToArm(a.model.Centre())
		takes := func(p space.ArmMM) time.Duration { return a.machine.MoveTime(here, p).Round(time.Millisecond) }
		err = a.moveTo(ctx, slices.MinFunc(a.parking, func(p, q space.ArmMM) int {
			return cmp.Or(cmp.Compare(takes(p), takes(q)), cmp.Compare(space.Distance(p, centre), space.Distance(q, centre)))
		}))
	}
	return latest(a.rested, a.lifted.Add(firstReaction)), err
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
