package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/robothand/robothand/action"
)

// Phones lists an organisation's phones by id, as their rigs last announced them.
func (l *Ledger) Phones(org string) action.PhoneList {
	rigs := l.rigs.Rigs()
	l.mu.Lock()
	for device := range l.sequences {
		if _, heard := rigs[device]; !heard {
			rigs[device] = action.RigStatus{State: action.Offline, Reason: "The rig has not connected since the ledger started."}
		}
	}
	l.mu.Unlock()
	list := action.PhoneList{Phones: []action.Phone{}}
	for device, status := range rigs {
		if device.Org == org {
			list.Phones = append(list.Phones, status.Phone(device.ID))
		}
	}
	slices.SortFunc(list.Phones, func(a, b action.Phone) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

// Phone gives the state of a phone whose rig is known to be alive.
func (l *Ledger) Phone(ctx context.Context, device action.Device) (action.Phone, *action.Error) {
	return l.askRig(device, func() (action.RigStatus, *action.Error) { return l.rigs.Status(ctx, device) })
}

// Stop halts a phone's rig, whoever is using it. It goes on when its caller hangs up.
func (l *Ledger) Stop(device action.Device, why string) (action.Phone, *action.Error) {
	phone, err := l.askRig(device, func() (action.RigStatus, *action.Error) { return l.rigs.Stop(l.alive, device, why) })
	if err != nil {
		err.Next = "The rig has not confirmed the stop. If it is moving, press its stop button or cut its power."
	}
	return phone, err
}

// Clear ends the stop that has this id, and never a later one.
func (l *Ledger) Clear(ctx context.Context, device action.Device, stopID string) (action.Phone, *action.Error) {
	if stopID != "" {
		return l.askRig(device, func() (action.RigStatus, *action.Error) { return l.rigs.Clear(ctx, device, stopID) })
	}
	phone, err := l.Phone(ctx, device)
	if phone.StopID != "" {
		err = action.Errorf(action.ValidationFailed, "Name the stop that you mean to clear: add ?stopId=%s.", phone.StopID).With("stopId", phone.StopID)
	}
	return phone, err
}

func (l *Ledger) askRig(device action.Device, ask func() (action.RigStatus, *action.Error)) (action.Phone, *action.Error) {
	if err := device.Validate(); err != nil {
		return action.Phone{}, err
	}
	status, err := ask()
	if err != nil {
		return action.Phone{}, l.explainAbsence(device, err)
	}
	return status.Phone(device.ID), nil
}
