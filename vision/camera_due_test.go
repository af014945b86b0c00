package vision

import (
	"testing"
	"time"
)

func TestFramesAfterAStallAreNotTakenForNew(t *testing.T) {
	c, start := &Camera{options: Options{FPS: 25}}, time.Now()
	for _, frame := range []struct{ read, want time.Duration }{{0, 0}, {40, 40}, {85, 85}, {400, 165}, {401, 205}, {402, 245}, {440, 440}} {
		due := c.due(start.Add(frame.read * time.Millisecond))
		if c.shots = append(c.shots, Shot{Arrived: due}); due.Sub(start) != frame.want*time.Millisecond {
			t.Errorf("a frame read at %d ms is dated %v, want %d ms", frame.read, due.Sub(start), frame.want)
		}
	}
}
