package robot

import (
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sys/unix"
)

const (
	busyTick = time.Millisecond
	// A byte or an opening of the port ends an idle tick at once.
	idleTick = 10 * time.Millisecond
	// After a stall the board catches up in slices, between which the port is served.
	longestSlice = 20 * time.Millisecond
)

// keepPace runs the board's clock along with real time, until Close.
func (r *Robot) keepPace() {
	defer close(r.stopped)
	for {
		r.mu.Lock()
		if r.err == nil && !r.closed {
			r.err = r.tick()
		}
		if r.err != nil || r.closed {
			r.shutDown()
			r.mu.Unlock()
			return
		}
		wake, timeout := r.nextTick()
		r.mu.Unlock()
		// Whatever ends the wait, a signal or an unplugged port included, the next tick finds out.
		_, _ = unix.Ppoll(wake, &timeout, nil)
	}
}

func (r *Robot) shutDown() {
	if r.err != nil {
		slog.Error("the virtual robot stopped", "error", r.err)
	}
	r.closed = true
	r.unplug()
	r.err = errors.Join(r.err, r.board.Close())
}

func (r *Robot) tick() error {
	now := time.Since(r.epoch).Truncate(busyTick)
	if err := r.runTo(max(r.clock, min(now, r.clock+longestSlice))); err != nil {
		return err
	}
	replies := r.garble(r.cable.ToHost.Take(r.clock))
	if r.port == nil {
		return nil
	}
	// Read before looking for an opening, which comes before any byte sent after it.
	sent := r.port.read()
	if r.port.newlyOpened() && r.resetsOnOpen {
		if err := r.resetBoard(); err != nil {
			return err
		}
		replies = nil
	}
	r.port.write(replies)
	r.cable.ToBoard.Send(time.Since(r.epoch), r.garble(sent)...)
	return nil
}

func (r *Robot) runTo(until time.Duration) error {
	r.clock = until
	defer r.publishPose()
	return r.board.Run(until)
}

// catchUp brings the board to the present, so that what follows does not happen in its past.
func (r *Robot) catchUp() error { return r.runTo(time.Since(r.epoch)) }

func (r *Robot) resetBoard() error {
	err := r.catchUp()
	r.board.Reset(bootloader)
	r.cable.ToHost.Take(r.clock)
	return err
}

func (r *Robot) nextTick() ([]unix.PollFd, unix.Timespec) {
	tick := busyTick
	if r.board.Idle() && r.gantry.Still() && r.cable.Idle() {
		tick = idleTick
	}
	timeout := unix.NsecToTimespec(int64(max(0, r.clock.Truncate(busyTick)+tick-time.Since(r.epoch))))
	if r.port == nil {
		return nil, timeout
	}
	return r.port.wakers(), timeout
}
