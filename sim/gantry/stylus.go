package gantry

import (
	"math"
	"time"

	"github.com/robothand/robothand/sim/desk"
)

const (
	// strokeTime runs from energising to contact, and from release to clear.
	strokeTime = 15 * time.Millisecond
	scatterMM  = 0.05
	// The plunger needs more current to cross its gap than to stay across it.
	strikeDuty = 0.5
	holdDuty   = 0.2
)

// stylus is a solenoid with a return spring. A change of current that lasts
// less than strokeTime never reaches the glass.
type stylus struct {
	pulled  bool
	since   time.Duration
	down    bool
	scatter desk.MM
}

// Energise sets the share of the time, 0 to 1, for which the coil has current.
func (g *Gantry) Energise(duty float64) {
	s := &g.stylus
	pulled := duty >= strikeDuty || s.pulled && s.down && duty >= holdDuty
	if pulled != s.pulled {
		s.pulled, s.since = pulled, g.now
	}
}

func (g *Gantry) moveStylus(to time.Duration) {
	s := &g.stylus
	at := s.since + strokeTime
	if s.pulled == s.down || at > to {
		return
	}
	s.down = s.pulled
	if !s.down {
		g.touch(desk.Up, at)
		return
	}
	radius := scatterMM * math.Sqrt(g.random.Float64())
	sin, cos := math.Sincos(2 * math.Pi * g.random.Float64())
	s.scatter = desk.MM{X: radius * cos, Y: radius * sin}
	g.touch(desk.Down, at)
}

func (g *Gantry) touch(phase desk.Phase, at time.Duration) {
	if g.options.Glass == nil {
		return
	}
	tip := g.frame.tip()
	tip.X += g.stylus.scatter.X
	tip.Y += g.stylus.scatter.Y
	g.options.Glass.Feel(desk.Contact{Phase: phase, At: tip, Time: at, Grounded: !g.ungrounded})
}
