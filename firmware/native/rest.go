package native

import (
	"cmp"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/space"
)

// RestsAt is where a finished stroke leaves the head. A fling brakes beyond its end. It does no I/O.
func (b *Board) RestsAt(s firmware.Stroke) space.ArmMM {
	p := b.tuned()
	if s, err := p.Admit(s); err == nil && s.Flings() && p.flings() {
		pose, _ := p.Inverse(p.Hover(s.At)) // Admit has reached it
		if g, err := p.gesture(s, p.steps(pose), 0); err == nil {
			return p.place(g.end)
		}
	}
	return *cmp.Or(s.To, &s.At)
}
