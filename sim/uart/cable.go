// Package uart is the serial cable of the virtual bench: it gives each byte
// the moment, on the board's clock, at which it arrives. Buffers, and what
// overflows them, are left to the boards.
package uart

import "time"

// ByteTime is ten bits at 115200 baud.
const ByteTime = 10 * time.Second / 115200

// Cable joins a host and a board. It is not safe for concurrent use.
type Cable struct{ ToBoard, ToHost Wire }

// Wire carries bytes one way, one after another.
type Wire struct {
	bytes    []byte
	arrivals []time.Duration
	free     time.Duration
}

// Send starts data on its way at now, or when the wire is next free.
func (w *Wire) Send(now time.Duration, data ...byte) {
	for _, b := range data {
		w.free = max(w.free, now) + ByteTime
		w.bytes = append(w.bytes, b)
		w.arrivals = append(w.arrivals, w.free)
	}
}

// Next is when the first byte under way arrives.
func (w *Wire) Next() (at time.Duration, ok bool) {
	if len(w.arrivals) == 0 {
		return 0, false
	}
	return w.arrivals[0], true
}

// Free is when the last byte sent arrives.
func (w *Wire) Free() time.Duration { return w.free }

// Take removes the bytes that have arrived by now.
func (w *Wire) Take(now time.Duration) []byte {
	n := 0
	for n < len(w.arrivals) && w.arrivals[n] <= now {
		n++
	}
	taken := w.bytes[:n:n]
	w.bytes, w.arrivals = w.bytes[n:], w.arrivals[n:]
	return taken
}

// Cut drops the bytes that have not arrived by now, as when their sender resets.
func (w *Wire) Cut(now time.Duration) {
	n := len(w.arrivals)
	for n > 0 && w.arrivals[n-1] > now {
		n--
	}
	w.bytes, w.arrivals, w.free = w.bytes[:n], w.arrivals[:n], min(w.free, now)
}

// Idle reports whether nothing is under way in either direction.
func (c *Cable) Idle() bool { return len(c.ToBoard.bytes)+len(c.ToHost.bytes) == 0 }
