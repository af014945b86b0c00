package bridge

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

func TestCalibrationRequestIsObeyedOnceAndNeverLate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var memory obeyed
		now, times := action.Clock{BootID: "b"}, map[int]int{}
		for _, n := range rapid.SliceOf(rapid.IntRange(0, 9)).Draw(t, "deliveries") {
			now.Ms += rapid.Int64Range(0, 40).Draw(t, "pause")
			deadline := action.Clock{BootID: []string{"b", "b", "earlier"}[n%3], Ms: int64(50 * n)}
			inTime, before := deadline.BootID == now.BootID && now.Ms < deadline.Ms, times[n]
			_ = memory.once(query{ID: fmt.Sprint(n), Deadline: deadline, Request: &action.CalibrationRequest{}}, now,
				func(action.CalibrationRequest) *action.Error { times[n]++; return nil })
			if obeys := times[n] > before; obeys != (inTime && before == 0) {
				t.Fatalf("request %d, obeyed %d times before, is obeyed at %d ms: %v", n, before, now.Ms, obeys)
			}
		}
	})
}
