package phone

import (
	"math"
	"slices"
	"time"
)

const (
	reactionTime   = 50 * time.Millisecond
	transitionTime = 200 * time.Millisecond
)

// motion is how one look gives way to the next.
type motion int

const (
	cut motion = iota
	fade
	slideIn
	slideOut
	glide
)

func motionBetween(from, to look) motion {
	switch {
	case from.rotation != to.rotation:
		return cut
	case from.page != to.page && from.screen == to.screen:
		return map[bool]motion{true: slideIn, false: slideOut}[to.page > from.page]
	case from.screen == to.screen && from.keys.page != noKeys && to.keys.page != noKeys:
		return cut
	case from.screen == to.screen || from.screen == shadeScreen || to.screen == shadeScreen:
		return fade
	case to.screen == launcherScreen || to.screen == parent(from.screen) || from.screen == pageScreen:
		return slideOut
	}
	return slideIn
}

// eased starts fast and slows to a stop, as progress goes from 0 to 1.
func eased(progress float64) float64 { return 1 - (1-progress)*(1-progress) }

func glideBetween(fromPx, toPx int, progress float64) int {
	return fromPx + int(math.Round(float64(toPx-fromPx)*eased(progress)))
}

// change is one step of the display, on the host's clock.
type change struct {
	begins   time.Time
	lasts    time.Duration
	from, to look
	motion   motion
}

// timeline is the change that is on the glass, and those still to come.
type timeline []change

// from drops the changes that later ones have replaced by now.
func (t timeline) from(now time.Time) timeline {
	for len(t) > 1 && !t[1].begins.After(now) {
		t = t[1:]
	}
	return t
}

func (p *Phone) showNow() { p.display = timeline{{begins: p.now(), to: p.apps.look()}} }

func (p *Phone) showLater(from look, m motion, lasts time.Duration) {
	now := p.now()
	first := change{now.Add(reactionTime), lasts, from, p.apps.look(), m}
	p.display = slices.DeleteFunc(p.display.from(now), func(c change) bool { return c.begins.After(first.begins) })
	p.display = append(p.display, first)
}

// showFirst puts a passing look in front of the one that was last shown.
func (p *Phone) showFirst(passing look, stays time.Duration) {
	last := &p.display[len(p.display)-1]
	then := change{begins: last.begins.Add(stays), to: last.to}
	last.to = passing
	p.display = append(p.display, then)
}

// View names what the display shows at one moment. Equal views give equal
// pictures, and the zero View is a dark screen.
type View struct {
	from, to look
	motion   motion
	progress float64
	clock    string
	bannerPx int
	caret    bool
	// spinStep counts from 1 while a spinner shows.
	spinStep int
}

// View is what the display shows now.
func (p *Phone) View() View {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.off || p.dimmed {
		return View{}
	}
	now := p.now()
	c := p.display.from(now)[0]
	v := View{to: c.to, bannerPx: p.bannerAt(now)}
	if c.to.bitmap == nil {
		v.clock = time.Time{}.Add(now.Sub(p.midnight)).Format("15:04")
	}
	elapsed := now.Sub(c.begins)
	if c.to.bitmap == nil && (p.spinning || c.to.screen == loadingScreen) {
		v.spinStep = 1 + int(now.Sub(p.midnight)/spinStep)%spinSteps
	}
	if elapsed >= c.lasts || c.motion == cut {
		v.caret = c.to.forms.focus > 0 && elapsed/blinkTime%2 == 0
		return v
	}
	progress := float64(elapsed) / float64(c.lasts)
	if c.motion == glide {
		v.to.scrollPx = glideBetween(c.from.scrollPx, c.to.scrollPx, progress)
	} else {
		v.from, v.motion, v.progress = c.from, c.motion, eased(progress)
	}
	return v
}
