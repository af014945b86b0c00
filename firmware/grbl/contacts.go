package grbl

import "time"

// sample is one reading of the contact sensor during a script.
type sample struct {
	closed bool
	// acked is how many of the script's oks came before it.
	acked int
	// The sensor was read after asked and before heard.
	asked, heard time.Time
}

// contacts gives each closing of the sensor the time that is proven for it. The
// order of the oks counts as proof only in a script that got all of them, since
// a lost or damaged line shifts the count.
func contacts(sc script, samples []sample, intact bool) []time.Duration {
	var proven []time.Duration
	var first sample
	open := true
	for _, s := range samples {
		switch {
		case !s.closed:
		case open:
			first, proven = s, append(proven, 0)
		case sc.pressesIn(first.acked, s.acked):
			// The lift between two presses went unseen: they are not one
			// contact, and not proven to be two.
			first = s
		default:
			last := &proven[len(proven)-1]
			*last = max(*last, s.asked.Sub(first.heard))
			if intact {
				*last = max(*last, sc.provenBetween(first.acked, s.acked))
			}
		}
		open = !s.closed
	}
	return proven
}

// provenBetween sums the steps that ran wholly between two samples. The step
// that owed its ok at the earlier sample may have been nearly over.
func (sc script) provenBetween(earlier, later int) (total time.Duration) {
	for i := earlier + 1; i < later; i++ {
		total += sc.steps[i].proven
	}
	return total
}

func (sc script) pressesIn(earlier, later int) bool {
	for _, s := range sc.steps[earlier:later] {
		if s.presses {
			return true
		}
	}
	return false
}
