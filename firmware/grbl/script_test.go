package grbl

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	model "github.com/robothand/robothand/sim/grbl"
	"github.com/robothand/robothand/sim/uart"
	"github.com/robothand/robothand/space"
)

func TestEveryScriptFitsTheBufferHoldsLongEnoughAndReleases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := referencePlanner()
		b.origin, b.laser = kinematics.Joints{-2000, -2000}, rapid.Bool().Draw(t, "laser")
		b.Press = time.Duration(rapid.IntRange(1, 1000).Draw(t, "press")) * ms
		b.Lift = time.Duration(rapid.IntRange(1, 1000).Draw(t, "lift")) * ms
		b.Stylus.HoldPower = rapid.SampledFrom([]int{0, 1000}).Draw(t, "hold power")
		stroke := firmware.Stroke{
			At:      middle,
			Hold:    time.Duration(rapid.IntRange(0, 15_000).Draw(t, "hold")) * ms,
			Gap:     time.Duration(rapid.IntRange(0, 500).Draw(t, "gap")) * ms,
			Presses: rapid.IntRange(1, 2).Draw(t, "presses"),
		}
		if stroke.Presses == 1 && rapid.Bool().Draw(t, "swipe") {
			stroke.To = &space.ArmMM{X: rapid.Float64Range(1, 219).Draw(t, "x"), Y: 70}
		}
		sc, err := b.plan(stroke)
		if stroke.Presses == 2 && errors.Is(err, firmware.ErrUnsupported) && max(b.Press, b.Lift) > 100*ms {
			return
		}
		text := text(sc.steps)
		if err != nil || len(text) > 127 || !strings.HasSuffix(text, releaseLine+"\n") || sc.contact < stroke.Hold-time.Microsecond {
			t.Fatalf("%q holds %v, with %v", text, sc.contact, err)
		}
		timed := sc.withTimedQueries(len(sc.steps), 115200)
		if rest, ok := strings.CutPrefix(timed, text); !ok || len(timed) > maxWrite || strings.NewReplacer(fillerByte, "", queryByte, "").Replace(rest) != "" {
			t.Fatalf("the script became %q", timed)
		}
	})
}

func TestStreamNeverOverfillsTheBufferNorPartsAPressFromItsRelease(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, err := configs.Default().Fitted(rapid.SampledFrom(configs.Machines()).Draw(t, "machine"), rapid.SampledFrom(configs.Styluses()).Draw(t, "stylus"))
		if err != nil {
			t.Fatal(err)
		}
		p := planner{Mechanics: firmware.NewMechanics(c.Machine, c.Stylus, kinematics.Tuning{}), origin: kinematics.Joints{-220, -140, -30}, laser: rapid.Bool().Draw(t, "laser")}
		point := func() space.ArmMM {
			at := c.Machine.Middle()
			return space.ArmMM{X: at.X + rapid.Float64Range(-85, 85).Draw(t, "x"), Y: at.Y + rapid.Float64Range(-48, 48).Draw(t, "y")}
		}
		stroke := firmware.Stroke{At: point(), Hold: time.Duration(rapid.IntRange(0, 15_000).Draw(t, "hold")) * ms, Presses: rapid.IntRange(0, 2).Draw(t, "presses")}
		if to := point(); stroke.Presses == 0 {
			stroke.To = &to
		}
		s := stream{steps: mustPlan(t, p, stroke).steps}
		for ; s.acked < len(s.steps); s.acked++ {
			s.next()
			if held := text(s.steps[s.acked:s.sent]); held == "" || len(held) > 127 || strings.Contains(held, "NaN") || strings.Contains(held, "Inf") {
				t.Fatalf("the board holds %q", held)
			}
			down := false
			for _, sent := range s.steps[:s.sent] {
				down = sent.presses || down && !sent.releases
			}
			if down && stroke.To == nil {
				t.Fatalf("%q leaves the stylus down", text(s.steps[:s.sent]))
			}
		}
	})
}

type felt []desk.Contact

func (f *felt) Feel(c desk.Contact) { *f = append(*f, c) }

// The host plays no part here: this is what the board does alone with a tap in
// which one byte is lost or has one bit flipped.
func TestNoDamagedByteDragsATapOrKeepsTheStylusDownForGood(t *testing.T) {
	var contacts felt
	dialect, err := model.DialectNamed("grbl")
	if err != nil {
		t.Fatal(err)
	}
	machine, cable := gantry.New(gantry.Options{Glass: &contacts}), new(uart.Cable)
	board := model.New(dialect, machine, cable, false)
	defer board.Close()
	term := uart.Terminal{Cable: cable, Run: board.Run}
	run := func(text string, takes time.Duration) { term.Send(text); term.Wait(takes) }

	b := referencePlanner()
	text := text(mustPlan(t, b, firmware.Stroke{At: middle}).steps)
	run("", time.Second)
	run("$H\n", 20*time.Second)
	touches := 0
	for i := range len(text) {
		for bit := range 9 {
			damaged := text[:i] + text[i+1:]
			if bit < 8 {
				damaged = text[:i] + string([]byte{text[i] ^ 1<<bit}) + text[i+1:]
			}
			contacts = nil
			run(modesLine+"\nG53G0"+b.axisWords(kinematics.Joints{middle.X, middle.Y})+"\n"+arriveLine+"\n", time.Second)
			run(damaged, 1500*ms)
			// Only the host can end a dwell that has lost its point, or a feed hold.
			needsHost := text[i] == '.' || strings.Contains(damaged, "!")
			if machine.Pose().StylusDown && !needsHost {
				t.Errorf("%q left the stylus down", damaged)
			}
			for _, c := range contacts {
				if math.Hypot(c.At.X-contacts[0].At.X, c.At.Y-contacts[0].At.Y) > 0.01 {
					t.Fatalf("%q dragged", damaged)
				}
			}
			touches += min(len(contacts), 1)
			run(resetByte, time.Second)
		}
	}
	if term.Err != nil || touches < len(text) {
		t.Fatalf("only %d taps touched at all, with %v", touches, term.Err)
	}
}
