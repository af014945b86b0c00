package e2e

import (
	"html"
	"os"
	"strings"
	"testing"

	"github.com/robothand/robothand/sim"
)

func TestEachFaultOfACalibrationEndsInItsOwnMessage(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		faults []sim.Fault
		// after taps have been felt, the faults begin; mostTaps may have been made in the end.
		after, mostTaps int
		message         string
	}{
		"covered lens":  {faults: []sim.Fault{{Kind: "cover_lens"}}, message: "take the cap off"},
		"dark screen":   {faults: []sim.Fault{{Kind: "dim_screen"}}, message: "turn its brightness up"},
		"heavy glare":   {faults: []sim.Fault{{Kind: "heavy_glare"}}, message: "glare blots out"},
		"dark bars":     {faults: []sim.Fault{{Kind: "dark_bars"}}, message: "light theme"},
		"out of view":   {faults: []sim.Fault{{Kind: "bump_phone", DyMM: -35}}, message: "outside the camera's picture"},
		"out of reach":  {faults: []sim.Fault{{Kind: "bump_phone", DyMM: -50}, {Kind: "bump_camera", DyMM: -50}}, mostTaps: 4, message: "out of the arm's reach"},
		"lost ground":   {faults: []sim.Fault{{Kind: "lose_ground"}}, mostTaps: 2, message: "not grounded"},
		"closed page":   {faults: []sim.Fault{{Kind: "close_page"}}, after: 5, message: "page was closed"},
		"slipped phone": {faults: []sim.Fault{{Kind: "bump_phone", DxMM: 2}}, after: 16, mostTaps: 60, message: "calibration.max_error_mm"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			const earlier = "the earlier calibration"
			must(t, os.MkdirAll(l.rigFile(""), 0o700))
			must(t, os.WriteFile(l.rigFile("calibration.json"), []byte(earlier), 0o600))
			// A busy host can spoil one look at the pattern, so a fault that comes later gets the time for another.
			wait := "1s"
			if c.after+c.mostTaps > 0 {
				wait = "30s"
			}
			p, url := l.invited("--wait", wait)
			if c.after > 0 {
				must(t, l.bench.Open(t.Context(), sim.Open{URL: url}))
				eventually(t, "the taps to begin", func() bool { return len(l.felt().Touches) >= 1 })
				eventually(t, "more taps", func() bool { return len(l.felt().Touches) >= c.after })
			}
			for _, fault := range c.faults {
				must(t, l.bench.Fault(t.Context(), fault))
			}
			if c.after == 0 {
				must(t, l.bench.Open(t.Context(), sim.Open{URL: url}))
			} else {
				// The stroke that was under way may still land.
				c.mostTaps += l.state().Stylus.Presses + 1
			}

			if _, err := p.outcome(); err == nil || !strings.Contains(p.stderr.String(), c.message) {
				t.Fatalf("it should fail with %q, but gave %v", c.message, err)
			}
			if stylus := l.state().Stylus; stylus.Presses > c.mostTaps || stylus.PressesOutside > 0 || stylus.Down {
				t.Errorf("the stylus did this: %+v", stylus)
			}
			if string(l.file("calibration.json")) != earlier || !strings.Contains(html.UnescapeString(string(l.file("calibration-failed.html"))), c.message) {
				t.Error("the earlier calibration is gone, or the report does not give the cause")
			}
		})
	}
}
