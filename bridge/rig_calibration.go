package bridge

import (
	"slices"
	"sync"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// Calibrator is a Rig that can be calibrated while it runs. No method waits for the arm.
type Calibrator interface {
	Calibration() action.Calibration
	// Calibrate takes a request that has passed Validate.
	Calibrate(action.CalibrationRequest) *action.Error
	CalibrationFile(action.CalibrationFile) ([]byte, *action.Error)
}

// obeyed remembers calibration requests until their deadlines, because obeying one twice would move the arm twice.
type obeyed struct {
	mu       sync.Mutex
	requests []obeyedRequest
}

type obeyedRequest struct {
	id       string
	deadline action.Clock
	refusal  *action.Error
}

func (o *obeyed) once(q query, now action.Clock, obey func(action.CalibrationRequest) *action.Error) *action.Error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if i := slices.IndexFunc(o.requests, func(r obeyedRequest) bool { return r.id == q.ID }); i >= 0 {
		return o.requests[i].refusal
	}
	late := func(deadline action.Clock) bool { return deadline.BootID != now.BootID || deadline.Ms <= now.Ms }
	o.requests = slices.DeleteFunc(o.requests, func(r obeyedRequest) bool { return late(r.deadline) })
	switch {
	case late(q.Deadline):
		return action.Errorf(action.CommandExpired, "The calibration request has no deadline, or arrived after it.")
	case len(o.requests) >= maxObeyed:
		return action.Errorf(action.CapacityUnavailable, "The rig has had %d calibration requests whose deadlines are still to come.", maxObeyed)
	}
	refusal := obey(*q.Request)
	o.requests = append(o.requests, obeyedRequest{q.ID, q.Deadline, refusal})
	return refusal
}

const maxObeyed = 1024

func (e *RigEnd) calibrator() (Calibrator, *action.Error) {
	if rig, can := e.rig.(Calibrator); can {
		return rig, nil
	}
	return nil, action.Errorf(action.CapabilityUnsupported, "This rig cannot be calibrated while it runs.")
}

func (e *RigEnd) calibrate(q query) {
	rig, err := e.calibrator()
	if err == nil && q.Request != nil {
		err = e.obeyed.once(q, e.rig.Status().Clock, rig.Calibrate)
	}
	if err != nil {
		e.refuse(q.ID, err)
		return
	}
	e.send(e.topic(topics.Reply), reply{V: version, ID: q.ID, Calibration: new(rig.Calibration()), Presence: new(e.presence())})
}

// calibrationFile travels as a kept picture does.
func (e *RigEnd) calibrationFile(q query) (action.Observation, *action.Error) {
	var data []byte
	rig, err := e.calibrator()
	if err == nil {
		data, err = rig.CalibrationFile(q.File)
	}
	return action.Observation{Screenshot: &action.Screenshot{Data: data}}, err
}
