package grbl

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

const (
	// arriveLine earns its ok when the head stops. G80 also cancels the motion
	// mode, so that a later line damaged into an axis word is rejected, not run.
	arriveLine = "G80G4P0"
	// A cancelled move no longer than this runs out, as a reset would cost a homing.
	briefMove = time.Second
)

// MoveTo travels with the stylus up.
func (b *Board) MoveTo(ctx context.Context, to space.ArmMM) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	return b.travel(ctx, to, nil)
}

// travel returns nil when the board has reported the head at rest on the point
// with the stylus up, and meanwhile, if set, has returned nil.
func (b *Board) travel(ctx context.Context, to space.ArmMM, meanwhile func() error) error {
	if err := b.mayMove(ctx, to); err != nil {
		return err
	}
	takes := b.gantry.MoveTime(b.Position(), to)
	if _, err := b.link.send("G53G0" + b.axisWords(to) + "\n" + arriveLine + "\n"); err != nil {
		return b.drop(err)
	}
	var refusal error
	if meanwhile != nil {
		refusal = meanwhile()
	}
	s, err := b.arrive(unless(ctx, takes <= briefMove), takes)
	if err != nil {
		return b.drop(err)
	}
	if err := b.acceptRest(s, to); err != nil {
		return err
	}
	if refusal != nil {
		return refusal
	}
	return ctx.Err()
}

func (b *Board) mayMove(ctx context.Context, to space.ArmMM) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !b.gantry.Reaches(to):
		return firmware.ErrUnreachable
	case b.link == nil:
		return b.Check()
	case b.Check() != nil:
		return b.inspect()
	default:
		return nil
	}
}

func (b *Board) arrive(ctx context.Context, takes time.Duration) (status, error) {
	until := time.Now().Add(takes + takes/2 + answerTime)
	for range 2 {
		if _, err := b.link.awaitOK(ctx, until); err != nil {
			return status{}, err
		}
	}
	return b.link.query(ctx, answerTime)
}

// unless shields brief work from cancellation.
func unless(ctx context.Context, brief bool) context.Context {
	if brief {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// acceptRest takes a report of a board that should rest at p with the stylus up.
func (b *Board) acceptRest(s status, p space.ArmMM) error {
	if err := b.standsAt(s, p); err != nil {
		return b.drop(err)
	}
	b.setPosition(p)
	var fault error
	if b.touching(s) {
		fault = firmware.ErrSensorBroken
	}
	b.setFault(fault)
	return fault
}

func (b *Board) standsAt(s status, p space.ArmMM) error {
	// The board rounds a target to a step, and its report to a micrometre.
	toleranceMM := 1/b.options.Machine.StepsPerMM + 0.002
	at := b.toArm(s.at)
	switch {
	case s.state == "Alarm":
		return errReset
	case s.state != "Idle":
		return fmt.Errorf("it is in the %s state; release its hold and door inputs, and stop any other sender", s.state)
	case !s.machine || s.overridden || s.powered:
		return errGarbled
	case math.Abs(at.X-p.X) > toleranceMM || math.Abs(at.Y-p.Y) > toleranceMM:
		return errMisplace
	default:
		return nil
	}
}

func (b *Board) touching(s status) bool { return b.options.Stylus.Sensor && s.touching }

func (b *Board) toArm(machine space.XY) space.ArmMM {
	return space.ArmMM{X: machine.X - b.origin.X, Y: machine.Y - b.origin.Y}
}

// axisWords always has three decimals, so a lost decimal point throws the
// target beyond the soft limits.
func (b *Board) axisWords(p space.ArmMM) string {
	return fmt.Sprintf("X%.3fY%.3f", p.X+b.origin.X, p.Y+b.origin.Y)
}
