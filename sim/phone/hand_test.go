package phone

import (
	"time"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

const ms = time.Millisecond

var middle = space.ScreenPx{X: 540, Y: 1200}

// hand touches a phone whose board and host share one hand-wound clock.
type hand struct {
	*Phone
	clock      time.Duration
	ungrounded bool
}

func newHand(seed uint64) *hand {
	h := &hand{}
	h.Phone = newPhone(seed, func() time.Time { return time.Unix(1e9, 0).Add(h.clock) })
	return h
}

func (h *hand) contact(phase desk.Phase, at space.ScreenPx) {
	h.Feel(desk.Contact{Phase: phase, At: h.Placement().ToBed(at), Time: h.clock, Grounded: !h.ungrounded})
}

// swipe moves at a steady speed, then rests before it lifts.
func (h *hand) swipe(from, to space.ScreenPx, moving, resting time.Duration) {
	h.contact(desk.Down, from)
	for t := ms; t <= moving+resting; t += ms {
		h.clock += ms
		h.contact(desk.Move, space.Between(from, to, min(float64(t)/float64(moving), 1)))
	}
	h.contact(desk.Up, to)
}

func (h *hand) press(at space.ScreenPx, lasts time.Duration) { h.swipe(at, at, lasts, 0) }

// tap also waits for the display to settle.
func (h *hand) tap(at space.ScreenPx) {
	h.press(at, 40*ms)
	h.clock += time.Second
}

func (h *hand) tapIcon(screen string) { h.tap(space.ScreenPx(canvas.Middle(iconCell(iconOf(screen))))) }

func (h *hand) gestures() (all []Gesture) {
	for _, t := range h.Touches() {
		all = append(all, t.Gesture)
	}
	return all
}
