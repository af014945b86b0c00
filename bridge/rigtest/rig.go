// Package rigtest is a scripted rig for tests of the bridge and of what stands
// on it. It keeps a rig's rules with a journal in memory, and moves nothing.
package rigtest

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
)

// Screen is the scripted phone's display.
var Screen = action.Screen{Width: 1080, Height: 2400, CornerRadius: 80}

// Stroke stands in for the arm. It runs once for each command that gets as far as moving.
type Stroke func(context.Context, action.Command) action.Outcome

// Commit is the stroke that goes well.
func Commit(context.Context, action.Command) action.Outcome {
	return action.Outcome{Status: action.Committed, Evidence: &action.Evidence{Touch: action.TouchBySensor, Place: action.PlaceByBoard, ContactMs: 40}}
}

// Rig implements bridge.Rig.
type Rig struct {
	mu         sync.Mutex
	status     action.RigStatus
	booted     time.Time
	stroke     Stroke
	frameID    string
	picture    []byte
	snapshotID string
	elements   []action.Element
	busy       bool
	journal    map[string]action.Outcome
	unacked    map[string]bool
	strokes    []action.Command
}

// New is a ready rig whose strokes all commit.
func New() *Rig {
	r := &Rig{stroke: Commit, frameID: "frm_1", picture: []byte("picture"), journal: map[string]action.Outcome{}, unacked: map[string]bool{}}
	r.status = action.RigStatus{State: action.Ready, Capabilities: action.Capabilities{
		Screen: Screen, Actions: action.Types(), Keys: []string{"enter"}, MaxTextLength: 300,
		ContactSensor: true, FramesAreReferenceable: true,
	}}
	r.Reboot()
	return r
}

func (r *Rig) locked(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// Reboot takes a new boot id and clock, and keeps the journal.
func (r *Rig) Reboot() {
	r.locked(func() { r.status.Clock.BootID, r.status.LastSeq, r.booted = rand.Text(), 0, time.Now() })
}

// Script replaces the stroke.
func (r *Rig) Script(stroke Stroke) { r.locked(func() { r.stroke = stroke }) }

// Hold makes each stroke wait, and then commit. begun gets a value as each one
// starts, and release lets them all finish.
func (r *Rig) Hold() (begun <-chan struct{}, release func()) {
	started, released := make(chan struct{}, action.MaxActions), make(chan struct{})
	r.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
		started <- struct{}{}
		select {
		case <-released:
		case <-ctx.Done():
		}
		return Commit(ctx, cmd)
	})
	return started, sync.OnceFunc(func() { close(released) })
}

// SetState changes what the rig says of itself.
func (r *Rig) SetState(state action.RigState, reason string) {
	r.locked(func() { r.status.State, r.status.Reason = state, reason })
}

// Equip changes the rig's capabilities.
func (r *Rig) Equip(change func(*action.Capabilities)) {
	r.locked(func() { change(&r.status.Capabilities) })
}

// Picture implements bridge.Photographer, with the moment's name for a picture.
func (r *Rig) Picture(_ context.Context, commandID string, moment action.Moment) ([]byte, *action.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.journal[commandID].Pictured {
		return nil, action.Errorf(action.NotFound, "There is no such picture.")
	}
	return []byte(moment), nil
}

// Stop implements bridge.Stopper.
func (r *Rig) Stop(why string) {
	r.locked(func() { r.status.State, r.status.Reason, r.status.StopID = action.Stopped, why, "stop_"+rand.Text() })
}

// Clear implements bridge.Stopper.
func (r *Rig) Clear(stopID string) (err *action.Error) {
	r.locked(func() {
		switch r.status.StopID {
		case "":
		case stopID:
			r.status.State, r.status.Reason, r.status.StopID = action.Ready, "", ""
		default:
			err = action.Errorf(action.RigStopped, "A later stop is in force.")
		}
	})
	return err
}

// Show changes the screen.
func (r *Rig) Show(frameID string, picture []byte) {
	r.locked(func() { r.frameID, r.picture = frameID, picture })
}

