package bridge

import (
	"context"
	"slices"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// Broadcaster is a Rig with a live view.
type Broadcaster interface {
	// Live waits for a frame that is newer than the last that it gave of this view.
	Live(context.Context, action.View) (action.LiveFrame, *action.Error)
}

// wants holds a token for each view whose next frame has been asked for.
type wants map[action.View]chan struct{}

func newWants() wants {
	w := wants{}
	for _, view := range action.Views() {
		w[view] = make(chan struct{}, 1)
	}
	return w
}

// broadcast publishes one frame for each that is wanted, so frames never pile up in front of a commit.
func (e *RigEnd) broadcast(view action.View) {
	for {
		select {
		case <-e.wants[view]:
		case <-e.ctx.Done():
			return
		}
		head := liveHeader{V: version, Error: action.Errorf(action.CapabilityUnsupported, "This rig has no live view.")}
		if rig, can := e.rig.(Broadcaster); can {
			head.LiveFrame, head.Error = rig.Live(e.ctx, view)
		}
		head.View = view
		select {
		case <-e.wants[view]: // whoever has asked meanwhile gets this one
		default:
		}
		e.publish(e.topic(topics.Live), 0, false, slices.Concat(e.encode(head), []byte{'\n'}, head.JPEG))
	}
}
