package native

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/space"
)

const (
	// switchLag runs from a switch's closing to the first step that knows of it.
	switchLag = 5 * time.Millisecond
	// A switch gives way by at least this much, in millimetres or degrees, before anything hits.
	switchGive = 1.0
	// releaseWithin is how far a joint backs off before its switch counts as stuck.
	releaseWithin = 5.0
)

// Rehome finds the switches again. A machine with none becomes unplaced.
func (b *Board) Rehome(ctx context.Context) error {
	if err := b.ready(ctx); err != nil {
		return err
	}
	return b.findHome(ctx)
}

// Declare tells a machine with no switches where its head stands.
func (b *Board) Declare(ctx context.Context, at space.ArmMM) error {
	if b.options.Machine.Homing != configs.NoHoming {
		return fmt.Errorf("%w: a machine with switches finds its own place", firmware.ErrUnsupported)
	}
	pose, err := b.planner.Declared(at)
	if err != nil {
		return err
	}
	if err := b.ready(ctx); err != nil {
		return err
	}
	if err := b.placeAt(ctx, pose); err != nil {
		return err
	}
	b.set(func() { b.position, b.placed = at, true })
	return nil
}

func (b *Board) findHome(ctx context.Context) error {
	b.set(func() { b.unready, b.placed = notReady(errNotHomed), false })
	// A servo starts up only when the board does.
	err := pause(ctx, b.planner.lift)
	switches := b.options.Machine.Homing != configs.NoHoming
	if err == nil && switches {
		err = b.seekSwitches(ctx)
	} else if err == nil {
		err = b.placeAt(ctx, kinematics.Joints{b.position.X, b.position.Y})
	}
	if err != nil {
		return err
	}
	b.set(func() { b.unready, b.placed = nil, switches })
	b.options.Log.Info("board ready", "port", b.options.Board.Port, "homed", switches)
	return b.Check()
}

func (b *Board) seekSwitches(ctx context.Context) error {
	p := b.planner
	for i, group := range homingOrder(b.options.Machine.Kind, len(p.Joints)) {
		if err := b.confirm(ctx); err != nil {
			return err
		}
		// Only joints that lift the tip may move while it seems to be on the glass.
		if lifts := i == 0 && p.PressesByZ(); !lifts && b.link.look().Inputs&inputSensor != 0 {
			return firmware.ErrSensorBroken
		}
		for _, s := range p.seeks(group) {
			if err := b.perform(ctx, command{kindSeek, pack(s)}); err != nil {
				return err
			}
		}
	}
	var onSwitches kinematics.Joints
	for i, j := range p.Joints {
		if onSwitches[i] = j.Most; j.HomesLow {
			onSwitches[i] = j.Least
		}
	}
	if err := b.placeAt(ctx, onSwitches); err != nil {
		return err
	}
	pullOff, err := p.pullOff(onSwitches)
	if err == nil {
		err = b.travel(ctx, pullOff)
	}
	for _, to := range p.AfterHoming(p.Home()) {
		if err == nil {
			err = b.moveTo(ctx, to)
		}
	}
	return err
}

// homingOrder groups the joints that home together. Height comes first.
func homingOrder(machine string, count int) (groups [][]int) {
	if machine == configs.Delta {
		return [][]int{{0, 1, 2}}
	}
	if count == joints {
		groups = append(groups, []int{2})
	}
	if machine == configs.CoreXY { // both motors serve each rail
		return append(groups, []int{0}, []int{1})
	}
	return append(groups, []int{0, 1})
}

// seeks run onto a group's switches, back off them, and creep on again.
func (p planner) seeks(group []int) []seek {
	phases := []seek{{}, {Release: true}, {}}
	for _, i := range group {
		j := p.Joints[i]
		lag := j.Accel * switchLag.Seconds()
		fast := min(j.Speed, math.Sqrt(lag*lag+2*j.Accel*switchGive)-lag)
		for n, way := range []struct{ speed, reach float64 }{
			{fast, 1.2 * (j.Most - j.Least)}, {-fast / 8, releaseWithin}, {fast / 25, releaseWithin},
		} {
			var pose kinematics.Joints
			if pose[i] = way.speed / 1000; j.HomesLow {
				pose[i] = -pose[i]
			}
			s := &phases[n]
			for motor, speed := range p.exactSteps(pose) {
				if speed != 0 {
					s.Speed[motor], s.Switches[motor] = int32(speed*wholeStep), 1<<i
				}
			}
			s.LongestMS = max(s.LongestMS, uint32(1000*(way.reach/math.Abs(way.speed)+fast/j.Accel)))
		}
	}
	return phases
}

// placeAt gives the board its position and its soft limits.
func (b *Board) placeAt(ctx context.Context, pose kinematics.Joints) error {
	place := b.planner.limits(pose)
	b.link.send(command{kindPlace, pack(place)})
	v, err := b.await(context.WithoutCancel(ctx), resting)
	if err != nil {
		return err
	}
	if v.Halt != haltNone {
		return b.carryOn(ctx, v)
	}
	b.at = place.At
	return nil
}
