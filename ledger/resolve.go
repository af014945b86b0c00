package ledger

import (
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/robothand/robothand/action"
)

// inquiriesAtOnce bounds the rigs that are being asked about old commands.
const inquiriesAtOnce = 16

// closeInterrupted runs at start-up, when whatever is pending has lost its process.
func (l *Ledger) closeInterrupted() error {
	steps, err := l.store.openSteps()
	if err != nil {
		return err
	}
	for _, step := range steps {
		if step.Status != action.Pending {
			l.track(step)
			continue
		}
		r, err := l.store.recordOf(step)
		if err != nil {
			return err
		}
		if err := l.interrupt(r); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) interrupt(r *record) error {
	r.last().interrupt()
	if err := l.store.save(r); err != nil {
		return err
	}
	l.track(r.last())
	return nil
}

// track keeps the list of unanswered commands in step with a stored entry.
func (l *Ledger) track(e *entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	device := e.device()
	if !e.Unanswered {
		delete(l.unanswered[device], e.CommandID)
		return
	}
	l.options.Log.Warn("an action's outcome is unknown until its rig answers", "phone", e.DeviceID, "key", e.IdempotencyKey, "reason", e.Reason)
	if l.unanswered[device] == nil {
		l.unanswered[device] = map[string]action.Clock{}
	}
	l.unanswered[device][e.CommandID] = e.Deadline
}

func (l *Ledger) unansweredBy(device action.Device) map[string]action.Clock {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.unanswered[device])
}

// checkNothingCanStillStart keeps a device busy while an unanswered command has time left.
func (l *Ledger) checkNothingCanStillStart(device action.Device, clock action.Clock) *action.Error {
	for id, deadline := range l.unansweredBy(device) {
		if deadline.BootID == clock.BootID && clock.Ms <= deadline.Ms && !l.inquire(device, id, deadline) {
			return action.Errorf(action.DeviceBusy, "An action from before the ledger restarted may still be running.")
		}
	}
	return nil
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
			} else if commands := l.unansweredBy(news.Device); len(commands) > 0 {
				// With no room now, the rig's next presence brings it up again.
				inquiries.TryGo(func() error {
					for id, deadline := range commands {
						l.inquire(news.Device, id, deadline)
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
		l.rigs.Acknowledge(device, outcome.CommandID)
	}
}

func (l *Ledger) storeLate(device action.Device, outcome action.Outcome) (stored bool, err error) {
	l.resolving.Lock()
	defer l.resolving.Unlock()
	e, err := l.store.entryOfCommand(device, outcome.CommandID)
	// A command that is not ours is for its sender to acknowledge, and a pending one for its batch.
	if err != nil || e == nil || e.Status == action.Pending {
		return false, err
	}
	if e.hearLate(outcome) {
		r, err := l.store.recordOf(e)
		if err != nil {
			return false, err
		}
		r.steps[len(r.steps)-1] = e // an unknown outcome ends its batch
		if err := l.store.save(r); err != nil {
			return false, err
		}
	}
	l.track(e)
	return true, nil
}
