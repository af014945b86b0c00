package camera

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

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
	// The sprite is a square about the tip. Its top edge runs on as a gantry's
	// beam, and it is taller by a forearm.
	armTexels = 24 * texelsPerMM
)

// marker is number 0 of ArUco's 4 × 4 dictionaries, with 1 for white.
var marker = [4]string{"1011", "0101", "0011", "0010"}

func drawArm(f flaws, figure desk.Figure) canvas.Canvas {
	const cellTexels = 23
	rows := armTexels + int(figure.BeamMM*texelsPerMM)
	square := func(side int) image.Rectangle {
		return image.Rect(0, rows-armTexels, armTexels, rows).Inset((armTexels - side) / 2)
	}
	c := canvas.New(armTexels, rows, color.Transparent)
	if beam := square(beamMM * texelsPerMM); !figure.Hangs {
		if beam.Min.Y = 0; figure.BeamMM > 0 {
			beam.Min.Y = beam.Min.X
		}
		c.Box(beam, canvas.Hex(0xa4a8ad))
		c.Box(image.Rect(armTexels/2-20, beam.Min.Y, armTexels/2+20, rows-armTexels/2), canvas.Hex(0x54575c))
	}
	c.RoundBox(square(headMM*texelsPerMM), 10, canvas.Hex(0x2c2f36))
	if f.unmarked {
		return c
	}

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

// head is where the head stands, and how it is carried.
type head struct {
	tip desk.MM
	desk.Figure
}

func (h head) heightMM() float64 { return armHeightMM + h.RiseMM }

// beamMM is how far the beam runs from the tip.
func (h head) beamMM() float64 {
	if h.Hangs {
		return 0
	}
	return cmp.Or(h.BeamMM, beamLengthMM)
}

// turned is an offset, turned anticlockwise.
func turned(x, y, degrees float64) desk.MM {
	sin, cos := math.Sincos(degrees * radians)
	return desk.MM{X: x*cos - y*sin, Y: x*sin + y*cos}
}

// armBoxes are the parts of the picture that the arm and its shadow can reach.
// They are bands, so that a slanting beam does not cost the whole picture.
func armBoxes(o optics, f flaws, h head) (boxes []image.Rectangle) {
	const bandRows, stretchMM = 120, 10
	var bands [HeightPx / bandRows]image.Rectangle
	add := func(shift desk.MM, halfMM, heightMM float64) {
		for along := -halfMM; along < h.beamMM()+halfMM; along += stretchMM {
			var corners []space.XY
			for i := range 4 {
				by := turned(halfMM*float64(i%2*2-1), along+stretchMM*float64(i/2), h.Degrees)
				corners = append(corners, space.XY(o.project(desk.MM{X: h.tip.X + shift.X + by.X, Y: h.tip.Y + shift.Y + by.Y}, heightMM)))
			}
			box := boxAround(corners)
			for i := range bands {
				bands[i] = bands[i].Union(box.Intersect(image.Rect(0, i*bandRows, WidthPx, (i+1)*bandRows)))
			}
		}
	}
	add(desk.MM{}, headMM/2, h.heightMM())
	add(f.shadowShift, headMM/2+penumbraMM, 0)
	return slices.DeleteFunc(bands[:], image.Rectangle.Empty)
}

// arm is the head, the beam and their shadow.
func (m *mats) arm(sprite *gocv.Mat, o optics, f flaws, h head) (parts []layer) {
	for _, box := range armBoxes(o, f, h) {
		parts = append(parts, m.armWithin(box, sprite, o, f, h))
	}
	return parts
}

func (m *mats) armWithin(box image.Rectangle, sprite *gocv.Mat, o optics, f flaws, h head) layer {
	tipRow := float64(sprite.Rows() - armTexels/2)
	return m.layer(box, sprite, f, func(px space.CameraPx) space.XY {
		at := o.trace(px, h.heightMM())
		on := turned(at.X-h.tip.X, at.Y-h.tip.Y, -h.Degrees)
		return space.XY{X: armTexels/2 + on.X*texelsPerMM, Y: tipRow - on.Y*texelsPerMM}
	}, func(px space.CameraPx) float64 {
		at := o.trace(px, 0)
		on := turned(at.X-h.tip.X-f.shadowShift.X, at.Y-h.tip.Y-f.shadowShift.Y, -h.Degrees)
		across := math.Abs(on.X)
		head := penumbra(across-headMM/2, penumbraMM) * penumbra(math.Abs(on.Y)-headMM/2, penumbraMM)
		beam := penumbra(across-beamMM/2, penumbraMM) * penumbra(-on.Y, penumbraMM) * penumbra(on.Y-h.beamMM(), penumbraMM)
		return 1 - f.shadowDepth*max(head, beam)
	})
}

// drawStrut paints a link that is too high up to cast a shadow. The part that
// rises to near the lens is out of the picture, and is left out.
func drawStrut(picture *gocv.Mat, o optics, s desk.Strut, exposure float64) {
	const points, clearOfLensMM, fractionBits = 12, 40, 3
	if s.WidthMM == 0 {
		return
	}
	dx, dy := s.To.X-s.From.X, s.To.Y-s.From.Y
	side := turned(0, s.WidthMM/2, math.Atan2(dy, dx)/radians)
	shown := 1.0
	if rise := s.ToRiseMM - s.FromRiseMM; rise > 0 {
		shown = min(1, (o.eye.Z-clearOfLensMM-armHeightMM-s.FromRiseMM)/rise)
	}
	outline := make([]image.Point, 2*points)
	for i := range outline {
		along, sign := float64(i), 1.0
		if i >= points {
			along, sign = float64(2*points-1-i), -1
		}
		t := max(0, shown) * along / (points - 1)
		at := desk.MM{X: s.From.X + t*dx + sign*side.X, Y: s.From.Y + t*dy + sign*side.Y}
		px := o.project(at, armHeightMM+s.FromRiseMM+t*(s.ToRiseMM-s.FromRiseMM))
		outline[i] = image.Pt(int(px.X*(1<<fractionBits)), int(px.Y*(1<<fractionBits)))
	}
	polygon := gocv.NewPointsVectorFromPoints([][]image.Point{outline})
	defer polygon.Close()
	grey := uint8(70 * exposure)
	gocv.FillPolyWithParams(picture, polygon, color.RGBA{R: grey, G: grey, B: grey + 6}, gocv.LineAA, fractionBits, image.Point{})
}
