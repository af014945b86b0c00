package native

import "time"

const (
	// driftDivisor allows the clocks to differ by 1 %, which is twice what an Uno's ceramic resonator may.
	driftDivisor = 100
	// clockGrain covers the board's rounding. It also stamps a status up to 4 ms
	// before the pins reach that time, of which the status takes 3 to arrive.
	clockGrain = 2 * time.Millisecond
)

// instant pairs a time on the board's clock with a bound on the host's.
type instant struct {
	board uint32
	host  time.Time
}

// carry moves the bound to another time, and loosens it by the drift, later or earlier by the sign.
func (i instant) carry(board uint32, sign time.Duration) time.Time {
	apart := time.Duration(int32(board-i.board)) * time.Millisecond
	return i.host.Add(apart + sign*(apart.Abs()/driftDivisor+clockGrain))
}

// clock bounds the board's times in the host's, from the tightest exchanges so far.
type clock struct{ after, before instant }

// observe takes a time that the board read after `asked` and before `heard`.
func (c *clock) observe(board uint32, asked, heard time.Time) {
	if i := (instant{board, asked}); c.after.host.IsZero() || i.carry(board, -1).After(c.earliest(board)) {
		c.after = i
	}
	if i := (instant{board, heard}); c.before.host.IsZero() || i.carry(board, 1).Before(c.latest(board)) {
		c.before = i
	}
}

func (c clock) earliest(board uint32) time.Time { return c.after.carry(board, -1) }

func (c clock) latest(board uint32) time.Time { return c.before.carry(board, 1) }

// expiry is a board time that surely comes before the deadline. No deadline is 12 days away.
func (c clock) expiry(deadline time.Time) uint32 {
	const furthest = (1 << 30) * time.Millisecond
	left := furthest
	if !deadline.IsZero() {
		left = max(-furthest, min(furthest, deadline.Sub(c.before.host))) - 2*clockGrain
	}
	left -= left.Abs() / (driftDivisor - 1)
	return c.before.board + uint32(left.Milliseconds())
}
