package doctor

import (
	"errors"
	"time"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

// fitsMachine reports whether there is a calibration, and of a machine of this size.
func (e *exam) fitsMachine() bool {
	return e.model != nil && e.model.Arm.Fits(e.Config.Arm())
}

// checkCalibration checks the file, and then tells what was seen of the phone's place, if anything.
func (e *exam) checkCalibration(placing *Finding) {
	switch {
	case errors.Is(e.modelErr, model.ErrMissing):
		e.skip(Calibration, "there is none yet; the next step is `robothand calibrate`")
	case !e.passes(e.modelErr, CalibrationLost):
	case !e.fitsMachine():
		e.passes(errors.New("the machine's size has changed since it was calibrated; change it back, or run `robothand calibrate`"), CalibrationLost)
	default:
		e.ok(Calibration, "made on %s, with an error of %.2f mm at worst", e.model.CreatedAt.Local().Format(time.DateOnly), e.model.Accuracy.WorstMM)
		if placing != nil {
			e.Tell(*placing)
		}
	}
}

// locate gives the calibration that has the screen where the shot does, or nil, and says what has moved. It saves nothing.
func (e *exam) locate(shot vision.Shot, head headSights) (*model.Model, *Finding) {
	if !e.fitsMachine() {
		return nil, nil
	}
	eye := vision.NewEye(nil, e.model, 0)
	defer eye.Close()
	glance, err := eye.GlanceOf(shot)
	switch {
	case err != nil:
		return nil, new(explain(err, CalibrationLost))
	case len(e.model.Outline) == 0:
		return e.model, &Finding{Stage: Calibration, Severity: Skipped, Found: "it has no outline of the phone, so the camera can't see a nudge"}
	}
	found := e.model
	if !eye.InPlace(glance) {
		found, err = eye.Refind(glance)
	}
	switch {
	case err != nil && !head.parked:
		return nil, new(PhoneOrCameraMoved.finding().saying("or the arm hides the phone's edges"))
	case err != nil || !found.InView():
		return nil, new(CalibrationLost.finding())
	}
	return found, new(judgePlace(e.model, found, head.seen))
}

func judgePlace(calibrated, found *model.Model, heads []model.MarkerSighting) Finding {
	cause := PhoneOrCameraMoved
	if len(heads) > 0 {
		_, moved, err := calibrated.Explain(found, heads)
		if err != nil && found != calibrated {
			return CalibrationLost.finding().saying("%v", err)
		} else if err != nil {
			return LostSteps.finding().saying("or a homing switch has shifted")
		}
		cause = movements[moved]
	}
	switch {
	case found == calibrated:
		return Finding{Stage: Calibration, Severity: OK, Found: "the phone and the camera are where they were"}
	case calibrated.Marker == nil: // the rig can't follow
		return cause.finding().as(Fault)
	}
	centre := calibrated.Centre()
	return cause.finding().saying("the screen's middle by %.1f mm", space.Distance(calibrated.ScreenToArm(centre), calibrated.CameraToArm(found.ScreenToCamera(centre))))
}
