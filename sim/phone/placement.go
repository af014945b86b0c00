package phone

import (
	"math"
	"math/rand/v2"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

// The reference phone's display.
const (
	WidthPx        = 1080
	HeightPx       = 2400
	CornerRadiusPx = 90
	WidthMM        = 68.0
	HeightMM       = 151.0
)

const (
	mostOffsetMM    = 8
	mostSkewDegrees = 5
)

// Screen is the display's shape, which is also the digitiser's active area.
var Screen = action.Screen{Width: WidthPx, Height: HeightPx, CornerRadius: CornerRadiusPx}

// DistanceMM is how far apart two places of the screen are on the glass.
func DistanceMM(a, b space.ScreenPx) float64 {
	return math.Hypot((a.X-b.X)*WidthMM/WidthPx, (a.Y-b.Y)*HeightMM/HeightPx)
}

// Placement is where the phone truly lies.
type Placement struct {
	Centre desk.MM
	// Degrees turns the phone anticlockwise, from its top pointing to +Y.
	Degrees float64
}

func place(rng *rand.Rand) Placement {
	sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
	offset := mostOffsetMM * math.Sqrt(rng.Float64())
	return Placement{
		Centre:  desk.MM{X: desk.TravelXMM/2 + offset*cos, Y: desk.TravelYMM/2 + offset*sin},
		Degrees: 90 + 180*float64(rng.IntN(2)) + mostSkewDegrees*(2*rng.Float64()-1),
	}
}

// ToBed is the place on the bed of a place on the screen.
func (p Placement) ToBed(px space.ScreenPx) desk.MM {
	sin, cos := math.Sincos(p.Degrees * math.Pi / 180)
	right, up := (px.X/WidthPx-0.5)*WidthMM, (0.5-px.Y/HeightPx)*HeightMM
	return desk.MM{X: p.Centre.X + right*cos - up*sin, Y: p.Centre.Y + right*sin + up*cos}
}

// ToScreen is the inverse of ToBed. Its result may lie off the screen.
func (p Placement) ToScreen(at desk.MM) space.ScreenPx {
	sin, cos := math.Sincos(p.Degrees * math.Pi / 180)
	dx, dy := at.X-p.Centre.X, at.Y-p.Centre.Y
	right, up := dx*cos+dy*sin, dy*cos-dx*sin
	return space.ScreenPx{X: (0.5 + right/WidthMM) * WidthPx, Y: (0.5 - up/HeightMM) * HeightPx}
}