// ShowElements changes what the screen is read to hold.
func (r *Rig) ShowElements(snapshotID string, elements ...action.Element) {
	r.locked(func() { r.snapshotID, r.elements = snapshotID, elements })
}

// Strokes lists the commands that moved the arm, oldest first.
func (r *Rig) Strokes() (strokes []action.Command) {
	r.locked(func() { strokes = slices.Clone(r.strokes) })
	return strokes
}

// Status implements bridge.Rig.
func (r *Rig) Status() (status action.RigStatus) {
	r.locked(func() { status = r.status; status.Clock.Ms = time.Since(r.booted).Milliseconds() })
	return status
}

// Perform implements bridge.Rig.
func (r *Rig) Perform(ctx context.Context, cmd action.Command) action.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.journal[cmd.ID]; ok {
		return known
	}
	if err := r.check(cmd); err != nil {
		return r.record(cmd.ID, action.Outcome{Status: action.Failed, Error: err})
	}
	r.busy, r.status.LastSeq, r.strokes = true, cmd.Seq, append(r.strokes, cmd)
	r.status.LastFence = max(r.status.LastFence, cmd.Fence)
	r.journal[cmd.ID] = action.Outcome{CommandID: cmd.ID, Status: action.Pending}
	stroke := r.stroke
	r.mu.Unlock()
	outcome := stroke(ctx, cmd)
	r.mu.Lock()
	r.busy = false
	return r.record(cmd.ID, outcome)
}

func (r *Rig) check(cmd action.Command) *action.Error {
	switch err := r.status.Capabilities.Screen.Check(cmd.Action); {
	case err != nil:
		return err
	case cmd.Deadline.BootID != r.status.Clock.BootID || cmd.Deadline.Ms < time.Since(r.booted).Milliseconds() || cmd.Seq <= r.status.LastSeq:
		return action.Errorf(action.CommandExpired, "The command is late or superseded.")
	case cmd.Fence != 0 && cmd.Fence < r.status.LastFence:
		return action.Errorf(action.LeaseExpired, "A later lease has used the rig.")
	case r.status.State == action.Stopped:
		return action.Errorf(action.RigStopped, "The rig is stopped.")
	case r.busy:
		return action.Errorf(action.DeviceBusy, "Another command is running.")
	case cmd.ObservedFrame != "" && cmd.ObservedFrame != r.frameID:
		return action.Errorf(action.StaleFrame, "The screen has changed.")
	}
	return nil
}

func (r *Rig) record(id string, outcome action.Outcome) action.Outcome {
	outcome.CommandID = id
	r.journal[id], r.unacked[id] = outcome, true
	return outcome
}

// Inquire implements bridge.Rig.
func (r *Rig) Inquire(commandID string, _ action.Clock) action.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.journal[commandID]; ok {
		return known
	}
	return r.record(commandID, action.Outcome{Status: action.Failed, Error: action.Errorf(action.CommandExpired, "The command is written off.")})
}

// Acknowledge implements bridge.Rig.
func (r *Rig) Acknowledge(commandID string, stored action.Status) {
	r.locked(func() {
		if r.journal[commandID].AcknowledgedBy(stored) {
			delete(r.unacked, commandID)
		}
	})
}

// Unacknowledged implements bridge.Rig.
func (r *Rig) Unacknowledged() (outcomes []action.Outcome) {
	r.locked(func() {
		for id := range r.unacked {
			outcomes = append(outcomes, r.journal[id])
		}
	})
	return outcomes
}

// Observe implements bridge.Rig. The picture's stated size follows the request; its bytes do not.
func (r *Rig) Observe(_ context.Context, request action.ObserveRequest) (action.Observation, *action.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := action.Observation{FrameID: r.frameID, TakenAt: time.Now(), Screen: r.status.Capabilities.Screen}
	if !request.SkipElements {
		seen.SnapshotID, seen.Elements = r.snapshotID, r.elements
	}
	if request.Screenshot {
		width := Screen.Width
		if request.Width > 0 {
			width = request.Width
		}
		seen.Screenshot = &action.Screenshot{Format: "jpeg", Width: width, Height: width * Screen.Height / Screen.Width, Data: r.picture}
	}
	return seen, nil
}
