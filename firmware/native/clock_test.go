package native

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestClockBoundsHoldThroughDriftDelayAndWrapping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		epoch, start := time.Unix(1e9, 0), rapid.Uint32().Draw(t, "start")
		tick := time.Duration(rapid.IntRange(995_000, 1_005_000).Draw(t, "tick"))
		truth := func(board uint32) time.Time { return epoch.Add(time.Duration(int32(board-start)) * tick) }
		delay := rapid.Map(rapid.IntRange(0, 300_000), func(us int) time.Duration { return time.Duration(us) * time.Microsecond })
		var c clock
		now := start
		for range rapid.IntRange(1, 20).Draw(t, "exchanges") {
			now += rapid.Uint32Range(0, 2000).Draw(t, "later")
			c.observe(now, truth(now).Add(-delay.Draw(t, "up")), truth(now).Add(delay.Draw(t, "down")))
		}
		at := now + uint32(rapid.Int32Range(-60_000, 3_600_000).Draw(t, "at"))
		if c.earliest(at).After(truth(at)) || c.latest(at).Before(truth(at)) {
			t.Fatalf("%v is not between %v and %v", truth(at), c.earliest(at), c.latest(at))
		}
		if expiry := c.expiry(truth(at)); truth(expiry).After(truth(at)) {
			t.Fatalf("expires %v after its deadline", truth(expiry).Sub(truth(at)))
		}
	})
}
