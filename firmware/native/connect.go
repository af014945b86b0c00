package native

import (
	"context"
	"errors"
	"time"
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

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
