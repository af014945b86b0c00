package native

import (
	"context"
	"errors"
	"time"

	"github.com/robothand/robothand/firmware"
)

// Prepare confirms that a ready board still answers, and clears a released
// stop. Any other board it connects, sets up and homes.
func (b *Board) Prepare(ctx context.Context) error {
	if err := b.reach(ctx); err != nil {
		return err
	}
	if b.unready == nil && b.link.look().Halt == haltNone {
		return b.Check()
	}
	b.configure()
	if err := b.resume(ctx, true); err != nil {
		return err
	}
	if b.unready != nil {
		return b.findHome(ctx)
	}
	return b.Check()
}

// reach leaves a link to a board that has just answered, and is at rest.
func (b *Board) reach(ctx context.Context) error {
	if errors.Is(b.unready, errClosed) {
		return b.unready
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.link != nil {
		if err := b.confirm(ctx); b.link != nil {
			return err
		}
	}
	return b.connect(ctx)
}

func (b *Board) confirm(ctx context.Context) error {
	b.link.refresh(false)
	_, err := b.await(ctx, resting)
	return err
}

func resting(v view) bool { return v.greeted && v.fresh && v.settled && !v.busy() }

func (b *Board) connect(ctx context.Context) error {
	err := checkConfig(b.options)
	if err != nil {
		return b.disconnect(err)
	}
	// Opening the port resets an Uno. Left alone, it finishes its tap or lifts, and records which.
	if err := pause(ctx, time.Until(b.cutOff.Add(doubtAfter))); err != nil {
		return err
	}
	port, err := b.open()
	if err != nil {
		return b.disconnect(err)
	}
	b.set(func() { b.link, b.unready = newLink(port), notReady(errNotHomed) })
	b.configured = settings{}
	v, err := b.await(ctx, resting)
	if err == nil {
		b.options.Log.Info("board connected", "port", b.options.Board.Port, "recordKept", v.Flags&flagRecordLost == 0)
	}
	return err
}

// disconnect is the one way out of a dead link. It returns the error for the caller.
func (b *Board) disconnect(cause error) error {
	link, err := b.link, notReady(cause)
	b.set(func() { b.link, b.unready, b.placed = nil, err, false })
	if link != nil {
		link.close(cause)
		b.cutOff = time.Now()
		if !errors.Is(cause, errClosed) {
			b.options.Log.Warn("board disconnected", "cause", cause)
		}
	}
	return err
}

func (b *Board) await(ctx context.Context, holds func(view) bool) (view, error) {
	v, err := b.link.await(ctx, holds)
	if v.err != nil {
		return v, b.disconnect(v.err)
	}
	return v, err
}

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

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
