package calibration

import (
	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
)

// Summarise adds what the run measured to an account of it.
func (r *Result) Summarise(run *action.CalibrationRun) {
	run.Notes, run.Seconds, run.BoundMM, run.Screen = r.Notes, r.Took.Seconds(), r.boundMM, r.model.Screen
	if !r.mapsTaps() {
		return
	}
	for _, a := range r.arrows(1) {
		run.Misses = append(run.Misses, action.Miss{Aim: action.Point(a.From), Landed: action.Point(a.To), MM: a.MM, Fresh: a.Fresh})
	}
}

// mapsTaps reports whether the run got far enough to say how each tap missed.
func (r *Result) mapsTaps() bool {
	return len(r.fitted)+len(r.heldOut) >= 3 && r.model.IdealToArm != (model.Homography{})
}
