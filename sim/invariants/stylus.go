package invariants

import (
	"fmt"
	"time"

	"github.com/robothand/robothand/sim/phone"
)

// grace is how much longer than its action's duration a press may last. It
// covers a short swipe that the gantry needs longer to make.
const grace = time.Second

func checkStylus(record phone.Record, claims []*claim, v verdict) (violations []Violation) {
	broke := func(key string, touch int, format string, args ...any) {
		violations = append(violations, Violation{StylusIsSafe, key, touch, fmt.Sprintf(format, args...)})
	}
	longest, swipes := grace, 0
	for _, c := range claims {
		if !c.mayTouch() {
			continue
		}
		allowed := c.action.Duration() + grace
		longest = max(longest, allowed)
		if c.mayDrag() {
			swipes++
		}
		for _, i := range v.made[c] {
			if t := record.Touches[i]; held(t) > allowed {
				broke(c.key, i, "the phone felt %s, where its %s allows %v", describe(t), c.action.Type, allowed)
			}
		}
	}
	stylus := record.Stylus
	if stylus.Down {
		broke("", NoTouch, "the stylus was still down at the end")
	}
	if stylus.LongestDownMs > float64(longest.Milliseconds()) {
		broke("", NoTouch, "the stylus was down for %.0f ms, where no action allows over %v", stylus.LongestDownMs, longest)
	}
	if stylus.PressesOutside > 0 {
		broke("", NoTouch, "presses outside the screen: %d", stylus.PressesOutside)
	}
	if stylus.Drags > swipes {
		broke("", NoTouch, "drags: %d, but swipes that may have run: %d", stylus.Drags, swipes)
	}
	return violations
}
