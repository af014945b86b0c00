package calibration

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// declaredBoard only keeps the place that it is told.
type declaredBoard struct {
	firmware.Board
	at space.ArmMM
}

func (b *declaredBoard) Position() space.ArmMM { return b.at }

func (b *declaredBoard) Declare(_ context.Context, at space.ArmMM) error {
	b.at = at
	return nil
}

func TestANewOriginAddsNoMissToTheReport(t *testing.T) {
	config := configs.Default()
	config.Machine.Homing = configs.NoHoming
	s := newSession(Rig{Config: config, Board: &declaredBoard{}})
	s.model.Screen, s.model.ScreenToIdeal = action.Screen{Width: 700, Height: 1500}, model.Homography{1, 0, 0, 0, 1, 0, 0, 0, 1}
	exact := func(x, y float64) model.Touch {
		return model.Touch{Screen: space.ScreenPx{X: x, Y: y}, Arm: space.ArmMM{X: y / 10, Y: x / 10}}
	}
	s.fitted, s.heldOut = []model.Touch{exact(100, 100), exact(600, 100), exact(600, 1400), exact(100, 1400)}, []model.Touch{exact(350, 750)}
	if err := errors.Join(s.refit(), s.centreOrigin(t.Context())); err != nil {
		t.Fatal(err)
	}
	var run action.CalibrationRun
	if s.Summarise(&run); len(run.Misses) != 5 || slices.ContainsFunc(run.Misses, func(m action.Miss) bool { return m.MM > 0.001 }) {
		t.Errorf("five exact touches gave %+v", run.Misses)
	}
}
