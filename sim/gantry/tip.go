package gantry

import (
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/sim/desk"
)

const (
	scatterMM = 0.05
	// The glass is drawn at glassMM on the scale of a machine's heights, and the tip travels at rideMM.
	glassMM, rideMM = 8, 10
	maxGlassErrorMM = 0.35
	maxTiltDegrees  = 0.15
	// throwMM is how far a solenoid or a servo can push the tip, and springMM how far the tip gives.
	throwMM, springMM = 4, 2
)

// glass is the plane that the tip meets.
type glass struct {
	heightMM float64
	slope    desk.MM
}

func newGlass(random *rand.Rand) glass {
	heightMM := glassMM + within(random, maxGlassErrorMM)
	return glass{heightMM, inDisc(random, math.Tan(maxTiltDegrees*degree))}
}

func (g glass) gapMM(tip r3.Vec) float64 {
	return tip.Z - g.heightMM - g.slope.X*(tip.X-middle.X) - g.slope.Y*(tip.Y-middle.Y)
}

func inDisc(random *rand.Rand, radius float64) desk.MM {
	radius *= math.Sqrt(random.Float64())
	sin, cos := math.Sincos(2 * math.Pi * random.Float64())
	return desk.MM{X: radius * cos, Y: radius * sin}
}

// tip is the sprung end of the stylus.
type tip struct {
	glass   glass
	down    bool
	scatter desk.MM

	bottomed  bool
	tooDeep   int
	deepestMM float64
}

// settle puts the tip on the glass or off it.
func (g *Gantry) settle(at time.Duration) {
	t, gapMM := &g.tip, float64(rideMM-glassMM)
	if g.options.Machine == "delta" || g.actuator.kind == "z" {
		gapMM = t.glass.gapMM(g.frame.tip())
	}
	if t.deepestMM = max(t.deepestMM, -gapMM); -gapMM > springMM && !t.bottomed {
		t.bottomed = true
		t.tooDeep++
	}
	switch down := gapMM <= 0 || g.actuator.out && gapMM <= throwMM; {
	case down && !t.down:
		t.down, t.scatter = true, inDisc(g.random, scatterMM)
		g.touch(desk.Down, at)
	case !down && t.down:
		t.down, t.bottomed = false, false
		g.touch(desk.Up, at)
	}
}

func (g *Gantry) touch(phase desk.Phase, at time.Duration) {
	if g.options.Glass == nil {
		return
	}
	tip := g.frame.tip()
	place := desk.MM{X: tip.X + g.tip.scatter.X, Y: tip.Y + g.tip.scatter.Y}
	g.options.Glass.Feel(desk.Contact{Phase: phase, At: place, Time: at, Grounded: !g.ungrounded})
}
