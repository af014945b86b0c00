package torture

import (
	"slices"
	"time"
)

// The moments that no patch of the product marks by itself.
const (
	atRandom   = "random"
	stylusDown = "stylus_down"
	midGesture = "mid_gesture"
)

// everyStep follows an action from its request to its acknowledgement.
var everyStep = []string{
	atRandom, "admitted", "receipt_stored", "received", "travelling", "begun", stylusDown, midGesture,
	"lifted", "judged", "outcome_journalled", "answered", "outcome_stored",
}

// seenSteps leave out the inside of a plain tap, whose one frame can't show what happens after it.
var seenSteps = slices.DeleteFunc(slices.Clone(everyStep), func(step string) bool { return step == atRandom || step == stylusDown })

func twice(steps []string) []string { return slices.Concat(steps, steps) }

// reach returns at the step. The action waits there until the next hold, unless the board has it.
func (r *run) reach(step string) {
	switch step {
	case atRandom:
		time.Sleep(time.Duration(r.random.IntN(300_000)) * time.Microsecond)
	case stylusDown:
		r.reachGlass("begun")
	case midGesture:
		r.reachGlass(midGesture)
		time.Sleep(time.Duration(r.random.IntN(350)) * time.Millisecond)
	default:
		r.holdAt(step)
	}
}

// reachGlass lets a stroke go on from a step until its stylus is down. It is not judged before the next hold.
func (r *run) reachGlass(from string) {
	r.holdAt(from)
	r.hold("lifted")
	r.await("the stylus to come down", func() bool {
		state, err := r.Client.State(r.ctx)
		r.must(err)
		// A stroke may also end with its stylus up, and then the next one serves.
		return state.StylusDown || r.events.now().step == "lifted"
	})
}

func (r *run) holdAt(step string) {
	r.hold(step)
	r.await("an action to reach the step "+step, func() bool { return r.events.now().step == step })
}

// hold releases whatever waits, and names the next step to wait at, or none.
func (r *run) hold(step string) {
	r.events.with(func(o *observed) { o.step = "" })
	r.rig.order("hold", step)
	r.ledger.order("hold", step)
}
