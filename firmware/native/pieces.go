package native

import (
	"math"
	"sort"
)

const (
	longestCurveMS = 2000
	msBits         = 13
	longestRestMS  = 1<<msBits - 1
)

// piece moves each joint at a constant acceleration. At the share u of its
// time, a joint has gone steps*u - bow*u*(1-u).
type piece struct {
	ms         int
	steps, bow steps
}

func (p piece) pack() []byte {
	head, curves := uint16(p.ms), []byte{}
	for j := range joints {
		if p.steps[j] != 0 || p.bow[j] != 0 {
			head |= 1 << (msBits + j)
			curves = append(curves, pack(int16(p.steps[j]), int16(p.bow[j]))...)
		}
	}
	return pack(head, curves)
}

// path is the place of the joints, in steps, at each millisecond from 0.
type path [][joints]float64

func (p path) at(ms int) (at steps) {
	for j, exact := range p[ms] {
		at[j] = int32(math.Round(exact))
	}
	return at
}

func (p path) end() steps { return p.at(len(p) - 1) }

// fit covers a path with few pieces, none further from it than the tolerance.
func (p path) fit(tolerance float64) (pieces []piece) {
	for len(p) > 1 {
		// One millisecond always fits, and the search returns a length that it has tried.
		ms := 1 + sort.Search(min(len(p)-1, longestRestMS)-1, func(i int) bool {
			_, fits := p[:i+3].piece(tolerance)
			return !fits
		})
		next, _ := p[:ms+1].piece(tolerance)
		pieces, p = append(pieces, next), p[ms:]
	}
	return pieces
}

// piece is the one piece nearest to the whole path, by least squares.
func (p path) piece(tolerance float64) (best piece, fits bool) {
	best.ms, fits = len(p)-1, true
	from, to := p.at(0), p.end()
	for j := range joints {
		distance := float64(to[j] - from[j])
		// off is how far the path lies from the chord, and arch how far a bow of 1 does.
		deviation := func(ms int) (off, arch float64) {
			u := float64(ms) / float64(best.ms)
			return p[ms][j] - float64(from[j]) - distance*u, u * (u - 1)
		}
		var along, norm, furthest float64
		for ms := range p {
			off, arch := deviation(ms)
			along, norm, furthest = along+off*arch, norm+arch*arch, max(furthest, math.Abs(off))
		}
		bow := 0.0
		if furthest > 0.5 { // less is only the rounding of the ends
			bow = math.Round(along / norm)
		}
		for ms := range p {
			off, arch := deviation(ms)
			fits = fits && math.Abs(off-bow*arch) <= tolerance
		}
		size := math.Abs(distance) + math.Abs(bow)
		fits = fits && size <= min(math.MaxInt16, float64(best.ms*(beats-1))) && (size == 0 || best.ms <= longestCurveMS)
		best.steps[j], best.bow[j] = int32(distance), int32(bow)
	}
	return best, fits
}
