package bridge

import (
	"context"

	"github.com/robothand/robothand/action"
)

// Photographer is a Rig that keeps pictures of the commands whose outcomes are Pictured.
type Photographer interface {
	// Picture gives a JPEG, or NotFound once it has expired.
	Picture(ctx context.Context, commandID string, moment action.Moment) ([]byte, *action.Error)
}

// see answers a query that may need a frame. A kept picture travels as an observation with nothing else in it.
func (e *RigEnd) see(ctx context.Context, q query) (action.Observation, *action.Error) {
	switch q.Kind {
	case kindObserve:
		return e.rig.Observe(ctx, q.ObserveRequest)
	case kindCalibrationFile:
		return e.calibrationFile(q)
	}
	rig, can := e.rig.(Photographer)
	if !can {
		return action.Observation{}, action.Errorf(action.NotFound, "This rig keeps no pictures.")
	}
	jpeg, err := rig.Picture(ctx, q.CommandID, q.Moment)
	return action.Observation{Screenshot: &action.Screenshot{Format: "jpeg", Data: jpeg}}, err
}
