package grbl

import (
	"context"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// Strokes makes one after the other.
func (b *Board) Strokes(ctx context.Context, strokes []firmware.Stroke) (reports []firmware.Report, err error) {
	for _, s := range strokes {
		report, err := b.Stroke(ctx, s)
		if reports = append(reports, report); err != nil {
			return reports, err
		}
	}
	return reports, nil
}

// Recall proves nothing, as GRBL keeps no record.
func (b *Board) Recall(context.Context, uint64) (firmware.Report, bool, error) {
	return firmware.Report{}, false, nil
}

// Abilities are those of a solenoid.
func (b *Board) Abilities() firmware.Abilities {
	return firmware.NewMechanics(b.options.Machine, b.options.Stylus, firmware.Tuning{}).Abilities(true, false)
}

// Tune is ignored.
func (b *Board) Tune(firmware.Tuning) {}

// Rehome is refused.
func (b *Board) Rehome(context.Context) error { return firmware.ErrUnsupported }

// Declare is refused, as the machine has switches.
func (b *Board) Declare(context.Context, space.ArmMM) error { return firmware.ErrUnsupported }

// Placed is true of a homed machine.
func (b *Board) Placed() bool { return b.Check() == nil }
