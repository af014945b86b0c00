package ledger

import (
	"cmp"
	"context"

	"github.com/robothand/robothand/action"
)

// Studio is the way to the rigs' live views and calibrations, neither of which leaves a receipt.
type Studio interface {
	// Live gives a view's newest frame, waiting for one other than seenMs.
	Live(ctx context.Context, device action.Device, view action.View, seenMs int64) (action.LiveFrame, *action.Error)
	// Calibrate passes on a request, if there is one, and gives the calibration as it then stands.
	Calibrate(context.Context, action.Device, *action.CalibrationRequest) (action.Calibration, *action.Error)
	CalibrationFile(context.Context, action.Device, action.CalibrationFile) ([]byte, *action.Error)
}

// leastLiveRate is the frames a second that any key may fetch, which is enough for four views.
const leastLiveRate = 120

// Live gives a view's newest frame, without its picture if that is another's secret.
func (l *Ledger) Live(ctx context.Context, caller Caller, phone string, view action.View, seenMs int64) (action.LiveFrame, *action.Error) {
	// Frames have a rate of their own, so that watching never uses up a tap's.
	watcher := caller
	if caller.RatePerSecond > 0 {
		watcher.Name, watcher.RatePerSecond = caller.Name+" (live)", max(caller.RatePerSecond, leastLiveRate)
	}
	device, err := l.reach(watcher, action.ScopeRead, phone)
	if err != nil {
		return action.LiveFrame{}, err
	}
	frame, err := l.rigs.Live(ctx, device, view, seenMs)
	if err != nil {
		return action.LiveFrame{}, l.explainAbsence(device, err)
	}
	return frame.For(caller.Name), nil
}

// Calibrate passes a person's request to a rig, or with none only asks how its calibration stands.
func (l *Ledger) Calibrate(ctx context.Context, caller Caller, phone string, request *action.CalibrationRequest) (action.Calibration, *action.Error) {
	device, err := l.reachToCalibrate(caller, phone)
	if err == nil && request != nil {
		err = request.Validate()
	}
	if err == nil && request != nil && request.Starts() {
		err = l.checkIsFree(device)
	}
	if err != nil {
		return action.Calibration{}, err
	}
	calibration, err := l.rigs.Calibrate(ctx, device, request)
	if err != nil {
		return calibration, l.explainAbsence(device, err)
	}
	return calibration, nil
}

// CalibrationFile fetches something that a rig's calibration has to show.
func (l *Ledger) CalibrationFile(ctx context.Context, caller Caller, phone string, file action.CalibrationFile) ([]byte, *action.Error) {
	device, err := l.reachToCalibrate(caller, phone)
	if err != nil {
		return nil, err
	}
	return l.rigs.CalibrationFile(ctx, device, file)
}

// reachToCalibrate guards reading too, since whoever knows the page's address can answer for the phone.
func (l *Ledger) reachToCalibrate(caller Caller, phone string) (action.Device, *action.Error) {
	device, err := l.reach(caller, action.ScopeControl, phone)
	return device, cmp.Or(err, caller.mustBePerson("calibrate a rig"))
}

// checkIsFree refuses a phone that is leased, or in the middle of a batch.
func (l *Ledger) checkIsFree(device action.Device) *action.Error {
	h, err := l.store.hold(device)
	switch {
	case err != nil:
		return l.storeFailed(err)
	case h.claim != "":
		return busy()
	}
	return h.lease.use("")
}
