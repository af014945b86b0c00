package phone

import (
	"image/color"
	"math"
	"time"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/space"
)

const (
	nudgePx = 10
	// spinStep is the time between two pictures of a spinner, which has spinSteps to a turn.
	spinStep  = 33 * time.Millisecond
	spinSteps = 36
)

// Events are what can happen on the screen with nobody touching it, by name.
func (p *Phone) Events() map[string]func() {
	event := func(change func()) func() {
		return func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			before := p.apps.look()
			if change(); p.apps.look() != before {
				p.showNow()
			}
		}
	}
	return map[string]func(){
		"tick_clock":   event(func() { p.midnight = p.midnight.Add(-time.Minute) }),
		"animation":    event(func() { p.spinning = true }),
		"flip_switch":  event(func() { p.apps.switches[1] = !p.apps.switches[1] }),
		"change_price": event(func() { p.apps.markUpCents = (p.apps.markUpCents + 10) % 50 }),
		"dialog":       event(func() { p.apps.dialog = updateDialog }),
		"nudge_list":   event(func() { p.apps.scrollTo(float64(p.apps.scrollPx + nudgePx)) }),
	}
}

// drawSpinner draws an arc that has turned by step.
func drawSpinner(c canvas.Canvas, centre space.XY, step int, colour color.Color) {
	var arc []space.XY
	for i := range 2 * spinSteps / 3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(step+i) / spinSteps)
		arc = append(arc, beside(centre, 46*cos, 46*sin))
	}
	c.Line(10, colour, arc...)
}

// spinnerAt is above the word "Loading", and on any other screen in the corner of the app's bar.
func (l look) spinnerAt() space.XY {
	if l.screen == loadingScreen {
		return xy(WidthPx/2, 1040)
	}
	return xy(l.rotation.size().X-130, 200)
}
