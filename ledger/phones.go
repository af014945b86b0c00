package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/robothand/robothand/action"
)

// Phones lists the caller's organisation's phones by id, as their rigs last announced them.
func (l *Ledger) Phones(caller Caller) (action.PhoneList, *action.Error) {
	list := action.PhoneList{Phones: []action.Phone{}}
	if err := l.permit(caller, action.ScopeRead); err != nil {
		return list, err
	}
	used, err := l.store.devicesOf(caller.Org)
	if err != nil {
		return list, l.storeFailed(err)
	}
	rigs := l.rigs.Rigs()
	for _, device := range used {
		if _, heard := rigs[device]; !heard {
			rigs[device] = action.RigStatus{State: action.Offline, Reason: "The rig has not connected since the ledger started."}
		}
	}
	for device, status := range rigs {
		if device.Org == caller.Org {
			list.Phones = append(list.Phones, status.Phone(device.ID))
		}
	}
	slices.SortFunc(list.Phones, func(a, b action.Phone) int { return cmp.Compare(a.ID, b.ID) })
	return list, nil
}

// Phone gives the state of a phone whose rig is known to be alive.
func (l *Ledger) Phone(ctx context.Context, caller Caller, phone string) (action.Phone, *action.Error) {
	return l.askRig(caller, action.ScopeRead, phone, func(device action.Device) (action.RigStatus, *action.Error) { return l.rigs.Status(ctx, device) })
}

// Stop halts a phone's rig, whoever is using it and whatever the caller's rate. It goes on when its caller hangs up.
func (l *Ledger) Stop(caller Caller, phone, why string) (action.Phone, *action.Error) {
	caller.RatePerSecond = 0
	stopped, err := l.askRig(caller, action.ScopeControl, phone, func(device action.Device) (action.RigStatus, *action.Error) {
		return l.rigs.Stop(l.alive, device, why)
	})
	if err != nil {
		err.Next = "The rig has not confirmed the stop. If it is moving, press its stop button or cut its power."
	}
	return stopped, err
}

// Clear ends the stop that has this id, and never a later one. Only a person may.
func (l *Ledger) Clear(ctx context.Context, caller Caller, phone, stopID string) (action.Phone, *action.Error) {
	if err := caller.mustBePerson("clear a stop"); err != nil {
		return action.Phone{}, err
	}
	return l.askRig(caller, action.ScopeControl, phone, func(device action.Device) (action.RigStatus, *action.Error) {
		if stopID != "" {
			return l.rigs.Clear(ctx, device, stopID)
		}
		status, err := l.rigs.Status(ctx, device)
		if status.StopID != "" {
			err = action.Errorf(action.ValidationFailed, "Name the stop that you mean to clear: add ?stopId=%s.", status.StopID).With("stopId", status.StopID)
		}
		return status, err
	})
}

func (l *Ledger) askRig(caller Caller, scope action.Scope, phone string, ask func(action.Device) (action.RigStatus, *action.Error)) (action.Phone, *action.Error) {
	device, err := l.reach(caller, scope, phone)
	if err != nil {
		return action.Phone{}, err
	}
	status, err := ask(device)
	if err != nil {
		return action.Phone{}, l.explainAbsence(device, err)
	}
	return status.Phone(device.ID), nil
}
