package grbl

import (
	"iter"
	"time"
)

// thread is the firmware's main program as a coroutine, so that it can wait on
// the board's clock in the middle of a line, as the real one does.
type thread struct {
	wakeAt time.Duration
	wakeIf func() bool
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	halt   func()
}

// halted unwinds a thread from wherever it waits.
type halted struct{}

func newThread(start time.Duration, program func()) *thread {
	t := &thread{wakeAt: start}
	t.resume, t.halt = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (halted{}) {
				panic(r)
			}
		}()
		t.yield = yield
		program()
	})
	return t
}

// wait is called by the program, and returns at a time or on a condition.
func (t *thread) wait(at time.Duration, condition func() bool) {
	t.wakeAt, t.wakeIf = at, condition
	if !t.yield(struct{}{}) {
		panic(halted{})
	}
}

// run lets the program go on, if its wait is over.
func (t *thread) run(now time.Duration) {
	if now >= t.wakeAt || t.wakeIf != nil && t.wakeIf() {
		t.resume()
	}
}
