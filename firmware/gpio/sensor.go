package gpio

import (
	"context"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"
)

const (
	// closedPoll is how often a closed sensor is confirmed, and so about how much of a contact goes unproven.
	closedPoll = 2 * time.Millisecond
	// A closing shorter than bounce is a switch settling.
	bounce = 4 * time.Millisecond
	// mostContacts bounds what a chattering sensor can pile up.
	mostContacts = 16
)

// sensor closes to ground while the tip presses.
type sensor struct {
	pin gpio.PinIO

	mu       sync.Mutex
	contacts []time.Duration
	// since is when the last contact was first read, or zero once it has ended.
	since time.Time
}

func (s *sensor) closed() bool { return s.pin.Read() == gpio.Low }

// watch proves a contact from the reading that finds it to the start of the
// last wait that brought no edge. The kernel queues edges, so a host that
// stalls proves less, never more.
func (s *sensor) watch(ctx context.Context) {
	for wait := idlePoll; ctx.Err() == nil; {
		began := time.Now()
		edge := s.pin.WaitForEdge(wait)
		closed := s.closed()
		s.note(began, edge, closed)
		if wait = idlePoll; closed {
			wait = closedPoll
		}
	}
}

func (s *sensor) note(began time.Time, edge, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if edge || !closed {
		if last := len(s.contacts) - 1; !s.since.IsZero() && s.contacts[last] < bounce {
			s.contacts = s.contacts[:last]
		}
		s.since = time.Time{}
	}
	switch {
	case !closed:
	case !s.since.IsZero():
		s.contacts[len(s.contacts)-1] = max(0, began.Sub(s.since))
	case len(s.contacts) < mostContacts:
		s.since, s.contacts = time.Now(), append(s.contacts, 0)
	}
}

// take returns the contacts since the last call.
func (s *sensor) take() []time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	contacts := s.contacts
	s.contacts, s.since = nil, time.Time{}
	return contacts
}
