package controller

import (
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
)

// admit answers a command that must not run, or else takes it in hand.
func (c *Controller) admit(cmd action.Command) (outcome action.Outcome, answered bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cmd.Deadline.BootID == "" {
		// It can't have run under any boot, so it is simply malformed.
		cmd.Deadline.BootID, cmd.Deadline.Ms = c.Journal.Now().BootID, c.Journal.Now().Ms
	}
	if outcome, known := c.recall(cmd.ID, cmd.Deadline); known {
		return outcome, true
	}
	if err := c.objection(cmd); err != nil {
		return c.refuse(cmd.ID, cmd.Deadline, err), true
	}
	c.running, c.lastSeq = cmd.ID, cmd.Seq
	c.Journal.RaiseFence(cmd.Fence)
	c.photographBefore(cmd)
	return action.Outcome{}, false
}

func (c *Controller) objection(cmd action.Command) *action.Error {
	if err := c.capabilities().Admit(cmd.Action); err != nil {
		return err
	}
	switch now := c.Journal.Now(); {
	case cmd.Deadline.BootID != now.BootID:
		return action.Errorf(action.CommandExpired, "The command was meant for an earlier boot of the rig.")
	case cmd.Deadline.Ms <= now.Ms:
		return action.Errorf(action.CommandExpired, "The command has no deadline, or arrived after it.")
	case cmd.Seq <= c.lastSeq:
		return action.Errorf(action.CommandExpired, "The command's seq is not above %d, which the rig has already taken.", c.lastSeq)
	case cmd.Fence != 0 && cmd.Fence < c.Journal.Fence():
		return action.Errorf(action.LeaseExpired, "The rig has taken a command under a later lease.")
	case c.running != "":
		return action.Errorf(action.DeviceBusy, "The rig is running another command.")
	}
	return nil
}

// recall gives the outcome of a command that has run, is running, or may have run.
func (c *Controller) recall(id string, deadline action.Clock) (action.Outcome, bool) {
	if outcome, ok := c.Journal.Lookup(id); ok {
		return outcome, true
	}
	if id == c.running {
		return action.Outcome{CommandID: id, Status: action.Pending}, true
	}
	outcome, forgotten := c.Journal.Forgotten(id, deadline)
	if forgotten {
		// Stored, so that the same id can't run later under another deadline.
		c.Journal.End(outcome, deadline)
	}
	return outcome, forgotten
}

// refuse stores a refusal before anyone hears it, so that a duplicate can't run later.
func (c *Controller) refuse(id string, deadline action.Clock, why *action.Error) action.Outcome {
	outcome := action.Outcome{CommandID: id, Status: action.Failed, Error: why}
	c.Journal.End(outcome, deadline)
	return outcome
}

// begin is synced before the stylus descends, so a crash reads as unknown, never as not begun.
func (c *Controller) begin(cmd task, stroke firmware.Stroke) error {
	if cmd.begun {
		return nil
	}
	noted := &journal.Stroke{ID: stroke.ID, Presses: stroke.Presses, HoldMs: int(stroke.Hold.Milliseconds())}
	if !cmd.Action.Sensitive {
		noted.Rest = new(c.Board.RestsAt(stroke))
		if cmd.Next != nil && c.model.Screen.Check(tapOn(*cmd.Next)) == nil {
			noted.Next = new(c.planFrom(*noted.Rest, tapOn(*cmd.Next), time.Time{}).At)
		}
	}
	if cmd.oneOfMany {
		noted = nil // one stroke proves nothing of the rest, and a key's place is secret
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Journal.Begin(cmd.ID, cmd.Deadline, noted)
}

// beginInTime is begin for a touch that has no board to keep its deadline.
func (c *Controller) beginInTime(cmd task) error {
	if !cmd.begun && time.Now().After(cmd.startBy) {
		return firmware.ErrExpired
	}
	return c.begin(cmd, firmware.Stroke{})
}

// conclude stores the outcome. cutOff says that the board's report was lost, and can be asked for later.
func (c *Controller) conclude(cmd action.Command, outcome action.Outcome, cutOff bool) action.Outcome {
	if outcome.CommandID = cmd.ID; cmd.Action.Sensitive {
		if outcome.Resolved = nil; outcome.Error != nil {
			outcome.Error = withoutPlaces(outcome.Error)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	outcome.Pictured = c.photographAfter(cmd.Action, outcome)
	stored := outcome
	stored.Error = outcome.Error.ForRecord()
	c.Journal.End(stored, cmd.Deadline)
	if outcome.Status == action.Unknown && !cutOff {
		c.Journal.Settle(cmd.ID, nil)
	}
	c.running = ""
	return outcome
}

// Inquire says what became of a command. One that never began is written off, and never will.
func (c *Controller) Inquire(id string, deadline action.Clock) action.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	if outcome, known := c.recall(id, deadline); known {
		return outcome
	}
	return c.refuse(id, deadline, action.Errorf(action.CommandExpired, "The rig never began this command, and has written it off."))
}

// Acknowledge notes that the ledger has stored a command's outcome.
func (c *Controller) Acknowledge(id string, stored action.Status) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Journal.Acknowledge(id, stored)
}

// Unacknowledged lists the outcomes that are still to be delivered.
func (c *Controller) Unacknowledged() []action.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Journal.Unacknowledged()
}
