package bridge

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
)

// Calibrate passes on a request, if there is one, and gives the rig's calibration as it then stands.
func (e *LedgerEnd) Calibrate(ctx context.Context, device action.Device, request *action.CalibrationRequest) (action.Calibration, *action.Error) {
	status, err := e.Status(ctx, device)
	if err != nil {
		return action.Calibration{}, err
	}
	// Once the ledger has given up, no late copy may move the arm.
	status.Clock.Ms += e.patience.Milliseconds()
	answer, _ := e.ask(ctx, device, query{Kind: kindCalibrate, Request: request, Deadline: status.Clock}, e.patience)
	switch {
	case answer.Error != nil:
		return action.Calibration{}, answer.Error
	case answer.Calibration == nil:
		err = action.Errorf(action.PhoneUnavailable, "The rig %q did not answer.", device.ID)
		err.Next = "It may have obeyed. Read its calibration before you ask again."
		return action.Calibration{}, err
	}
	if answer.Presence != nil {
		e.withPeer(device, func(p *peer) { p.confirm(*answer.Presence, time.Now()) })
	}
	return *answer.Calibration, nil
}

// CalibrationFile fetches something that a rig's calibration has to show.
func (e *LedgerEnd) CalibrationFile(ctx context.Context, device action.Device, file action.CalibrationFile) ([]byte, *action.Error) {
	return e.fetch(ctx, device, query{Kind: kindCalibrationFile, File: file})
}
