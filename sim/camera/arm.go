package camera

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/sim/canvas"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/space"
)

const (
	headMM       = 20.0
	beamMM       = 15.0
	armHeightMM  = 15.0
	beamLengthMM = 260
	penumbraMM   = 3.0
	// The sprite is a square about the tip. Its top edge runs on as the beam.
	armTexels = 24 * texelsPerMM
)

// marker is number 0 of ArUco's 4 × 4 dictionaries, with 1 for white.
var marker = [4]string{"1011", "0101", "0011", "0010"}

func drawArm(f flaws) canvas.Canvas {
	const cellTexels = 23
	square := func(side int) image.Rectangle {
		return image.Rect(0, 0, armTexels, armTexels).Inset((armTexels - side) / 2)
	}
	c := canvas.New(armTexels, armTexels, color.Transparent)
	beam := square(beamMM * texelsPerMM)
	beam.Min.Y = 0
	c.Box(beam, canvas.Hex(0xa4a8ad))
	c.Box(image.Rect(armTexels/2-20, 0, armTexels/2+20, armTexels/2), canvas.Hex(0x54575c))
	c.RoundBox(square(headMM*texelsPerMM), 10, canvas.Hex(0x2c2f36))

	shift := image.Pt(int(f.markerShift.X*texelsPerMM), -int(f.markerShift.Y*texelsPerMM))
	paper, printed := canvas.Hex(0xd0cec8), square(6*cellTexels).Add(shift)
	c.Box(printed.Inset(-cellTexels), paper)
	c.Box(printed, canvas.Hex(0x101012))
	for row, bits := range marker {
		for column, bit := range bits {
			if bit == '1' {
				c.Box(image.Rect(0, 0, cellTexels, cellTexels).Add(printed.Min).Add(image.Pt(column+1, row+1).Mul(cellTexels)), paper)
			}
		}
	}
	return c
}

// armBox is the part of the picture that the arm and its shadow can reach.
func armBox(o optics, f flaws, tip desk.MM) image.Rectangle {
	var pixels []space.XY
	add := func(centre desk.MM, halfMM, heightMM float64) {
		for _, x := range []float64{centre.X - halfMM, centre.X + halfMM} {
			pixels = o.outline(pixels, desk.MM{X: x, Y: centre.Y - halfMM}, desk.MM{X: x, Y: centre.Y + beamLengthMM}, heightMM)
		}
	}
	add(tip, headMM/2, armHeightMM)
	add(desk.MM{X: tip.X + f.shadowShift.X, Y: tip.Y + f.shadowShift.Y}, headMM/2+penumbraMM, 0)
	// What lies far above the picture must not widen the box.
	const aboveTopPx = -250
	near := pixels[:0]
	for _, px := range pixels {
		if px.Y > aboveTopPx {
			near = append(near, px)
		}
	}
	box := boxAround(near)
	if !box.Empty() {
		box.Min.Y = 0
	}
	return box
}

// arm is the head, the beam and their shadow, within a box that is not empty.
func (m *mats) arm(box image.Rectangle, sprite *gocv.Mat, o optics, f flaws, tip desk.MM) layer {
	return m.layer(box, sprite, f, func(px space.CameraPx) space.XY {
		at := o.trace(px, armHeightMM)
		return space.XY{X: armTexels/2 + (at.X-tip.X)*texelsPerMM, Y: armTexels/2 - (at.Y-tip.Y)*texelsPerMM}
	}, func(px space.CameraPx) float64 {
		at := o.trace(px, 0)
		across, along := math.Abs(at.X-tip.X-f.shadowShift.X), at.Y-tip.Y-f.shadowShift.Y
		head := penumbra(across-headMM/2, penumbraMM) * penumbra(math.Abs(along)-headMM/2, penumbraMM)
		beam := penumbra(across-beamMM/2, penumbraMM) * penumbra(-along, penumbraMM)
		return 1 - f.shadowDepth*max(head, beam)
	})
}
