package phone

import (
	"math"
	"time"

	"github.com/robothand/robothand/space"
)

const (
	leastContact = 25 * time.Millisecond
	// The speed at a lift is taken over speedWindow, and is zero after restBeforeLift
	// within restPx of the end.
	speedWindow    = 100 * time.Millisecond
	restBeforeLift = 40 * time.Millisecond
	restPx         = 1
)

// sample is the tip on the active area, on the board's clock.
type sample struct {
	at   space.ScreenPx
	time time.Duration
}

// stroke is a contact that has not lifted yet.
type stroke struct {
	first      sample
	recent     []sample
	furthestPx float64
	began      time.Time
}

func (s *stroke) last() sample { return s.recent[len(s.recent)-1] }

func (s *stroke) registered() bool { return s.last().time-s.first.time >= leastContact }

// velocity is in pixels a second.
func (s *stroke) velocity() space.XY {
	oldest, end := s.recent[0], s.last()
	for _, p := range s.recent {
		if age := end.time - p.time; age <= restBeforeLift && space.Distance(p.at, end.at) > restPx {
			seconds := max(end.time-oldest.time, time.Millisecond).Seconds()
			return space.XY{X: (end.at.X - oldest.at.X) / seconds, Y: (end.at.Y - oldest.at.Y) / seconds}
		}
	}
	return space.XY{}
}

// digitiser turns samples into touches.
type digitiser struct {
	live    *stroke
	touches []Touch
}

func (d *digitiser) sense(p sample, now time.Time) {
	if d.live == nil {
		d.live = &stroke{first: p, began: now}
	}
	s := d.live
	s.recent = append(s.recent, p)
	for p.time-s.recent[0].time > speedWindow {
		s.recent = s.recent[1:]
	}
	s.furthestPx = max(s.furthestPx, space.Distance(s.first.at, p.at))
}

// lift ends the live stroke, and logs it if it lasted long enough to register.
func (d *digitiser) lift() (Touch, bool) {
	s := d.live
	d.live = nil
	if s == nil || !s.registered() {
		return Touch{}, false
	}
	end := s.last()
	t := Touch{
		X: s.first.at.X, Y: s.first.at.Y, EndX: end.at.X, EndY: end.at.Y,
		DurationMs: milliseconds(end.time - s.first.time), FurthestPx: s.furthestPx,
		BoardMs: milliseconds(s.first.time), At: s.began,
	}
	t.Gesture = d.recognise(t, s.velocity())
	d.touches = append(d.touches, t)
	return t, true
}

func (d *digitiser) recognise(t Touch, velocity space.XY) Gesture {
	switch n := len(d.touches); {
	case t.FurthestPx > slopPx && math.Hypot(velocity.X, velocity.Y) >= leastFlingPxS:
		return Fling
	case t.FurthestPx > slopPx:
		return Drag
	case t.DurationMs >= milliseconds(LongPressAfter):
		return LongPress
	case n > 0 && d.touches[n-1].Gesture == Tap && t.Doubles(d.touches[n-1]):
		return DoubleTap
	}
	return Tap
}
