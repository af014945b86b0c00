package ledger

import (
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/robothand/robothand/action"
)

// inquiriesAtOnce bounds the rigs that are being asked about old commands.
const inquiriesAtOnce = 16

// track notes a stored entry that its rig has yet to answer for.
func (l *Ledger) track(e *entry) {
	if e.Unanswered {
		l.options.Log.Warn("an action's outcome is unknown until its rig answers", "phone", e.DeviceID, "key", e.IdempotencyKey, "reason", e.Reason)
		l.owing.Store(e.device(), true)
	}
}

// checkNothingCanStillStart keeps a device busy while an unanswered command has time left.
func (l *Ledger) checkNothingCanStillStart(device action.Device, clock action.Clock) *action.Error {
	steps, err := l.store.unansweredBy(device)
	for _, e := range steps {
		if e.Deadline.BootID == clock.BootID && clock.Ms <= e.Deadline.Ms && !l.inquire(device, e.CommandID, e.Deadline) {
			return action.Errorf(action.DeviceBusy, "An action that was interrupted may still be running.")
		}
	}
	return l.storeFailed(err)
}

// watch takes late outcomes, and asks each rig that shows itself about its unanswered commands.
func (l *Ledger) watch() {
	var inquiries errgroup.Group
	inquiries.SetLimit(inquiriesAtOnce)
	for {
		select {
		case <-l.alive.Done():
			_ = inquiries.Wait() // none returns an error
			return
		case news := <-l.rigs.News():
			if news.Outcome != nil {
				l.hearLate(news.Device, *news.Outcome)
			} else if _, owes := l.owing.LoadAndDelete(news.Device); owes {
				// Whatever stays unanswered, the next heartbeat brings up again.
				inquiries.TryGo(func() error {
					steps, _ := l.store.unansweredBy(news.Device)
					for _, e := range steps {
						l.inquire(news.Device, e.CommandID, e.Deadline)
					}
					return nil
				})
			}
		}
	}
}

// inquire reports whether the command is over.
func (l *Ledger) inquire(device action.Device, commandID string, deadline action.Clock) bool {
	outcome, answered := l.rigs.Inquire(l.alive, device, commandID, deadline)
	if !answered || outcome.Status == action.Pending {
		return false
	}
	l.hearLate(device, outcome)
	return true
}

// hearLate acknowledges only what is stored, so the rig repeats anything else.
func (l *Ledger) hearLate(device action.Device, outcome action.Outcome) {
	stored, err := l.storeLate(device, outcome)
	if err != nil {
		l.options.Log.Error("cannot store a late outcome; check the ledger's disk", "phone", device.ID, "error", err)
	} else if stored {
		l.rigs.Acknowledge(device, outcome)
	}
}

func (l *Ledger) storeLate(device action.Device, outcome action.Outcome) (stored bool, err error) {
	e, err := l.store.entryOfCommand(device, outcome.CommandID)
	// A command that is not ours is for its sender to acknowledge, and a pending one for its batch.
	if err != nil || e == nil || e.Status == action.Pending {
		return false, err
	}
	if !e.hearLate(outcome) {
		return true, nil
	}
	if err = l.store.amend(e); errors.Is(err, errChanged) {
		return l.storeLate(device, outcome) // an entry changes only a few times once it is closed
	}
	return err == nil, err
}
