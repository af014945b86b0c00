package phone

import (
	"math"
	"time"
)

// scroller moves the settings list under a stroke and after a fling.
type scroller struct {
	// held is the stroke that has the list, which stood at heldPx when it began.
	held    *stroke
	heldPx  int
	stopped bool
	// anchorY is where the stroke left the slop, once sliding.
	sliding bool
	anchorY float64
	// The last fling, on the board's clock.
	flungPx       int
	flungAt, flew time.Duration
}

// caught reports whether s stopped a fling, which uses the touch up.
func (c *scroller) caught(s *stroke) bool { return c.held == s && c.stopped }

// follow keeps the list under a stroke that is still down.
func (p *Phone) follow(s *stroke) {
	before, c := p.apps.look(), &p.scroller
	first := before.rotation.FromPanel(s.first.at)
	if before.screen != settingsScreen || before.dialog != (dialog{}) || !s.registered() || first.Y < appBarBottom || before.rotation.inHomeStrip(first) {
		return
	}
	if c.held != s {
		since := s.first.time - c.flungAt
		stopped := since < c.flew
		if stopped {
			p.apps.scrollPx = glideBetween(c.flungPx, p.apps.scrollPx, float64(since)/float64(c.flew))
		}
		*c = scroller{held: s, heldPx: p.apps.scrollPx, stopped: stopped}
	}
	y := before.rotation.FromPanel(s.last().at).Y
	if dy := y - first.Y; !c.sliding && math.Abs(dy) > slopPx {
		c.sliding, c.anchorY = true, first.Y+math.Copysign(slopPx, dy)
	}
	if c.sliding {
		p.apps.scrollTo(float64(c.heldPx) + c.anchorY - y)
	}
	if p.apps.look() != before {
		p.showLater(before, cut, 0)
	}
}

// fling lets the list coast on from a stroke that lifted in motion.
func (p *Phone) fling(s *stroke) {
	c, speed := &p.scroller, p.apps.rotation.downwards(s.velocity())
	if c.held != s || !c.sliding || math.Abs(speed) < leastFlingPxS {
		return
	}
	before := p.apps.look()
	distancePx, lasts := coast(min(math.Abs(speed), mostFlingPxS))
	p.apps.scrollTo(float64(before.scrollPx) - math.Copysign(distancePx, speed))
	// The end of the list cuts the flight short.
	share := math.Abs(float64(p.apps.scrollPx-before.scrollPx)) / distancePx
	*c = scroller{flungPx: before.scrollPx, flungAt: s.last().time, flew: time.Duration(share * float64(lasts))}
	p.showLater(before, glide, c.flew)
}

// coast is how far and how long Android lets a list fly from a speed in pixels a second.
func coast(speed float64) (distancePx float64, lasts time.Duration) {
	const (
		inflexion = 0.35
		rate      = 2.358
		// Friction times gravity, in pixels a second squared.
		braking = 0.015 * 0.84 * 9.80665 * 39.37 * 160 * pxPerDp
	)
	seconds := math.Pow(inflexion*speed/braking, 1/(rate-1))
	return braking * math.Pow(seconds, rate), time.Duration(seconds * float64(time.Second))
}
