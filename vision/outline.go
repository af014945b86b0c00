package vision

import (
	"errors"
	"math"

	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	edgesPerHalfSide = 10
	// The body's edge is sought this far outside the screen; nearer, the screen's own light bleeds in.
	nearestEdgeMM, furthestEdgeMM = 1.2, 14
	leastStep                     = 12
	// inPlaceMM is how far an edge may be off, and count as not having moved.
	inPlaceMM = 0.12
	profileMM = 0.1
)

// ErrNoOutline means that the phone does not stand out from the bed.
var ErrNoOutline = errors.New("the camera can't make out the phone's edges; light the bed, and lay the phone on a mat of another shade")

// LearnOutline finds the phone's body around the screen, in a shot with the arm clear.
func LearnOutline(shot Shot, m *model.Model) (model.Outline, error) {
	g, err := glanceAt(shot)
	if err != nil {
		return nil, err
	}
	w, h, pxPerMM := float64(m.Screen.Width), float64(m.Screen.Height), m.PxPerMM()
	// A body's corners are rounder than its screen's.
	corner := min(float64(m.Screen.CornerRadius)+3*pxPerMM, min(w, h)/4)
	var outline model.Outline
	for i := range 2 * edgesPerHalfSide {
		share := (float64(i) + 0.5) / (2 * edgesPerHalfSide)
		x, y := corner+share*(w-2*corner), corner+share*(h-2*corner)
		for _, start := range []model.Edge{
			{At: space.ScreenPx{X: x}, Out: space.XY{Y: -1}}, {At: space.ScreenPx{X: x, Y: h}, Out: space.XY{Y: 1}},
			{At: space.ScreenPx{Y: y}, Out: space.XY{X: -1}}, {At: space.ScreenPx{X: w, Y: y}, Out: space.XY{X: 1}},
		} {
			// The sharpest edge may be the bed's, which would stay behind when the phone moves: take the first that is nearly as sharp.
			steps := g.steps(m, pxPerMM, start, nearestEdgeMM, furthestEdgeMM)
			sharpest := leastStep / 0.6
			for _, step := range steps {
				sharpest = max(sharpest, math.Abs(step))
			}
			for j := 1; j < len(steps)-1; j++ {
				if size := math.Abs(steps[j]); size >= 0.6*sharpest && size >= math.Abs(steps[j-1]) && size > math.Abs(steps[j+1]) {
					out := (nearestEdgeMM + peak(steps, j)*profileMM) * pxPerMM
					at := space.ScreenPx{X: math.Round(10*(start.At.X+out*start.Out.X)) / 10, Y: math.Round(10*(start.At.Y+out*start.Out.Y)) / 10}
					outline = append(outline, model.Edge{At: at, Out: start.Out, Step: math.Round(steps[j])})
					break
				}
			}
		}
	}
	learnt := *m
	if learnt.Outline = outline; g.fixedHalves(&learnt).count() < 7 {
		return nil, ErrNoOutline
	}
	return outline, nil
}

// steps gives the change in brightness across each place on the way out through an edge.
func (g Glance) steps(m *model.Model, pxPerMM float64, e model.Edge, fromMM, toMM float64) []float64 {
	const span = 3 // samples on each side of a step
	levels := make([]float64, int(math.Round((toMM-fromMM)/profileMM))+1+2*span)
	for i := range levels {
		out := (fromMM + float64(i-span)*profileMM) * pxPerMM
		for _, along := range [...]float64{-0.6 * pxPerMM, 0, 0.6 * pxPerMM} {
			levels[i] += g.level(m.ScreenToCamera(space.ScreenPx{X: e.At.X + out*e.Out.X + along*e.Out.Y, Y: e.At.Y + out*e.Out.Y + along*e.Out.X})) / 3
		}
	}
	steps := levels[:len(levels)-2*span]
	for i := range steps {
		steps[i] = levels[i+2*span] - levels[i]
	}
	return steps
}

// peak refines the index of an extreme by a parabola through its neighbours.
func peak(values []float64, i int) float64 {
	if bend := values[i-1] - 2*values[i] + values[i+1]; bend != 0 {
		return float64(i) + (values[i-1]-values[i+1])/(2*bend)
	}
	return float64(i)
}

// edges lists the edges of the outline that are seen within reach of their places.
func (g Glance) edges(m *model.Model, reachMM float64) (seen []model.EdgeSighting) {
	pxPerMM := m.PxPerMM()
	window := max(reachMM, 0.5)
	for _, e := range m.Outline {
		steps, best := g.steps(m, pxPerMM, e, -window, window), 0
		for i := range steps {
			if steps[i]/e.Step > steps[best]/e.Step {
				best = i
			}
		}
		if best == 0 || best == len(steps)-1 || steps[best]/e.Step < 0.35 {
			continue
		}
		if out := peak(steps, best)*profileMM - window; math.Abs(out) <= reachMM {
			seen = append(seen, model.EdgeSighting{Edge: e, OutPx: out * pxPerMM})
		}
	}
	return seen
}

// halves has a flag for each half of each side: [left and right, or top and bottom][near or far side][half].
type halves [2][2][2]bool

func (h halves) count() (n int) {
	for i := range 8 {
		if h[i/4][i/2%2][i%2] {
			n++
		}
	}
	return n
}

// fixedHalves flags the halves of sides that are seen where the model has them.
func (g Glance) fixedHalves(m *model.Model) (fixed halves) {
	var found [2][2][2]int
	centre := m.Centre()
	index := func(b bool) int {
		if b {
			return 1
		}
		return 0
	}
	for _, e := range g.edges(m, inPlaceMM) {
		across := index(e.Out.Y != 0)
		side, half := index(e.Out.X+e.Out.Y > 0), index([2]bool{e.At.Y > centre.Y, e.At.X > centre.X}[across])
		found[across][side][half]++
		fixed[across][side][half] = found[across][side][half] >= edgesPerHalfSide/2
	}
	return fixed
}

// InPlace reports whether the phone is where the model has it in the camera's
// picture, so that neither has moved. The arm may hide a part of the outline, as
// long as what is left fixes both directions and the angle. A model with no outline is taken on trust.
func (e *Eye) InPlace(g Glance) bool { return len(e.model.Outline) == 0 || g.inPlace(e.model) }

func (g Glance) inPlace(m *model.Model) bool {
	fixed := g.fixedHalves(m)
	sides, ends := fixed[0], fixed[1]
	if m.Screen.Width > m.Screen.Height {
		sides, ends = ends, sides
	}
	return fixed.count() >= 4 && (sides[0][0] || sides[1][0]) && (sides[0][1] || sides[1][1]) && ends != [2][2]bool{}
}
