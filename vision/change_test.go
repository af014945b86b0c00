package vision

import (
	"math/rand/v2"
	"testing"
)

func TestRowIsWithinNoiseExactlyWhenEachSampleIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		var bright, dim [3 * cellPx]byte
		scale, want := 128+random.IntN(129), true
		for i := range bright {
			bright[i] = byte(random.IntN(256))
			scaled, off := int(bright[i])*scale>>8, random.IntN(2*noiseLevels+1)-noiseLevels
			if random.IntN(len(bright)) == 0 {
				off *= 1 + random.IntN(16)
			}
			dim[i] = byte(min(max(scaled+off, 0), 255))
			want = want && max(scaled-int(dim[i]), int(dim[i])-scaled) <= noiseLevels
		}
		if withinNoise(&bright, &dim, uint64(scale)) != want {
			t.Fatalf("%v × %d/256 against %v: want %v", bright, scale, dim, want)
		}
	}
}
