package e2e

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/measure"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

func TestMeasureReportsWhatThePhoneFelt(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.calibrate()
	args := []string{"measure", "--json", "--config", l.config(), "--sim", l.bench.URL}
	for _, bad := range [][]string{{"--taps", "0"}, {"--plot", l.rigFile("absent/plot.svg")}} {
		if _, said, err := run(t, append(args, bad...)...); err == nil || !strings.Contains(said, bad[0]) {
			t.Errorf("%v gave %v: %s", bad, err, said)
		}
	}
	var report struct {
		measure.Report
		Plot string
	}
	must(t, json.Unmarshal([]byte(succeed(t, append(args, "--taps", "4", "--seed", "3")...)), &report))

	// A double tap is felt as a tap, and then as the second of a pair.
	touches := l.felt().Touches
	if len(report.Samples) != 7 || len(report.Times) != 4 || len(touches) != 8 || touches[5].Gesture != "double_tap" {
		t.Fatalf("the report has %+v, and the phone felt %+v", report.Samples, touches)
	}
	worst := 0.0
	for i, touch := range append(touches[:5], touches[6:]...) {
		s := report.Samples[i]
		miss := phone.DistanceMM(touch.Start(), s.Aimed)
		if space.Distance(touch.Start(), s.Felt) > 2 || math.Abs(s.ErrorMM-miss) > 0.13 || miss > toleranceMM || s.FloorMs < 70 || s.Ms < touch.DurationMs {
			t.Errorf("the report has %+v, and the phone felt %+v", s, touch)
		}
		if s.Action == action.Tap {
			worst = max(worst, s.ErrorMM)
		}
	}
	plot, err := os.ReadFile(report.Plot)
	must(t, err)
	if report.TapErrorMM.Worst != worst || !strings.Contains(string(plot), "long_press") {
		t.Errorf("the worst error is %v, not %v, or the plot lacks a gesture", report.TapErrorMM.Worst, worst)
	}
}
