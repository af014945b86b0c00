package grbl

import (
	"context"
	"fmt"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// Placed is false from any reset until homing or Declare.
func (b *Board) Placed() bool {
	b.known.Lock()
	defer b.known.Unlock()
	return b.placed
}

func (b *Board) setPlaced(placed bool) {
	b.known.Lock()
	defer b.known.Unlock()
	b.placed = placed
}

// Rehome homes on the open link, with no reset.
func (b *Board) Rehome(ctx context.Context) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	if err := b.ready(); err != nil {
		return err
	}
	b.setPlaced(false)
	if err := b.home(ctx); err != nil {
		return b.drop(err)
	}
	return b.park(ctx)
}

// park takes a machine that has homed to its working height, and out of the camera's way.
func (b *Board) park(ctx context.Context) error {
	if !b.homes() {
		return b.inspect()
	}
	for _, p := range b.mechanics.AfterHoming(b.pose) {
		if _, err := b.move(ctx, p, nil); err != nil {
			if b.link != nil {
				return b.drop(err)
			}
			return err
		}
	}
	return nil
}

// Declare moves nothing.
func (b *Board) Declare(ctx context.Context, at space.ArmMM) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.homes() {
		return fmt.Errorf("%w: a machine with switches finds its own place", firmware.ErrUnsupported)
	}
	pose, err := b.mechanics.Declared(at)
	if err != nil {
		return err
	}
	if err := b.ready(); err != nil {
		return err
	}
	if err := b.adopt(context.WithoutCancel(ctx), pose, true); err != nil {
		return b.drop(err)
	}
	return nil
}
