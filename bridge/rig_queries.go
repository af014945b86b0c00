package bridge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// observeWithin bounds a rig's wait for a clear view.
const observeWithin = 15 * time.Second

func (e *RigEnd) answer(payload []byte) {
	var q query
	head, err := decodeRequest(payload, &q)
	if err == nil {
		err = q.validate()
	}
	if err != nil {
		e.refuse(head.ID, err)
		return
	}
	switch q.Kind {
	case kindClock:
		now := e.presence()
		e.send(e.topic(topics.Reply), reply{V: version, ID: q.ID, Presence: &now})
	case kindStop, kindClear:
		e.stopOrClear(q)
	case kindOutcome:
		outcome := e.rig.Inquire(q.CommandID, q.Deadline)
		e.send(e.topic(topics.Reply), reply{V: version, ID: q.ID, Outcome: &outcome})
	case kindLive:
		offer(e.wants[q.View], struct{}{})
	case kindCalibrate:
		e.calibrate(q)
	case kindObserve, kindPicture, kindCalibrationFile:
		if _, repeat := e.observing.LoadOrStore(q.ID, true); repeat {
			return
		}
		if !e.observations.offer(func() { e.observe(q) }) {
			e.observing.Delete(q.ID)
			e.refuse(q.ID, action.Errorf(action.CapacityUnavailable, "The rig has %d observations waiting already.", laneDepth))
		}
	}
}

func (q query) validate() *action.Error {
	switch q.Kind {
	case kindClock, kindStop:
	case kindClear:
		if q.StopID == "" {
			return action.Errorf(action.ValidationFailed, "A clear query needs the stopId from the rig's presence.")
		}
	case kindOutcome:
		// A write-off is kept until the deadline, so without one the command could still run.
		if q.Deadline.BootID == "" {
			return action.Errorf(action.ValidationFailed, "An outcome query needs the command's deadline.")
		}
		if err := action.CheckID("command id", q.CommandID); err != nil {
			return err
		}
	case kindPicture:
		if q.Moment != action.Before && q.Moment != action.After {
			return action.Errorf(action.ValidationFailed, "A picture's moment is before or after.")
		}
		if err := action.CheckID("command id", q.CommandID); err != nil {
			return err
		}
	case kindObserve:
		if q.Width < 0 {
			return action.Errorf(action.ValidationFailed, "A screenshot's width cannot be negative.")
		}
	case kindLive:
		if !slices.Contains(action.Views(), q.View) {
			return action.Errorf(action.ValidationFailed, "A live query's view is screen or camera.")
		}
	case kindCalibrate:
		if q.Request != nil {
			return cmp.Or(q.Request.Validate(), action.CheckID("query id", q.ID))
		}
	case kindCalibrationFile:
		if q.File != action.PromptPicture && q.File != action.CalibrationReport {
			return action.Errorf(action.ValidationFailed, "A calibration's file is picture or report.")
		}
	default:
		return action.Errorf(action.ValidationFailed,
			"%.80q is not a kind of query; use clock, outcome, observe, picture, live, calibrate, calibration_file, stop or clear.", q.Kind)
	}
	return action.CheckID("query id", q.ID)
}

func (e *RigEnd) observe(q query) {
	defer e.observing.Delete(q.ID)
	ctx, cancel := context.WithTimeout(e.ctx, observeWithin)
	defer cancel()
	seen, err := e.see(ctx, q)
	if err != nil {
		e.refuse(q.ID, err)
		return
	}
	answer := reply{V: version, ID: q.ID, Observation: &seen}
	if seen.Screenshot != nil {
		shot := *seen.Screenshot
		if len(shot.Data) == 0 || len(shot.Data) > MaxFrameBytes {
			e.refuse(q.ID, action.Errorf(action.CapabilityUnsupported,
				"The screenshot has %d bytes, and a frame holds 1 to %d.", len(shot.Data), MaxFrameBytes))
			return
		}
		e.publish(e.topic(topics.Frame), 0, false, shot.Data)
		answer.FrameSHA256 = digest(shot.Data)
		shot.Data = nil
		seen.Screenshot = &shot
	}
	e.send(e.topic(topics.Reply), answer)
}
