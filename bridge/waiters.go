package bridge

import (
	"slices"
	"sync"

	"github.com/robothand/robothand/action"
)

const inboxDepth = 16

// waiters hands messages to the calls that are waiting for them. The device is
// part of the address, so one rig cannot answer for another.
type waiters[T any] struct {
	mu      sync.Mutex
	inboxes map[address][]chan T
}

type address struct {
	device action.Device
	id     string
}

func (w *waiters[T]) expect(device action.Device, id string) (messages <-chan T, done func()) {
	at, inbox := address{device, id}, make(chan T, inboxDepth)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inboxes == nil {
		w.inboxes = map[address][]chan T{}
	}
	w.inboxes[at] = append(w.inboxes[at], inbox)
	return inbox, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.inboxes[at] = slices.DeleteFunc(w.inboxes[at], func(other chan T) bool { return other == inbox })
		if len(w.inboxes[at]) == 0 {
			delete(w.inboxes, at)
		}
	}
}

// deliver reports whether anybody was waiting.
func (w *waiters[T]) deliver(device action.Device, id string, message T) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	inboxes := w.inboxes[address{device, id}]
	for _, inbox := range inboxes {
		offer(inbox, message)
	}
	return len(inboxes) > 0
}
