package native

import (
	"context"
	"errors"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// ready is the gate of every move.
func (b *Board) ready(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.link != nil && b.Check() != nil {
		if err := b.confirm(ctx); err != nil {
			return err
		}
	}
	if err := b.Check(); err != nil {
		return err
	}
	b.configure()
	return nil
}

func (b *Board) configure() {
	if s := b.planner.settings(); s != b.configured {
		b.link.send(command{kindConfigure, pack(s)})
		b.configured = s
	}
}

func (b *Board) moveTo(ctx context.Context, to space.ArmMM) error {
	move, _, err := b.planner.approach(b.at, to)
	if err == nil {
		err = b.travel(ctx, move)
	}
	if err == nil {
		b.set(func() { b.position = to })
	}
	return err
}

func (b *Board) travel(ctx context.Context, move motion) error {
	b.at = move.end
	return b.perform(ctx, move.commands(kindMove, 0)...)
}

// perform sends one job, and waits for its end.
func (b *Board) perform(ctx context.Context, commands ...command) error {
	b.jobs++
	b.link.send(commands...)
	v, err := b.await(ctx, func(v view) bool { return v.Halt != haltNone || v.JobsDone == b.jobs })
	if v.err != nil || err == nil && v.Halt == haltNone {
		return err
	}
	if v, err = b.halted(ctx); err != nil {
		return err
	}
	return b.carryOn(ctx, v)
}

// halted waits until a board that has halted, or that ctx now halts, is at
// rest. No context cuts that short: it takes a moment, or the link dies.
func (b *Board) halted(ctx context.Context) (view, error) {
	b.link.refresh(true)
	return b.await(context.WithoutCancel(ctx), resting)
}

// carryOn takes the place at which a halt left the head, and has the board take
// jobs again if it can. It returns the halt's cause.
func (b *Board) carryOn(ctx context.Context, v view) error {
	cause := v.Halt.fault()
	if v.Halt == haltAsked && ctx.Err() != nil {
		cause = ctx.Err()
	}
	switch {
	case errors.Is(cause, firmware.ErrNotReady):
		b.set(func() { b.unready, b.placed = cause, false })
	case v.Flags&flagPlaced == 0:
		b.set(func() { b.unready, b.placed = notReady(errNotHomed), false })
	default:
		b.set(func() { b.position = b.planner.place(v.At) })
	}
	if err := b.resume(ctx, false); errors.Is(err, firmware.ErrNotReady) {
		return errors.Join(cause, err)
	}
	return cause
}

func (b *Board) resume(ctx context.Context, clearsStop bool) error {
	b.link.send(command{kindResume, pack(clearsStop)})
	v, err := b.await(context.WithoutCancel(ctx), resting)
	if err != nil {
		return err
	}
	b.at, b.jobs, b.touches = v.At, v.JobsDone, v.TouchesBegun
	if v.Halt != haltNone {
		return v.Halt.fault()
	}
	return nil
}
