package doctor

import (
	"context"

	"github.com/robothand/robothand/firmware"
)

// contactWatch is a board that tells, of each stroke that it finishes, whether the sensor closed.
type contactWatch struct {
	firmware.Board
	tell func(closed bool)
}

func (w contactWatch) Stroke(ctx context.Context, s firmware.Stroke) (firmware.Report, error) {
	report, err := w.Board.Stroke(ctx, s)
	w.note(report)
	return report, err
}

func (w contactWatch) Strokes(ctx context.Context, strokes []firmware.Stroke) ([]firmware.Report, error) {
	reports, err := w.Board.Strokes(ctx, strokes)
	w.note(reports...)
	return reports, err
}

func (w contactWatch) note(reports ...firmware.Report) {
	for _, report := range reports {
		if report.Finished {
			w.tell(len(report.Contacts) > 0)
		}
	}
}
