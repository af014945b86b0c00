package gpio

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// stuckTime is how long after a stroke the sensor may stay closed.
const stuckTime = 200 * time.Millisecond

// Sensing gives a board the host's contact sensor, or returns it as it is when
// none is fitted. The board's own driver must be told that it has no sensor.
func (p *Pins) Sensing(board firmware.Board) firmware.Board {
	if p.sensor == nil {
		return board
	}
	return &sensed{Board: board, sensor: p.sensor}
}

type sensed struct {
	firmware.Board
	sensor   *sensor
	stroking atomic.Bool
}

func (b *sensed) stuck() error {
	if b.sensor.closed() {
		return firmware.ErrSensorBroken
	}
	return nil
}

func (b *sensed) Prepare(ctx context.Context) error {
	// It goes first, as its reset lifts a stylus that a killed rig left down.
	if err := b.Board.Prepare(ctx); err != nil {
		return err
	}
	return b.stuck()
}

func (b *sensed) Check() error {
	if err := b.Board.Check(); err != nil || b.stroking.Load() {
		return err
	}
	// A stroke may have begun since the first look.
	if err := b.stuck(); !b.stroking.Load() {
		return err
	}
	return nil
}

func (b *sensed) MoveTo(ctx context.Context, to space.ArmMM) error {
	if err := b.stuck(); err != nil {
		return err
	}
	return b.Board.MoveTo(ctx, to)
}

func (b *sensed) Rehome(ctx context.Context) error {
	if err := b.stuck(); err != nil {
		return err
	}
	return b.Board.Rehome(ctx)
}

func (b *sensed) Stroke(ctx context.Context, s firmware.Stroke) (firmware.Report, error) {
	if err := b.stuck(); err != nil {
		return firmware.Report{}, err
	}
	b.stroking.Store(true)
	defer b.stroking.Store(false)
	permit := s.Permit
	s.Permit = func() (err error) {
		if permit != nil {
			err = permit()
		}
		b.sensor.take() // what came before the press is not its proof
		return cmp.Or(err, b.stuck())
	}
	report, err := b.Board.Stroke(ctx, s)
	if !report.Sent {
		return report, err
	}
	for until := time.Now().Add(stuckTime); b.sensor.closed() && time.Now().Before(until); report.Up = time.Now() {
		time.Sleep(closedPoll)
	}
	if report.Contacts = b.sensor.take(); b.stuck() != nil {
		report.Finished, report.Contacts, err = false, nil, cmp.Or(err, firmware.ErrSensorBroken)
	}
	return report, err
}

// Strokes queues nothing, so that each contact belongs to one stroke.
func (b *sensed) Strokes(ctx context.Context, strokes []firmware.Stroke) ([]firmware.Report, error) {
	return firmware.OneByOne(ctx, b, strokes)
}
