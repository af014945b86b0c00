package vision

import (
	"testing"
	"time"
)

func TestFramesAfterAStallAreNotTakenForNew(t *testing.T) {
	c, start := &Camera{options: Options{FPS: 25}}, time.Now()
	for _, frame := range []struct{ read, want time.Duration }{
		{0, 0}, {40, 40}, {85, 85}, {200, 165}, {201, 201}, {240, 240}, // a short stall
		{900, 320}, {901, 360}, {920, 400}, {921, 440}, // a long one, and a pause within its backlog
		{960, 480}, {1000, 520}, {1040, 1040}, {1080, 1080},
	} {
		due := c.due(start.Add(frame.read * time.Millisecond))
		if c.shots = append(c.shots, Shot{Arrived: due}); due.Sub(start) != frame.want*time.Millisecond {
			t.Errorf("a frame read at %d ms is dated %v, want %d ms", frame.read, due.Sub(start), frame.want)
		}
	}
}
