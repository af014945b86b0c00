// Package controller turns one command into strokes and a true outcome. It
// owns the rig's state, keeps its map true, and applies the outcome rule. It
// knows nothing of MQTT, and leaves idempotency keys to the ledger.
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
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/controller/album"
	"github.com/robothand/robothand/controller/journal"
	"github.com/robothand/robothand/controller/procedure"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/gpio"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
	"github.com/robothand/robothand/vision/read"
)

// Options are a rig's parts. The caller closes them, after the controller.
type Options struct {
	Board   firmware.Board
	Machine kinematics.Machine
	Camera  vision.Shots
	Pins    *gpio.Pins
	Reader  *read.Reader
	Journal *journal.Journal
	Log     *slog.Logger

	Calibration *model.Model
	// Save stores a calibration that the rig has mended.
	Save func(*model.Model) error
	// StopFile exists while an emergency stop is in force, so that a restart does not end it.
	StopFile string
	Profile  configs.PhoneProfile
	// PINFile exists while unlock is refused.
	PINFile  string
	Pictures album.Options

	// Switches says that the machine homes itself, and Sensor that the stylus has a contact sensor.
	Switches, Sensor bool
	// Hold is a tap's time in contact, and Reaction how long after a lift the screen may take to answer.
	Hold, Reaction time.Duration
	StatusBarMM    float64
	// PressAndLift is the time that a tap takes besides its hold.
	PressAndLift time.Duration
}

// Controller runs one rig. Its methods are safe for concurrent use.
type Controller struct {
	Options
	quit         context.CancelFunc
	closed       chan struct{}
	forgetSwitch func()
	phone        *procedure.Phone

	// turn holds a token while someone has the arm, and with it the fields below.
	turn chan struct{}
	sight
	early *earlyStroke

	mu      sync.Mutex // guards the journal and what follows
	screen  action.Screen
	running string // the id of the command in hand
	lastSeq uint64
	photos  photographer
	counted action.Vitals
	// calibrating means that Recalibrate has the arm, or is about to.
	calibrating bool
	// journalFault is why no command can be recorded, or nil.
	journalFault error
	latch
}

// New readies the board, which may home it, and keeps it ready until Close.
func New(ctx context.Context, o Options) (*Controller, error) {
	if !o.Calibration.Arm.Fits(o.Machine) {
		return nil, errors.New("the machine's size has changed since it was calibrated; change it back, or run `robothand calibrate`")
	}
	pinLatch, err := procedure.OpenLatch(o.PINFile)
	if err != nil {
		return nil, err
	}
	c := &Controller{Options: o, phone: newPhone(o, pinLatch), turn: make(chan struct{}, 1), closed: make(chan struct{}), forgetSwitch: func() {}}
	c.arm = &arm{board: o.Board, machine: o.Machine}
	c.adopt(o.Calibration, 0)
	o.Board.Tune(o.Calibration.Stylus.Tuning())
	err = errors.Join(c.eye.Check(), c.loadStop())
	if err == nil {
		err = c.withArm(ctx, c.prepare)
	}
	// A stopped rig still serves, so that it can be cleared.
	if err == nil || c.stopError() != nil || errors.Is(err, firmware.ErrStopped) {
		c.photos.album, err = album.Open(o.Pictures)
	}
	if err != nil {
		c.forgetSwitch()
		c.eye.Close()
		return nil, err
	}
	running, quit := context.WithCancel(context.Background())
	c.quit = quit
	go c.keepReady(running)
	return c, nil
}

// Close waits for whoever has the arm, and keeps it.
func (c *Controller) Close() {
	c.quit()
	<-c.closed
	c.turn <- struct{}{}
	c.photos.close()
	c.abandonEarly()
	c.forgetSwitch()
	c.eye.Close()
}

// withArm waits for the arm, and does the work. An emergency stop cancels the work's context.
func (c *Controller) withArm(ctx context.Context, work func(context.Context) error) error {
	if err := c.calibratingError(); err != nil {
		return err
	}
	return c.takeArm(ctx, work)
}

func (c *Controller) takeArm(ctx context.Context, work func(context.Context) error) error {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return fmt.Errorf("waiting for the arm: %w", ctx.Err())
	}
	c.asked = time.Now()
	ctx, cancel := c.stoppable(ctx)
	defer cancel()
	err := ctx.Err()
	if err == nil {
		err = work(ctx)
	}
	if stop := c.stopError(); stop != nil && err != nil {
		return stop
	}
	return err
}

