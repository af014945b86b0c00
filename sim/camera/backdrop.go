package camera

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

const (
	phoneThicknessMM = 8
	bezelTexels      = 3 * texelsPerMM
	// bodyMarginTexels surrounds the screen in the body's sprite: bezel, buttons, then nothing.
	bodyMarginTexels = 5 * texelsPerMM
)

// bodyScreen is the screen's place in the body's sprite.
var bodyScreen = image.Rect(0, 0, phone.WidthMM*texelsPerMM, phone.HeightMM*texelsPerMM).Add(image.Pt(bodyMarginTexels, bodyMarginTexels))

// drawBody is the phone with its screen dark.
func drawBody() canvas.Canvas {
	const radius = phone.CornerRadiusPx * phone.WidthMM * texelsPerMM / phone.WidthPx
	c := canvas.New(bodyScreen.Max.X+bodyMarginTexels, bodyScreen.Max.Y+bodyMarginTexels, color.Transparent)
	rim, metal, corner := bodyScreen.Inset(-bezelTexels), canvas.Hex(0x4b4f58), int(math.Round(radius))
	c.RoundBox(image.Rect(rim.Max.X-10, 330, rim.Max.X+6, 530), 4, metal)
	c.RoundBox(image.Rect(rim.Max.X-10, 620, rim.Max.X+6, 730), 4, metal)
	c.RoundBox(rim, corner+bezelTexels, metal)
	c.RoundBox(rim.Inset(8), corner+bezelTexels-8, canvas.Hex(0x060608))
	c.RoundBox(bodyScreen, corner, canvas.Hex(0x08090c))
	return c
}

// drawBackdrop paints all that the room lights and that stands still: a wooden
// bed, the phone's body, and the glare on its glass.
func drawBackdrop(picture *gocv.Mat, o optics, f flaws, placement phone.Placement) {
	var m mats
	defer m.free()
	picture.SetTo(gocv.NewScalar(98, 132, 162, 0))
	dim(picture, m.shade(wholePicture, func(px space.CameraPx) float64 {
		at := o.trace(px, -phoneThicknessMM)
		across := at.Y + 2.5*math.Sin(at.X/37) + 1.2*math.Sin(at.X/13+at.Y/19)
		return f.vignette(px) * (0.88 + 0.05*math.Sin(across*1.7) + 0.06*math.Sin(across*0.43))
	}))

	texel := func(px space.CameraPx, heightMM float64) space.XY {
		on := placement.ToScreen(o.trace(px, heightMM))
		return space.XY{
			X: bodyMarginTexels + on.X*float64(bodyScreen.Dx())/phone.WidthPx,
			Y: bodyMarginTexels + on.Y*float64(bodyScreen.Dy())/phone.HeightPx,
		}
	}
	// over is 1 well within the phone's outline, and fades out across its edge.
	over := func(p space.XY, reachMM float64) float64 {
		mid := canvas.Middle(bodyScreen)
		return penumbra(math.Abs(p.X-mid.X)/texelsPerMM-phone.WidthMM/2-reachMM, reachMM) *
			penumbra(math.Abs(p.Y-mid.Y)/texelsPerMM-phone.HeightMM/2-reachMM, reachMM)
	}
	m.layer(wholePicture, m.sprite(drawBody(), f.blurPx), f,
		func(px space.CameraPx) space.XY { return texel(px, 0) },
		func(px space.CameraPx) float64 { return 1 - f.shadowDepth*over(texel(px, -phoneThicknessMM), 4) },
	).cover(picture, 1)

	gocv.Add(*picture, *m.shade(wholePicture, func(px space.CameraPx) float64 {
		return f.glare(o.trace(px, 0)) / 255 * over(texel(px, 0), 1.5)
	}), picture)
}
