package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// Stopper is a Rig with an emergency stop.
type Stopper interface {
	// Stop lifts the stylus, halts, and takes no command until Clear. It waits for
	// nothing. Each call gives the rig's status a new StopID, even while it is stopped.
	Stop(why string)
	// Clear ends the stop that has this id. With another stop in force it answers
	// RigStopped, and with none it does nothing.
	Clear(stopID string) *action.Error
}

// laneOfQuery keeps a stop, and a clear, from waiting behind anything else.
func (e *RigEnd) laneOfQuery(payload []byte) lane {
	var q struct {
		Kind string `json:"kind"`
	}
	if len(payload) <= maxMessageBytes {
		_ = json.Unmarshal(payload, &q) // the strict pass reports what is malformed
	}
	switch q.Kind {
	case kindStop:
		return e.stops
	case kindClear:
		return e.clears
	default:
		return e.queries
	}
}

func (e *RigEnd) stopOrClear(q query) {
	var err *action.Error
	switch rig, can := e.rig.(Stopper); {
	case !can:
		err = action.Errorf(action.CapabilityUnsupported, "This rig has no emergency stop.")
	case q.Kind == kindStop:
		rig.Stop(shortReason(cmp.Or(q.Reason, "A stop was requested.")))
	default:
		err = rig.Clear(q.StopID)
	}
	if err != nil {
		e.refuse(q.ID, err)
		return
	}
	now := e.presence()
	e.send(e.topic(topics.Reply), reply{V: version, ID: q.ID, Presence: &now})
}

// shortReason cuts a stop's reason, for no stop may be refused as too long.
func shortReason(why string) string { return fmt.Sprintf("%.200s", why) }
