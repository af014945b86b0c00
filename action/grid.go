package action

import (
	"math"
	"slices"
)

// GridSize is the far edge of the grid on which MCP states places, on each axis.
const GridSize = 1000

// FromGrid gives the step with its points in device pixels. The grid's far edge is the last pixel.
func (s Screen) FromGrid(step Step) Step {
	scale := func(v float64, size int) float64 {
		px := v * float64(size) / GridSize
		if v <= GridSize {
			return min(px, float64(size-1))
		}
		return px
	}
	pixel := func(p Point) *Point { return &Point{X: scale(p.X, s.Width), Y: scale(p.Y, s.Height)} }
	if p, ok := step.Target.Point(); ok {
		step.Target = At(pixel(p).X, pixel(p).Y)
	}
	if step.Type == Swipe {
		step.From, step.To = pixel(*step.From), pixel(*step.To)
	}
	return step
}

// ToGrid gives the grid's nearest point to a pixel.
func (s Screen) ToGrid(x, y float64) [2]int {
	scale := func(v float64, size int) int {
		return min(max(int(math.Round(v*GridSize/float64(max(size, 1)))), 0), GridSize)
	}
	return [2]int{scale(x, s.Width), scale(y, s.Height)}
}

func (s Screen) gridOf(px []int) [2]int { return s.ToGrid(float64(px[0]), float64(px[1])) }

// OnGrid is the observation with its elements on the grid. It leaves out the compact text, which is in pixels.
func (o Observation) OnGrid() Observation {
	o.Text, o.Elements = "", slices.Clone(o.Elements)
	for i, el := range o.Elements {
		from, to := o.Screen.gridOf(el.Bounds[:2]), o.Screen.gridOf(el.Bounds[2:])
		o.Elements[i].Bounds, o.Elements[i].Center = [4]int{from[0], from[1], to[0], to[1]}, o.Screen.gridOf(el.Center[:])
	}
	return o
}

// OnGrid is the error with its candidates on the screen's grid.
func (e *Error) OnGrid(s Screen) *Error {
	if e == nil || e.Details["candidates"] == nil {
		return e
	}
	candidates := e.Candidates()
	for i, c := range candidates {
		candidates[i].Center = s.gridOf(c.Center[:])
	}
	return e.With("candidates", candidates)
}

// OnGrid is the outcome with its places on the screen's grid.
func (o Outcome) OnGrid(s Screen) Outcome {
	if o.Error = o.Error.OnGrid(s); o.Resolved != nil {
		at := s.ToGrid(o.Resolved.Center[0], o.Resolved.Center[1])
		o.Resolved = &Resolved{Ref: o.Resolved.Ref, Center: [2]float64{float64(at[0]), float64(at[1])}}
	}
	return o
}
