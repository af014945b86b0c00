package calibration

import (
	"math"
	"math/rand/v2"
	"testing"
)

// phoneProfile is the brightness down a phone, in the page's pixels, blurred
// as a camera sees it: bed, rim, bezel, bar, the white page, and the same again.
func phoneProfile(random *rand.Rand, top, pagePx, screenPx int, topBar, bottomBar float64) func(float64) float64 {
	bezelPx, rim, bed := 10+60*random.Float64(), 40+180*random.Float64(), 20+200*random.Float64()
	near, far := -float64(top), float64(screenPx-top)
	ends := []float64{near - bezelPx - 14, near - bezelPx, near, 0, float64(pagePx), far, far + bezelPx, far + bezelPx + 14}
	levels := []float64{bed, rim, 22, topBar, 220, bottomBar, 22, rim, bed}
	return func(at float64) float64 {
		level := levels[0] + 0.5*random.NormFloat64()
		for i, end := range ends {
			level += (levels[i+1] - levels[i]) * (1 + math.Erf((at-end)/2.2)) / 2
		}
		return level
	}
}

func TestThePagesOffsetIsFoundOrRefusedButNeverWrong(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 0)), 0
	for i := range 1500 {
		top, bottom := random.IntN(2)*(40+random.IntN(300)), random.IntN(2)*(40+random.IntN(200))
		bars := [2]float64{50 + 170*random.Float64(), 50 + 170*random.Float64()}
		visible := i%3 > 0
		if !visible {
			bars[random.IntN(2)] = 22
		}
		got, found := offset(2400-top-bottom, 2400, 1.75, phoneProfile(random, top, 2400-top-bottom, 2400, bars[0], bars[1]))
		if found && math.Abs(float64(got-top)) > 1 {
			t.Fatalf("case %d: bars of %d and %d px at levels %.0f gave an offset of %d", i, top, bottom, bars, got)
		}
		if visible && !found {
			refused++
		}
	}
	if refused > 10 {
		t.Errorf("%d of 1000 phones with visible bars were refused", refused)
	}
}

func TestAScreenOfAnotherSizeThanTheBrowserSaysIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for _, claimed := range []int{1900, 2053, 2340, 2412, 2640} {
		if got, found := offset(2053, claimed, 1.75, phoneProfile(random, 284, 2053, 2400, 220, 200)); found {
			t.Errorf("a claim of %d px gave an offset of %d", claimed, got)
		}
	}
}
