package uart

import (
	"bytes"
	"strings"
	"time"
)

// terminalTick is how closely a Terminal knows when a line came.
const terminalTick = time.Millisecond

// Terminal is a host that talks to a board on the board's own clock, as fast
// as the board can be computed.
type Terminal struct {
	Cable *Cable
	// Run advances the board to a time on its clock.
	Run func(until time.Duration) error
	Now time.Duration
	// Err is the first error from Run. The board stands still after it.
	Err error

	pending []byte
}

// Send puts text on the wire.
func (t *Terminal) Send(text string) { t.Cable.ToBoard.Send(t.Now, []byte(text)...) }

// Wait lets time pass. What the board says is kept for ReadLine.
func (t *Terminal) Wait(d time.Duration) {
	t.Now += d
	if t.Err == nil {
		t.Err = t.Run(t.Now)
	}
	t.pending = append(t.pending, t.Cable.ToHost.Take(t.Now)...)
}

// ReadLine returns the next line without its ending, unless the time runs out.
func (t *Terminal) ReadLine(timeout time.Duration) (line string, ok bool) {
	for deadline := t.Now + timeout; ; t.Wait(terminalTick) {
		if before, after, found := bytes.Cut(t.pending, []byte("\n")); found {
			t.pending = after
			return strings.TrimSuffix(string(before), "\r"), true
		}
		if t.Now >= deadline {
			return "", false
		}
	}
}

// ReadUntil returns the lines up to the first that has one of the prefixes,
// that line included. It reports false when the time runs out first.
func (t *Terminal) ReadUntil(timeout time.Duration, prefixes ...string) (lines []string, ok bool) {
	for deadline := t.Now + timeout; ; {
		line, ok := t.ReadLine(deadline - t.Now)
		if !ok {
			return lines, false
		}
		lines = append(lines, line)
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				return lines, true
			}
		}
	}
}
