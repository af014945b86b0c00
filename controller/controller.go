// Package controller turns one command into a stroke and a true outcome. It
// owns the rig's state and applies the outcome rule. It knows nothing of MQTT,
// and leaves idempotency keys to the ledger.
package controller

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/vision"
)

// Options are a rig's parts. The caller closes them, after the controller.
type Options struct {
	Board   firmware.Board
	Machine kinematics.Machine
	Camera  vision.Shots
	Model   *model.Model
	Journal *journal.Journal
	Log     *slog.Logger

	// Sensor says that the stylus has a contact sensor, and Hold is a tap's time in contact.
	Sensor bool
	Hold   time.Duration
	// Reaction is how long after a lift the screen may take to answer.
	Reaction    time.Duration
	StatusBarMM float64
}

// Controller runs one rig. Its methods are safe for concurrent use.
type Controller struct {
	Options
	stop    context.CancelFunc
	stopped chan struct{}

	// turn holds a token while someone has the arm. The eye goes with it.
	turn chan struct{}
	arm  *arm
	eye  *vision.Eye

	mu      sync.Mutex // guards the journal and what follows
	running string     // the id of the command in hand
	lastSeq uint64
	// journalFault is why no command can be recorded, or nil.
	journalFault error
}

// New readies the board, which may home it, and keeps it ready until Close.
func New(ctx context.Context, o Options) (*Controller, error) {
	if least, most := o.Machine.Bounds(); least != o.Model.Arm.Least || most != o.Model.Arm.Most {
		return nil, errors.New("the machine's travel or margin has changed since it was calibrated; change it back, or run `robothand calibrate`")
	}
	c := &Controller{Options: o, turn: make(chan struct{}, 1), stopped: make(chan struct{})}
	c.eye = vision.NewEye(o.Camera, o.Model, o.StatusBarMM*o.Model.PxPerMM())
	c.arm = newArm(o, c.eye)
	err := c.eye.Check()
	if err == nil {
		err = c.arm.prepare(ctx)
	}
	if err != nil {
		c.eye.Close()
		return nil, err
	}
	running, stop := context.WithCancel(context.Background())
	c.stop = stop
	go c.keepReady(running)
	return c, nil
}

// Close waits for whoever has the arm, and keeps it.
func (c *Controller) Close() {
	c.stop()
	<-c.stopped
	c.turn <- struct{}{}
	c.eye.Close()
}

// takeTurn waits for the arm, and gives the function that hands it back.
func (c *Controller) takeTurn(ctx context.Context) (release func(), err error) {
	select {
	case c.turn <- struct{}{}:
		return func() { <-c.turn }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for the arm: %w", ctx.Err())
	}
}

// Status says whether the rig takes commands, and what it can do.
func (c *Controller) Status() action.RigStatus {
	fault := c.fault()
	c.mu.Lock()
	defer c.mu.Unlock()
	status := action.RigStatus{
		State: action.Ready, Clock: c.Journal.Now(), LastSeq: c.lastSeq,
		Capabilities: action.Capabilities{
			Screen:                 c.Model.Screen,
			Actions:                []action.Type{action.Tap, action.DoubleTap, action.LongPress, action.Swipe},
			ContactSensor:          c.Sensor,
			FramesAreReferenceable: true,
		},
	}
	if fault != nil {
		status.State, status.Reason = action.NotReady, fault.Error()
	}
	return status
}

// Perform runs a command at most once, and gives its outcome.
func (c *Controller) Perform(ctx context.Context, cmd action.Command) action.Outcome {
	if outcome, answered := c.admit(cmd); answered {
		return outcome
	}
	outcome := c.run(ctx, cmd)
	outcome.CommandID = cmd.ID
	c.conclude(cmd, outcome)
	c.Log.Info("command ended", "id", cmd.ID, "status", outcome.Status, "error", outcome.Error)
	return outcome
}

// Observe clears the arm from the picture, and gives the settled screen.
func (c *Controller) Observe(ctx context.Context, request action.ObserveRequest) (action.Observation, *action.Error) {
	seen, err := c.observe(ctx, request)
	if err != nil {
		return action.Observation{}, refusal(err)
	}
	return seen, nil
}

func (c *Controller) observe(ctx context.Context, request action.ObserveRequest) (seen action.Observation, err error) {
	release, err := c.takeTurn(ctx)
	if err != nil {
		return seen, err
	}
	defer release()
	since, err := c.arm.clearView(ctx)
	if err != nil {
		return seen, err
	}
	id, view, err := c.eye.Issue(ctx, since)
	if err != nil {
		return seen, err
	}
	seen = action.Observation{FrameID: id, TakenAt: view.Exposed.UTC().Truncate(time.Millisecond), Screen: c.Model.Screen}
	if request.Screenshot {
		seen.Screenshot, err = c.eye.Screenshot(view, request.Width)
	}
	return seen, err
}
