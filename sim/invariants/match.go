package invariants

import (
	"slices"

	"github.com/robothand/robothand/sim/phone"
)

const (
	mostTouchesPerAction = 2
	// mostFaultyReadings bounds the search for the best explanation of a bad
	// history. Faultless readings are never dropped, so the verdict is exact.
	mostFaultyReadings = 16
)

// matcher assigns touches to claims. Repeated taps and unknown outcomes make
// that ambiguous, so it carries every possible reading along the touches.
type matcher struct {
	touches     []phone.Touch
	toleranceMM float64
}

// finding is one decision of a reading: a claim made count touches from first,
// a claim that had to touch made none, or a touch belongs to no claim.
type finding struct {
	claim        *claim
	first, count int
	previous     *finding
}

// reading is one way to explain the touches so far.
type reading struct {
	// open holds the claims that have been sent, and may yet touch.
	open     []*claim
	admitted int
	faults   int
	last     *finding
}

// verdict is the best reading of all the touches.
type verdict struct {
	made    map[*claim][]int
	missing []*claim
	strays  []int
}

func (m matcher) match(claims []*claim) verdict {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return !c.mayTouch() })
	// Most histories are sound, and the search is far quicker without faulty readings.
	readings := m.read(claims, 0)
	if len(readings) == 0 {
		readings = m.read(claims, mostFaultyReadings)
	}
	return readings[0].verdict()
}

// read gives the readings of all the touches, best first.
func (m matcher) read(claims []*claim, mostFaulty int) []reading {
	// before[i] holds the readings of the touches before touch i.
	before := make([][]reading, len(m.touches)+1)
	before[0] = []reading{{}}
	for i, touch := range m.touches {
		for _, r := range likeliest(before[i], mostFaulty) {
			r = r.admit(claims, func(c *claim) bool { return !c.sent.After(touch.At) })
			r = r.shut(func(c *claim) bool { return c.until.Before(touch.At) })
			for count := 1; count <= min(mostTouchesPerAction, len(m.touches)-i); count++ {
				for _, c := range m.candidates(r, m.touches[i:i+count]) {
					before[i+count] = append(before[i+count], r.assign(c, i, count))
				}
			}
			r.faults++
			r.last = &finding{first: i, count: 1, previous: r.last}
			before[i+1] = append(before[i+1], r)
		}
		before[i] = nil
	}
	ends, all := before[len(m.touches)], func(*claim) bool { return true }
	for i, r := range ends {
		ends[i] = r.admit(claims, all).shut(all)
	}
	return likeliest(ends, mostFaulty)
}

// likeliest sorts readings by their faults, and drops repeats and the worst.
func likeliest(readings []reading, mostFaulty int) (kept []reading) {
	slices.SortStableFunc(readings, func(a, b reading) int { return a.faults - b.faults })
	for _, r := range readings {
		if r.faults > 0 && len(kept) >= mostFaulty {
			break
		}
		if !slices.ContainsFunc(kept, func(k reading) bool { return k.admitted == r.admitted && slices.Equal(k.open, r.open) }) {
			kept = append(kept, r)
		}
	}
	return kept
}

// candidates lists the open claims that fit the touches, less any that an earlier one makes needless.
func (m matcher) candidates(r reading, touches []phone.Touch) (fitting []*claim) {
	for _, c := range r.open {
		if m.fits(c, touches) && !slices.ContainsFunc(fitting, func(f *claim) bool { return f.goesFirst(c) }) {
			fitting = append(fitting, c)
		}
	}
	return fitting
}

// goesFirst reports whether other, sent no sooner, could take any later touch
// that c could. Trying only c then keeps many like claims from multiplying the readings.
func (c *claim) goesFirst(other *claim) bool {
	return c.batch == "" && other.batch == "" && !other.dead &&
		c.mustTouch() == other.mustTouch() && c.astray == other.astray && c.slid == other.slid && c.shape == other.shape &&
		!c.settled.After(other.settled) && !c.until.After(other.until)
}

func (r reading) admit(claims []*claim, sent func(*claim) bool) reading {
	from := r.admitted
	for r.admitted < len(claims) && sent(claims[r.admitted]) {
		r.admitted++
	}
	r.open = slices.Concat(r.open, claims[from:r.admitted])
	return r
}

// shut ends the chance of some open claims, which is a fault for those that had to touch.
func (r reading) shut(over func(*claim) bool) reading {
	r.open = slices.DeleteFunc(slices.Clone(r.open), func(c *claim) bool {
		if over(c) && c.mustTouch() {
			r.faults++
			r.last = &finding{claim: c, previous: r.last}
		}
		return over(c)
	})
	return r
}

func (r reading) assign(c *claim, first, count int) reading {
	r = r.shut(func(other *claim) bool { return other != c && other.precedes(c) })
	r.open = slices.DeleteFunc(r.open, func(other *claim) bool { return other == c })
	r.last = &finding{c, first, count, r.last}
	return r
}

func (r reading) verdict() verdict {
	v := verdict{made: map[*claim][]int{}}
	for f := r.last; f != nil; f = f.previous {
		switch {
		case f.claim == nil:
			v.strays = append(v.strays, f.first)
		case f.count == 0:
			v.missing = append(v.missing, f.claim)
		default:
			for i := range f.count {
				v.made[f.claim] = append(v.made[f.claim], f.first+i)
			}
		}
	}
	slices.Reverse(v.strays)
	slices.Reverse(v.missing)
	return v
}