// Status says whether the rig takes commands, and what it can do.
func (c *Controller) Status() action.RigStatus {
	fault, rejected := c.fault(), c.phone.Latch.ID()
	c.mu.Lock()
	defer c.mu.Unlock()
	status := action.RigStatus{State: action.Ready, Clock: c.Journal.Now(), LastSeq: c.lastSeq, LastFence: c.Journal.Fence(), Capabilities: c.capabilities(), StopID: rejected, Vitals: c.vitals()}
	switch {
	case c.stop.ID != "":
		status.State, status.Reason, status.StopID = action.Stopped, c.stop.Why, c.stop.ID
	case c.calibrating:
		status.State, status.Reason = action.Calibrating, calibratingReason
	case fault != nil:
		status.State, status.Reason = action.NotReady, fault.Error()
	case rejected != "":
		status.Reason = "A PIN has not been seen to work, so unlock is refused until `robothand clear`."
	}
	return status
}

// capabilities needs c.mu.
func (c *Controller) capabilities() action.Capabilities {
	abilities := c.Board.Abilities()
	can := action.Capabilities{
		Screen:                 c.screen,
		Actions:                []action.Type{action.Tap, action.LongPress, action.Swipe},
		Platform:               c.Profile.Platform,
		ContactSensor:          c.Sensor,
		SeesHead:               c.Calibration.Marker != nil,
		FramesAreReferenceable: true,
		Limits: action.Limits{
			Fling: abilities.Fling, LongestHoldMs: int(abilities.LongestHold.Milliseconds()),
			FastestSwipePxS: int(abilities.FastestSwipeMMS * c.Calibration.PxPerMM()),
		},
	}
	if abilities.DoubleTap {
		can.Actions = append(can.Actions, action.DoubleTap)
	}
	c.phone.Describe(&can)
	return can
}

// Perform runs a command at most once, and gives its outcome.
func (c *Controller) Perform(ctx context.Context, cmd action.Command) action.Outcome {
	t := task{Command: cmd, stopwatch: newStopwatch()}
	outcome, answered := c.admit(cmd)
	if answered {
		return outcome
	}
	if cmd.Action.Type == action.WaitFor {
		outcome = c.finish(t, c.waitFor(ctx, cmd.Action), false)
	} else {
		t.startBy = c.deadline(cmd)
		outcome = c.act(ctx, t)
	}
	c.Log.Info("command ended", "id", cmd.ID, "status", outcome.Status, "error", outcome.Error)
	return outcome
}

func (c *Controller) act(ctx context.Context, t task) (outcome action.Outcome) {
	err := c.withArm(ctx, func(ctx context.Context) error {
		t.stopwatch.lap(action.StageQueue)
		if !t.Action.Type.IsOneStroke() {
			outcome = c.finish(t, c.performSteps(ctx, t), false)
			return nil
		}
		aimed, made := c.aim(ctx, t)
		if !made.report.Sent {
			return made.err
		}
		outcome = c.judge(ctx, aimed, made)
		outcome.Resolved = aimed.resolved
		// Concluded with the arm in hand, so that nothing homes it before the board is asked about a lost report.
		outcome = c.finish(t, outcome, !made.report.Finished)
		return nil
	})
	if err != nil {
		outcome = c.finish(t, action.Outcome{Status: action.Failed, Error: refusal(err)}, false)
	}
	return outcome
}

// finish concludes a command, and adds the times of its stages.
func (c *Controller) finish(t task, outcome action.Outcome, cutOff bool) action.Outcome {
	t.stopwatch.finish()
	outcome = c.conclude(t.Command, outcome, cutOff)
	if t.stopwatch.lap(action.StageJournal); !t.Action.Sensitive {
		outcome.StagesMs = t.stopwatch.milliseconds()
	}
	return outcome
}

// newPhone sizes typing by the time from one key to another across a third of a keyboard.
func newPhone(o Options, pinLatch *procedure.Latch) *procedure.Phone {
	const betweenKeysMM = 24
	var buttons []string
	for _, button := range o.Pins.Buttons() {
		buttons = append(buttons, string(button))
	}
	from := o.Calibration.ScreenToArm(o.Calibration.Centre())
	return procedure.New(procedure.Options{
		Profile: o.Profile, Icons: o.Reader.Icons, Buttons: buttons, Latch: pinLatch, PxPerMM: o.Calibration.PxPerMM(),
		KeyTime: o.Machine.MoveTime(from, space.ArmMM{X: from.X + betweenKeysMM, Y: from.Y}) + o.Hold + o.PressAndLift,
	})
}
