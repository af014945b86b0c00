package grbl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/kinematics"
)

const unlockLine = "$X"

// atRest is a fault that came while no line that could be damaged was on its way.
type atRest struct{ error }

func (a atRest) Unwrap() error { return a.error }

// drop is the one way out of every fault. It returns the error for the caller.
func (b *Board) drop(cause error) error {
	err := fmt.Errorf("%w: %w", firmware.ErrNotReady, cause)
	b.setFault(err)
	if b.link == nil {
		return err
	}
	last, closing := b.disconnect()
	if last.stop || b.wasStopped(cause, last) {
		err = fmt.Errorf("%w: %w", firmware.ErrNotReady, firmware.ErrStopped)
		b.setFault(err)
	}
	// Logging can block, so it waits until the stylus is safe.
	b.options.Log.Warn("board reset and disconnected", "cause", errors.Join(err, closing))
	return err
}

// wasStopped recognises a stop input that has been released again: nothing else
// restarts a resting board and leaves it its position.
func (b *Board) wasStopped(cause error, last status) bool {
	_, resting := errors.AsType[atRest](cause)
	return resting && errors.Is(cause, serialport.ErrRestarted) && last.at != kinematics.Joints{} && b.standsAt(last, b.pose) == nil
}

// disconnect returns the board's last report, if it gives one. The stylus is
// then clear, in case a caller homes at once.
func (b *Board) disconnect() (last status, err error) {
	if b.link == nil {
		return last, nil
	}
	placed := b.Placed()
	b.setPlaced(false)
	if b.link.halt() {
		last, _ = b.link.query(context.Background(), bannerTime) // the zero status claims nothing
	}
	if b.mechanics.PressesByZ() && placed && last.machine {
		err = b.raise(last)
	}
	time.Sleep(b.mechanics.Lift)
	err = errors.Join(err, b.link.close())
	b.link = nil
	return last, err
}

// raise lifts a Z stylus, which a reset leaves where it is. A reset in motion
// may have cost a few steps, which is no harm to a move straight up. A board
// that has forgotten its position reports the top, and is lifted by homing.
func (b *Board) raise(s status) error {
	m, ctx := b.mechanics, context.Background()
	tip := m.Forward(b.poseAt(s))
	raised, inRange := m.Inverse(m.Hover(tip.At))
	if !inRange || tip.HeightMM > m.Hover(tip.At).HeightMM-strayMM {
		return nil
	}
	lines := stream{steps: []step{{line: unlockLine}, {line: modesLine}, b.planner().rapid(raised), {line: arriveLine}}}
	until := time.Now().Add(answerTime)
	if err := lines.write(ctx, b.link, until); err != nil {
		return err
	}
	return lines.finish(ctx, b.link, until)
}
