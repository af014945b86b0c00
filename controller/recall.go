package controller

import (
	"context"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// resolveDoubts asks the board what became of strokes whose outcome was lost
// with the link or the process. It must run before the head moves again.
func (c *Controller) resolveDoubts(ctx context.Context) error {
	c.mu.Lock()
	doubtful := c.Journal.Doubtful()
	c.mu.Unlock()
	for id, stroke := range doubtful {
		report, known, err := c.Board.Recall(ctx, stroke.ID)
		if err != nil {
			return err
		}
		var proven *action.Outcome
		if outcome := c.judgeRecalled(ctx, stroke, report); known && outcome.Status != action.Unknown {
			outcome.CommandID, proven = id, &outcome
			c.Log.Info("the board resolved an unknown outcome", "id", id, "status", outcome.Status)
		}
		c.mu.Lock()
		c.Journal.Settle(id, proven)
		c.mu.Unlock()
	}
	return nil
}

func (c *Controller) judgeRecalled(ctx context.Context, noted journal.Stroke, report firmware.Report) action.Outcome {
	if !report.Sent {
		return action.Outcome{Status: action.Failed, Error: action.Errorf(action.PhoneUnavailable, "The rig was cut off, and its board proves that the stroke never started.")}
	}
	if !report.Finished && len(report.Contacts) > 0 && report.Contacts[0] >= feltAfter {
		cut := action.Errorf(action.PhoneUnavailable, "The rig was cut off, and its board proves that the stroke touched the glass and was cut short.")
		return action.Outcome{Status: action.Failed, Error: cut.Partial()}
	}
	if !report.Finished || !c.Sensor {
		return action.Outcome{Status: action.Unknown}
	}
	outcome := judgeBySensor(firmware.Stroke{Presses: noted.Presses, Hold: time.Duration(noted.HoldMs) * time.Millisecond}, report)
	if outcome.Status != action.Committed || c.model.Marker == nil {
		return outcome
	}
	rests := func(at *space.ArmMM) bool { return at != nil && c.witnessAtRest(ctx, *at, backlog) == nil }
	if !rests(noted.Rest) && !rests(noted.Next) {
		return action.Outcome{Status: action.Unknown}
	}
	outcome.Evidence.Place = action.PlaceByCamera
	return outcome
}
