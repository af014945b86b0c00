package bridge

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

const (
	repeatEvery = 250 * time.Millisecond
	// slowestRepeat is where the pauses between resends stop growing. At a fixed rate, a
	// fleet's resends would add to the very load that was delaying their answers.
	slowestRepeat = time.Second
)

// persist calls send until an answer comes or the time is up, doubling its pause up to slowest.
func persist[T any](ctx context.Context, limit, slowest time.Duration, send func(), answers <-chan T) (answer T, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	again := time.NewTimer(repeatEvery)
	defer again.Stop()
	for pause := repeatEvery; ctx.Err() == nil; pause = min(2*pause, slowest) {
		send()
		again.Reset(pause)
		select {
		case answer = <-answers:
			return answer, true
		case <-again.C:
		case <-ctx.Done():
		}
	}
	select {
	case answer = <-answers:
		return answer, true
	default:
		return answer, false
	}
}

func (e *LedgerEnd) ask(ctx context.Context, device action.Device, q query, limit time.Duration) (reply, bool) {
	q.V, q.ID = version, rand.Text()
	replies, done := e.replies.expect(device, q.ID)
	defer done()
	slowest := slowestRepeat
	if q.Kind == kindStop {
		slowest = repeatEvery
	}
	return persist(ctx, limit, slowest, func() { e.send(topics.Of(device, topics.Query), q) }, replies)
}

// Status is the state of a rig that is known to be alive, with its clock as of now.
func (e *LedgerEnd) Status(ctx context.Context, device action.Device) (action.RigStatus, *action.Error) {
	known, _ := e.peer(device)
	if status, believed := known.status(time.Now()); believed && status.State == action.Ready {
		return status, nil
	}
	limit := e.patience
	if known.gone {
		limit /= 4 // enough to catch a rig that has just come back, and still a quick refusal
	}
	return e.askPresence(ctx, device, query{Kind: kindClock}, limit)
}

// Stop halts a rig until a person clears it.
func (e *LedgerEnd) Stop(ctx context.Context, device action.Device, why string) (action.RigStatus, *action.Error) {
	return e.askPresence(ctx, device, query{Kind: kindStop, Reason: shortReason(why)}, e.patience)
}

// Clear ends the named stop, and no other.
func (e *LedgerEnd) Clear(ctx context.Context, device action.Device, stopID string) (action.RigStatus, *action.Error) {
	if err := action.CheckID("stopId", stopID); err != nil {
		return action.RigStatus{}, err
	}
	return e.askPresence(ctx, device, query{Kind: kindClear, StopID: stopID}, e.patience)
}

// askPresence sends a query that a rig answers with its state.
func (e *LedgerEnd) askPresence(ctx context.Context, device action.Device, q query, limit time.Duration) (action.RigStatus, *action.Error) {
	answer, ok := e.ask(ctx, device, q, limit)
	switch _, heard := e.peer(device); {
	case ok && answer.Error != nil:
		return action.RigStatus{}, answer.Error
	case ok && answer.Presence != nil:
		e.withPeer(device, func(p *peer) { p.confirm(*answer.Presence, time.Now()) })
		return answer.Presence.RigStatus, nil
	case !e.client.IsConnectionOpen():
		return action.RigStatus{}, action.Errorf(action.PhoneUnavailable, "The ledger has lost its MQTT broker.")
	case !heard:
		return action.RigStatus{}, action.Errorf(action.PhoneNotFound, "No rig has announced itself as %q.", device.ID)
	default:
		return action.RigStatus{}, action.Errorf(action.PhoneUnavailable, "The rig %q is offline.", device.ID)
	}
}

// Dispatch sends the command until the rig answers, or until window, the time
// left to its deadline, has passed. It then waits for as long as the rig says
// that the command is running. With no answer the outcome is unknown.
func (e *LedgerEnd) Dispatch(ctx context.Context, device action.Device, cmd action.Command, window time.Duration) (outcome action.Outcome, answered bool) {
	commits, done := e.commits.expect(device, cmd.ID)
	defer done()
	send := func() { e.send(topics.Of(device, topics.Command), command{version, cmd}) }
	if outcome, ok := persist(ctx, window, slowestRepeat, send, commits); ok {
		return outcome, true
	}
	ctx, cancel := context.WithTimeout(ctx, cmd.Action.LongestRun())
	defer cancel()
	for {
		outcome, alive := e.Inquire(ctx, device, cmd.ID, cmd.Deadline)
		if alive && outcome.Status != action.Pending {
			return outcome, true
		}
		if outcome, ok := persist(ctx, repeatEvery, repeatEvery, func() {}, commits); ok || !alive {
			return outcome, ok
		}
	}
}

// Inquire asks what became of a command. A rig that has never seen it writes it off.
func (e *LedgerEnd) Inquire(ctx context.Context, device action.Device, commandID string, deadline action.Clock) (outcome action.Outcome, answered bool) {
	answer, ok := e.ask(ctx, device, query{Kind: kindOutcome, CommandID: commandID, Deadline: deadline}, e.patience)
	if !ok || answer.Outcome == nil || answer.Outcome.CommandID != commandID {
		return action.Outcome{}, false
	}
	return *answer.Outcome, true
}

// Acknowledge tells the rig that the command's outcome is stored. If that is
// lost, the rig sends the outcome again.
func (e *LedgerEnd) Acknowledge(device action.Device, stored action.Outcome) {
	e.send(topics.Of(device, topics.Ack), ack{version, stored.CommandID, stored.Status})
}
