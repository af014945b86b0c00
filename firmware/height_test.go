package firmware_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
)

func zStyluses() []kind {
	return fitted([]string{configs.Cartesian, configs.Delta}, []string{configs.ZStylus})
}

func TestZStylusFindsTheGlassAsItsPlaneIsLowered(t *testing.T) {
	onEach(t, zStyluses(), func(t *testing.T, k kind) {
		const stepMM = 0.25
		r := ready(t, k)
		plane := r.config.Stylus.Glass(r.config.Machine)
		plane.HeightMM += 2
		tries := 0
		for ; len(r.glass.felt()) == 0 && tries < 12; tries++ {
			plane.HeightMM -= stepMM
			r.Tune(kinematics.Tuning{Glass: new(plane)})
			_, err := r.Stroke(t.Context(), tapAt(r.near(0, 0)))
			r.must(err)
		}
		if deepest := r.robot.Wear().DeepestMM; tries < 3 || len(r.glass.felt()) != 1 || deepest > stepMM+0.03 {
			t.Errorf("after %d tries the glass felt %d touches, %.2f mm deep", tries, len(r.glass.felt()), deepest)
		}

		plane.HeightMM = -100
		r.Tune(kinematics.Tuning{Glass: &plane})
		if report, err := r.Stroke(t.Context(), tapAt(r.near(0, 0))); report.Sent || !errors.Is(err, firmware.ErrUnreachable) {
			t.Errorf("a plane out of reach got %+v, %v", report, err)
		}
	})
}

func TestZStylusIsRaisedWhenAStrokeIsCutShort(t *testing.T) {
	onEach(t, zStyluses(), func(t *testing.T, k kind) {
		r := ready(t, k)
		for _, s := range []firmware.Stroke{{At: r.near(0, 0)}, {At: r.near(0, 0), To: new(r.near(60, 0))}} {
			for _, stops := range []bool{false, true} {
				ctx, cancel := context.WithCancel(t.Context())
				s.Hold, s.Presses = 12*time.Second, 1
				got := r.midStroke(ctx, s, func() {
					time.Sleep(200 * ms) // a swipe is then under way
					if stops {
						r.must(r.robot.Fault("press_stop"))
					} else {
						cancel()
					}
				})
				cancel()
				r.awaitLift()
				felt := r.glass.felt()
				if last := felt[len(felt)-1]; got.Finished || errors.Is(got.err, firmware.ErrStopped) != stops || last.lasted() > 8*time.Second {
					t.Errorf("got %+v after %v", got, last.lasted())
				}
				r.robot.Mend()
				r.must(r.Prepare(t.Context()))
			}
		}
		if wear := r.robot.Wear(); len(r.glass.felt()) != 4 || wear.TooDeep > 0 {
			t.Errorf("the glass felt %d touches; %+v", len(r.glass.felt()), wear)
		}
	})
}
