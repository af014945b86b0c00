package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

// tapAll sends the points as one batch, and notes each action that was tried.
func (l *lab) tapAll(points []action.Point) action.BatchResult {
	l.t.Helper()
	batch, key, sent := action.Batch{Observe: action.ObserveNone}, l.newKey(), time.Now()
	for _, p := range points {
		batch.Actions = append(batch.Actions, action.Step{Action: tapAt(p.X, p.Y)})
	}
	result, err := l.phone.Act(l.t.Context(), key, batch)
	must(l.t, err)
	for i, r := range result.Results {
		l.note(invariants.Attempt{
			Key: fmt.Sprint(key, "/", i), Batch: key, Action: batch.Actions[i].Action,
			Sent: sent, Answered: time.Now(), Told: invariants.Told(r.Error, r.Resolution), Astray: l.astray,
		})
	}
	return result
}

func TestBatchOfTapsNeverRunsPastAFailure(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	l.showBlank()
	points := randomPoints(7, l.observe().Screen, 12)
	if result := l.tapAll(points); result.Completed != len(points) {
		t.Fatal(result.Failure())
	}

	// The arm has set off for the second tap by the time that the camera faults the first.
	l.commit(tapAt(300, 600))
	l.fault("lose_steps")
	l.astray = true
	before := l.felt().Stylus.Presses
	result := l.tapAll([]action.Point{{X: 700, Y: 1500}, {X: 400, Y: 900}, {X: 540, Y: 1200}})
	l.astray = false
	l.commit(tapAt(540, 500))
	if presses := l.felt().Stylus.Presses - before; result.Completed != 0 || presses != 2 {
		t.Errorf("%d taps completed, and the stylus pressed %d times; want the astray tap and the one after the batch", result.Completed, presses)
	}
	l.checkInvariants()
}
