package camera

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// flaws is all that spoils the picture besides its geometry. Levels are out of 255.
type flaws struct {
	blurPx      float64
	noiseLevels float64
	// cornerLoss is the share of light that the picture's corners lose.
	cornerLoss float64
	drift      wave
	flicker    wave
	bandRows   float64

	glareAt      desk.MM
	glareSigmaMM float64
	glareLevels  float64
	// shadowShift is where a shadow falls, from straight below the head.
	shadowShift desk.MM
	shadowDepth float64
	// markerShift is how far off the tip the marker was stuck.
	markerShift desk.MM
	unmarked    bool
}

// wave is a gain that swings about 1.
type wave struct{ swing, hertz, phase float64 }

func (w wave) at(t time.Duration, turns float64) float64 {
	return 1 + w.swing*math.Sin(2*math.Pi*(w.hertz*t.Seconds()+w.phase+turns))
}

// drawFlaws puts the glare on the screen whose middle is given.
func drawFlaws(rng *rand.Rand, middle desk.MM) flaws {
	sin, cos := math.Sincos(between(rng, 0, 2*math.Pi))
	shadowMM := between(rng, 3, 6)
	return flaws{
		blurPx:       between(rng, 0.6, 0.9),
		noiseLevels:  between(rng, 2.5, 4),
		cornerLoss:   between(rng, 0.2, 0.35),
		drift:        wave{between(rng, 0.03, 0.06), 1 / between(rng, 8, 20), rng.Float64()},
		flicker:      wave{between(rng, 0.02, 0.04), between(rng, 1, 4), rng.Float64()},
		bandRows:     between(rng, 140, 280),
		glareAt:      desk.MM{X: middle.X + between(rng, -55, 55), Y: middle.Y + between(rng, -22, 22)},
		glareSigmaMM: between(rng, 4, 8),
		glareLevels:  between(rng, 45, 85),
		shadowShift:  desk.MM{X: shadowMM * cos, Y: shadowMM * sin},
		shadowDepth:  between(rng, 0.25, 0.4),
		markerShift:  desk.MM{X: between(rng, -0.5, 0.5), Y: between(rng, -0.5, 0.5)},
	}
}

// vignette is the share of light that reaches a pixel.
func (f flaws) vignette(px space.CameraPx) float64 {
	const cornerSquared = (WidthPx*WidthPx + HeightPx*HeightPx) / 4
	x, y := px.X-WidthPx/2, px.Y-HeightPx/2
	return 1 - f.cornerLoss*(x*x+y*y)/cornerSquared
}

// glare is the lamp's reflection at a place on the glass, in levels.
func (f flaws) glare(at desk.MM) float64 {
	sigmas := math.Hypot(at.X-f.glareAt.X, at.Y-f.glareAt.Y) / f.glareSigmaMM
	return f.glareLevels * math.Exp(-sigmas*sigmas/2)
}
