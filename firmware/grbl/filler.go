package grbl

import (
	"strings"
	"time"
)

const (
	// fillerByte takes time on the wire and nothing else: stock GRBL drops it
	// before its buffer. No single damaged bit turns it into a command.
	fillerByte = "\xff"
	// queryLead is how long before the end of a dwell its query should arrive.
	queryLead = 38 * time.Millisecond
	// maxWrite is what a serial driver takes without blocking.
	maxWrite = 4000
)

// withTimedQueries follows the first steps of a script with one query for each sampled dwell,
// spaced by filler. The serial line then times the sensor's readings, so a host
// that stalls in mid-tap still gets its proof.
func (sc script) withTimedQueries(steps, baud int) string {
	const bitsPerByte = 10
	sent := text(sc.steps[:steps])
	var elapsed time.Duration
	for _, s := range sc.steps[:steps] {
		elapsed += s.takes
		if !s.sampled {
			continue
		}
		offset := int((elapsed - queryLead).Seconds() * float64(baud) / bitsPerByte)
		if offset >= maxWrite {
			break
		}
		sent += strings.Repeat(fillerByte, max(0, offset-len(sent))) + queryByte
	}
	return sent
}
