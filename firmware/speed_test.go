package firmware_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/robothand/robothand/space"
)

// BenchmarkTap taps random points of the reference phone's screen. Run it with
// -benchtime 200x or more, since the floor varies from tap to tap.
func BenchmarkTap(b *testing.B) {
	for _, k := range everyKind {
		b.Run(k.name, func(b *testing.B) {
			r := ready(b, k)
			random := rand.New(rand.NewPCG(3, 4))
			onScreen := func() space.ArmMM {
				return space.ArmMM{X: 110 + 151*(random.Float64()-0.5), Y: 70 + 68*(random.Float64()-0.5)}
			}
			r.must(r.MoveTo(b.Context(), onScreen()))
			var floor time.Duration
			unproven := 0
			for b.Loop() {
				at := onScreen()
				floor += r.config.Arm().MoveTime(r.Position(), at) + 70*ms
				report, err := r.Stroke(b.Context(), tapAt(at))
				r.must(err)
				if !proves(report, 1) {
					unproven++
				}
			}
			b.ReportMetric(float64(floor/ms)/float64(b.N), "floor-ms/op")
			b.ReportMetric(b.Elapsed().Seconds()/floor.Seconds(), "x-floor")
			b.ReportMetric(float64(unproven), "unproven")
		})
	}
}
