package gpio

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"
)

// idlePoll bounds how long a missed edge goes unseen, and how long Close waits.
const idlePoll = 20 * time.Millisecond

// stopInput is a normally closed switch to ground, so a cut wire reads as a stop.
type stopInput struct {
	pin gpio.PinIO

	mu       sync.Mutex
	handlers map[*func()]bool
}

// Stopped reports whether the stop switch is open now.
func (p *Pins) Stopped() bool { return p.stop.open() }

// OnStop has a function called each time that the stop switch opens, however
// briefly, and at once if it is open now. The function must not block.
func (p *Pins) OnStop(handler func()) (forget func()) {
	s := &p.stop
	s.mu.Lock()
	if s.handlers == nil {
		s.handlers = map[*func()]bool{}
	}
	s.handlers[&handler] = true
	s.mu.Unlock()
	if s.open() {
		handler()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.handlers, &handler)
	}
}

func (s *stopInput) open() bool { return s.pin != nil && s.pin.Read() == gpio.High }

func (s *stopInput) watch(ctx context.Context) {
	for wasOpen := false; ctx.Err() == nil; {
		// An edge on a switch that was closed is an opening, even one that is over.
		edge := s.pin.WaitForEdge(idlePoll)
		open := s.open()
		if !wasOpen && (open || edge) {
			s.tell()
		}
		wasOpen = open
	}
}

func (s *stopInput) tell() {
	s.mu.Lock()
	handlers := slices.Collect(maps.Keys(s.handlers))
	s.mu.Unlock()
	for _, handler := range handlers {
		(*handler)()
	}
}
