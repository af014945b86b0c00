package torture

import (
	"sync"
	"time"
)

// span is a stretch of the campaign's own monotonic clock.
type span struct{ from, to time.Time }

// overlap is positive when the spans share any time.
func (s span) overlap(other span) time.Duration {
	return max(0, min(s.to.Sub(s.from), s.to.Sub(other.from), other.to.Sub(s.from), other.to.Sub(other.from)))
}

// events is what the probes and the clients have told of one round.
type events struct {
	mu sync.Mutex
	observed
}

type observed struct {
	// step is where a process waits, and clock what one last read on its wall clock.
	step, clock string
	homings     []span
	dispatched  map[string]time.Time
	// commits run from the dispatch of each committed action to its receipt.
	commits []span
}

// with runs use under the lock.
func (e *events) with(use func(*observed)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	use(&e.observed)
}

// now is a copy, whose map is safe to read only while no client runs.
func (e *events) now() (o observed) {
	e.with(func(current *observed) { o = *current })
	return o
}

func (e *events) hear(verb, argument string) {
	e.with(func(o *observed) {
		switch now := time.Now(); verb {
		case "at":
			o.step = argument
		case "clock":
			o.clock = argument
		case "dispatch":
			o.dispatched[argument] = now
		case "homing":
			o.homings = append(o.homings, span{now, now})
		case "homed":
			if n := len(o.homings); n > 0 {
				o.homings[n-1].to = now
			}
		}
	})
}

// recovery runs from a fault's end to the commit of the first action that was dispatched after it.
func (e *events) recovery(ended time.Time) (took span, homing time.Duration, ok bool) {
	e.with(func(o *observed) {
		for _, commit := range o.commits {
			if commit.from.After(ended) && (!ok || commit.to.Before(took.to)) {
				took, ok = span{ended, commit.to}, true
			}
		}
		for _, h := range o.homings {
			homing += h.overlap(took)
		}
	})
	return took, homing, ok
}
