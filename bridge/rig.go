package bridge

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// Rig is the robot behind a RigEnd. Its methods are called concurrently.
type Rig interface {
	// Status is cheap, and includes the clock.
	Status() action.RigStatus
	// Perform blocks until the command is done. It answers a repeat from its
	// journal, or with Pending while the first still runs, and durably refuses an
	// action that fails Validate.
	Perform(context.Context, action.Command) action.Outcome
	// Inquire says what became of a command, and writes off one that it has never seen.
	Inquire(commandID string, deadline action.Clock) action.Outcome
	// Acknowledge notes that the command's outcome is stored elsewhere, unless
	// that has since gone on from the status that was stored. An empty status fits any.
	Acknowledge(commandID string, stored action.Status)
	// Unacknowledged lists the outcomes that are still to be delivered.
	Unacknowledged() []action.Outcome
	// Observe returns a settled view of the screen.
	Observe(context.Context, action.ObserveRequest) (action.Observation, *action.Error)
}

// RigEnd serves one rig on a broker.
type RigEnd struct {
	link
	device action.Device
	rig    Rig

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	commands, queries, observations, stops, clears lane
	// observing holds the ids of the observe queries that are queued or running.
	observing  sync.Map
	connection atomic.Uint64
	connected  chan struct{}
	wants      wants
	obeyed     obeyed
	// overdue is how many outcomes were last due to be sent again.
	overdue atomic.Int64
}

// ServeRig connects to the broker and serves rig until Close. It fails if the
// first connection does, and reconnects by itself after that.
func ServeRig(broker Broker, device action.Device, rig Rig, log *slog.Logger) (*RigEnd, error) {
	if err := device.Validate(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	e := &RigEnd{
		device: device, rig: rig, ctx: ctx, stop: stop, connected: make(chan struct{}, 1), wants: newWants(),
		commands: newLane(ctx), queries: newLane(ctx), observations: newLane(ctx), stops: newLane(ctx), clears: newLane(ctx),
	}
	err := e.open(broker, session{
		// A broker drops the older of two clients with one id, so another rig must not be able to guess it.
		clientID:      "robothand:" + device.Org + ":" + device.ID + ":" + digest([]byte(broker.Password))[:16],
		topics:        topics.ToRig(device),
		receive:       e.receive,
		beforeConnect: e.setWill,
		subscribed:    func() { offer(e.connected, struct{}{}) },
	}, log)
	if err != nil {
		e.stop()
		return nil, err
	}
	for view := range e.wants {
		e.workers.Go(func() { e.broadcast(view) })
	}
	e.workers.Go(e.announce)
	return e, nil
}

// Close cancels the context of whatever the rig is doing, waits for it to
// return, says that the rig is offline and disconnects.
func (e *RigEnd) Close() {
	e.stop()
	e.workers.Wait()
	for _, l := range []lane{e.commands, e.queries, e.observations, e.stops, e.clears} {
		l.wait()
	}
	e.sayGoodbye()
	e.close()
}

func (e *RigEnd) topic(leaf string) string { return topics.Of(e.device, leaf) }

func (e *RigEnd) receive(name string, payload []byte, retained bool) {
	if retained {
		return // left over from before this connection: nobody is waiting for it
	}
	switch name {
	case e.topic(topics.Command):
		e.commands.offer(func() { e.perform(payload) })
	case e.topic(topics.Ack):
		e.queries.offer(func() { e.acknowledge(payload) })
	case e.topic(topics.Query):
		e.laneOfQuery(payload).offer(func() { e.answer(payload) })
	}
}

func (e *RigEnd) perform(payload []byte) {
	var cmd command
	head, err := decodeRequest(payload, &cmd)
	if badID := action.CheckID("command id", head.ID); badID != nil {
		if err == nil {
			err = badID
		}
		e.refuse("", err)
		return
	}
	if err != nil {
		cmd.Command = action.Command{ID: head.ID, Deadline: head.Deadline, Action: action.Unreadable(err)}
	}
	if outcome := e.rig.Perform(e.ctx, cmd.Command); outcome.Status != action.Pending {
		e.send(e.topic(topics.Commit), commit{version, outcome})
	}
}

func (e *RigEnd) acknowledge(payload []byte) {
	var a ack
	if _, err := decodeRequest(payload, &a); err != nil {
		e.refuse("", err)
		return
	}
	e.rig.Acknowledge(a.CommandID, a.Status)
}

// refuse answers on the reply topic, where id is empty for a message that had no usable one.
func (e *RigEnd) refuse(id string, err *action.Error) {
	e.send(e.topic(topics.Reply), reply{V: version, ID: id, Error: err})
}
