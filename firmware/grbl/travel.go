package grbl

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// arriveLine earns its ok when the head stops. G80 also cancels the motion
	// mode, so that a later line damaged into an axis word is rejected, not run.
	arriveLine = "G80G4P0"
	// A cancelled move no longer than this runs out, as a reset would cost a homing.
	briefMove = time.Second
	// sagShare is how much of its hover height a delta may sag by between two lines.
	sagShare = 0.2
)

// MoveTo travels with the stylus up.
func (b *Board) MoveTo(ctx context.Context, to space.ArmMM) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	_, err := b.travel(ctx, to, nil)
	return err
}

// travel returns nil when the board has reported the head at rest on the point
// with the stylus up, and meanwhile, if set, has returned nil.
func (b *Board) travel(ctx context.Context, to space.ArmMM, meanwhile func() error) (arrived time.Time, err error) {
	if err := b.mayMove(ctx, to); err != nil {
		return arrived, err
	}
	return b.move(ctx, to, meanwhile)
}

func (b *Board) mayMove(ctx context.Context, to space.ArmMM) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !b.mechanics.Reaches(to):
		return firmware.ErrUnreachable
	default:
		return b.ready()
	}
}

// ready looks at the board again if there is a doubt, or it has spoken unasked.
func (b *Board) ready() error {
	switch {
	case b.link == nil:
		return b.Check()
	case b.Check() != nil || len(b.link.replies) > 0:
		return b.inspect()
	default:
		return nil
	}
}

func (b *Board) move(ctx context.Context, to space.ArmMM, meanwhile func() error) (arrived time.Time, err error) {
	way, err := b.mechanics.Approach(b.pose, to)
	if err != nil {
		return arrived, err
	}
	var lines stream
	for _, share := range way.Chords(0, 1, b.options.Stylus.HoverMM*sagShare) {
		lines.steps = append(lines.steps, b.planner().rapid(way.Along(share)))
	}
	lines.steps = append(lines.steps, step{line: arriveLine})
	takes := way.Duration()
	moving, until := unless(ctx, takes <= briefMove), time.Now().Add(2*takes+answerTime)
	if err := lines.write(moving, b.link, until); err != nil {
		return arrived, b.drop(err)
	}
	var refusal error
	if meanwhile != nil {
		refusal = meanwhile()
	}
	if err := lines.finish(moving, b.link, time.Now().Add(2*takes+answerTime)); err != nil {
		return arrived, b.drop(err)
	}
	arrived = time.Now()
	s, err := b.link.query(moving, answerTime)
	if err != nil {
		return arrived, b.drop(err)
	}
	return arrived, cmp.Or(b.acceptRest(s, way.End(), to), refusal, ctx.Err())
}

// unless shields brief work from cancellation.
func unless(ctx context.Context, brief bool) context.Context {
	if brief {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// acceptRest takes a report of a board that should rest at a pose, over p, with the stylus up.
func (b *Board) acceptRest(s status, pose kinematics.Joints, p space.ArmMM) error {
	if err := b.standsAt(s, pose); err != nil {
		return b.drop(err)
	}
	b.rest(pose, p)
	var fault error
	if b.touching(s) {
		fault = firmware.ErrSensorBroken
	}
	b.setFault(fault)
	return fault
}

func (b *Board) standsAt(s status, pose kinematics.Joints) error {
	switch {
	case s.stop:
		return firmware.ErrStopped
	case s.state == "Alarm":
		return serialport.ErrRestarted
	case s.state != "Idle":
		return fmt.Errorf("it is in the %s state; release its hold and door inputs, and stop any other sender", s.state)
	case !s.machine || s.overridden || s.powered:
		return serialport.ErrDamaged
	}
	at := b.poseAt(s)
	for axis, j := range b.mechanics.Joints {
		// The board rounds a target to a step, and its report to a thousandth.
		if math.Abs(at[axis]-pose[axis]) > 1/j.StepsPerUnit+0.002 {
			return errMisplace
		}
	}
	return nil
}

func (b *Board) touching(s status) bool { return b.options.Stylus.Sensor && s.touching }

func (b *Board) poseAt(s status) (pose kinematics.Joints) {
	for axis := range b.mechanics.Joints {
		pose[axis] = s.at[axis] - b.origin[axis]
	}
	return pose
}
