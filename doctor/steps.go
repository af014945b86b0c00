package doctor

import (
	"context"
	"slices"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const (
	// strayMM is how far from its first sighting the head may come back.
	strayMM = 0.35
	// leastMovePx is less than any camera sees of the way between two sightings.
	leastMovePx = 20
)

// headSights are what moving the head has shown.
type headSights struct {
	// parked says that the arm is out of the camera's way.
	parked bool
	// seen are two sightings well apart, or none.
	seen []model.MarkerSighting
}

// checkSteps needs no calibration: it sees the marker at a place, dashes round
// the middle of the bed, and comes back to it from the same side.
func (e *exam) checkSteps(ctx context.Context, board firmware.Board, eye *lens) (head headSights, err error) {
	park := board.Position()
	if e.fitsMachine() {
		park = e.model.Arm.Clear
	}
	if eye.err != nil || e.model != nil && e.model.Marker == nil {
		e.skip(Homing, "only a camera that sees the head's marker can show lost steps")
		return headSights{parked: true}, board.MoveTo(ctx, park)
	}
	first, second := e.onBed(0.4, 0.45), e.onBed(0.6, 0.55)
	if e.fitsMachine() {
		w, h := float64(e.model.Screen.Width), float64(e.model.Screen.Height)
		first, second = e.model.ScreenToArm(space.ScreenPx{X: 0.4 * w, Y: 0.3 * h}), e.model.ScreenToArm(space.ScreenPx{X: 0.6 * w, Y: 0.7 * h})
	}
	dash := slices.DeleteFunc([]space.ArmMM{e.onBed(0.25, 0.75), e.onBed(0.75, 0.25), e.onBed(0.25, 0.25)}, func(p space.ArmMM) bool { return !e.Config.Arm().Reaches(p) })
	var seen []model.MarkerSighting
	for _, way := range [][]space.ArmMM{{first}, {second}, append(dash, first, second)} {
		for _, place := range way {
			if err := board.MoveTo(ctx, place); err != nil {
				return head, err
			}
		}
		at, ok := eye.marker(ctx)
		if !ok {
			break
		}
		seen = append(seen, model.MarkerSighting{Tip: board.Position(), Seen: at})
	}
	if eye.err != nil {
		e.skip(Homing, "the camera failed while it watched the head")
	} else {
		f := judgeSteps(seen, e.model != nil)
		if e.Tell(f); f.Severity == OK {
			head.seen = seen[:2]
		}
	}
	// After lost steps the board's place is wrong, and the way out may end at a hard stop.
	if head.seen == nil {
		err = board.Rehome(ctx)
	}
	if err == nil {
		err = board.MoveTo(ctx, park)
	}
	head.parked = err == nil
	return head, err
}

func (e *exam) onBed(x, y float64) space.ArmMM {
	return space.ArmMM{X: x * e.Config.Machine.TravelMM.X, Y: y * e.Config.Machine.TravelMM.Y}
}

// judgeSteps takes the sightings at a first place, a second, and the second again, as far as there were any.
func judgeSteps(seen []model.MarkerSighting, hadMarker bool) Finding {
	switch {
	case len(seen) < 2 && hadMarker:
		return MarkerUnseen.finding()
	case len(seen) < 2: // a rig can do without one
		return MarkerUnseen.finding().as(Warning)
	}
	movedPx := space.Distance(seen[0].Seen, seen[1].Seen)
	if len(seen) < 3 || movedPx < leastMovePx {
		return LostSteps.finding().saying("it did not follow its moves")
	}
	offMM := space.Distance(seen[1].Seen, seen[2].Seen) * space.Distance(seen[0].Tip, seen[1].Tip) / movedPx
	if offMM > strayMM {
		return LostSteps.finding().saying("by %.1f mm", offMM)
	}
	return Finding{Stage: Homing, Severity: OK, Found: "after moves at full speed, the camera saw the head come back to its place"}
}
