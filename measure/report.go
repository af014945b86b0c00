package measure

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

// Report is what a run found.
type Report struct {
	Seed    uint64        `json:"seed"`
	Screen  action.Screen `json:"screen"`
	PxPerMM float64       `json:"pxPerMm"`
	// TapErrorMM is of the plain taps, and TapBiasMM is the part of it that they share, to the right and down.
	TapErrorMM Spread   `json:"tapErrorMm"`
	TapBiasMM  space.XY `json:"tapBiasMm"`
	Times      []Timing `json:"times"`
	Samples    []Sample `json:"samples"`
}

// Spread sums up some values.
type Spread struct {
	Mean  float64 `json:"mean"`
	P95   float64 `json:"p95"`
	Worst float64 `json:"worst"`
}

// Timing is one action's times, beside its mean floor.
type Timing struct {
	Action  action.Type `json:"action"`
	Count   int         `json:"count"`
	Ms      Spread      `json:"ms"`
	FloorMs float64     `json:"floorMs"`
}

func spread(samples []Sample, of func(Sample) float64) Spread {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	return Spread{Mean: stat.Mean(values, nil), P95: stat.Quantile(0.95, stat.Empirical, values, nil), Worst: values[len(values)-1]}
}

func summarise(seed uint64, fitted *model.Model, samples []Sample) Report {
	r, taps := Report{Seed: seed, Screen: fitted.Screen, PxPerMM: fitted.PxPerMM(), Samples: samples}, only(samples, action.Tap)
	r.TapErrorMM = spread(taps, func(s Sample) float64 { return s.ErrorMM })
	r.TapBiasMM.X = spread(taps, func(s Sample) float64 { return r.miss(s).X }).Mean
	r.TapBiasMM.Y = spread(taps, func(s Sample) float64 { return r.miss(s).Y }).Mean
	for _, kind := range gestureTypes {
		if some := only(samples, kind); len(some) > 0 {
			r.Times = append(r.Times, Timing{
				Action: kind, Count: len(some), Ms: spread(some, func(s Sample) float64 { return s.Ms }),
				FloorMs: spread(some, func(s Sample) float64 { return s.FloorMs }).Mean,
			})
		}
	}
	return r
}

// miss is in millimetres along the screen's axes.
func (r Report) miss(s Sample) space.XY {
	return space.XY{X: (s.Felt.X - s.Aimed.X) / r.PxPerMM, Y: (s.Felt.Y - s.Aimed.Y) / r.PxPerMM}
}

// String is the report for a terminal.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Over %d taps the error was %.2f mm on average, %.2f mm at the 95th percentile and %.2f mm at worst.\n",
		r.Times[0].Count, r.TapErrorMM.Mean, r.TapErrorMM.P95, r.TapErrorMM.Worst)
	fmt.Fprintf(&text, "They share a bias of %+.2f mm to the right and %+.2f mm down. The seed was %d.\n\n", r.TapBiasMM.X, r.TapBiasMM.Y, r.Seed)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ACTION\tCOUNT\tMEAN\tWORST\tFLOOR\tMEAN/FLOOR")
	for _, t := range r.Times {
		fmt.Fprintf(table, "%s\t%d\t%.0f ms\t%.0f ms\t%.0f ms\t%.2f\n", t.Action, t.Count, t.Ms.Mean, t.Ms.Worst, t.FloorMs, t.Ms.Mean/t.FloorMs)
	}
	_ = table.Flush() // a Builder takes every write
	return text.String()
}
