package grbl_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/sim/avr"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/grbl"
)

const imageVariable = "ROBOTHAND_GRBL_IMAGE"

// A step of a script is one of:
//
//	text      send it as a line, and wait for the answer
//	>text     send it as it is
//	+40       listen for 40 ms
//	=ok       listen until a line starts so
//	?         ask for the status, and wait for it
//	RESET     pull the reset pin
//
// A script starts as the port opens. With blank in its name, the EEPROM is.
var scripts = map[string][]string{
	"blank start": {"=Grbl", "+300", "$$", "$I", "+600", "$N", "$H", "$20=1", "G0X1", "G4P0", "?", "RESET", "+300", "$I"},
	"reports": {"+100", "?", "?", "?", "$", "$$", "$G", "$#", "$N", "G0X-1", "$X", "$X", "$10=2", "G92X5", "?", "?",
		"$10=3", "$13=1", "?", "$#", "$G", "$13=0", "$I=rig", "+600", "$I", "$C", "G0X-5", "?", "$C", "+100", "?"},
	"errors": {"+100", "$X", "", "(note) ;x", "g0 x-1", "G4P0", "5", "X", "G1X-2", "G1", "G0G1X-1", "G90G91", "G0X-1X-2", "G4", "G4P-1",
		"G0.5", "G7", "M6", "A1", "P1", "G92", "G10L2P7X1", "G10L3P1X1", "G10X1", "G80X-1", "G80", "G53X-1", "G0G92X1", "G93G1X-3",
		"G38.2F100", "G38.2G91X0F100", "$Z", "$$1", "$7=1", "$0=2", "$1=-1", "$1=", "$1=2x", "$140=1", "$RST=x", "$J=X-1",
		"$J=G1X-1F100", "$J=X5F100", "$JX", "G0" + strings.Repeat("0", 77), "G0" + strings.Repeat("0", 78), ">G0\r\n", "+20", "$G",
		"$HX", "?", "$I", ">\x18", "=Grbl"},
	"offsets": {"+100", "$H", "G10L2P1X-100Y-50", "G0X0Y0", "G4P0", "?", "G10L20P2X1Y2", "G55X3", "G92Y7", "G91Y-2", "G90G20X0.5", "G4P0", "?",
		"G21G53X-20", "G28.1", "G92.1", "G0X0Y0", "G28", "G4P0", "?", "$#", "M2", "$G", "$N0=G91", "+600", ">\x18", "+100", "$N", "$G"},
	"taps": append([]string{"+100", "$H", "?"}, randomTaps(25)...),
	"dwells": {"+100", "$X", "M3", "G4P0.05", "?", "?", "S1000", "G4P0.001", "?", "M5", "G4P0.051", "G4P0.10", "G4P0.15", "G4P0.650", "G4P0.3",
		"M3S300", "G4P0.05", "?", "S600", "G4P0.05", "S300", "G4P0.05", "?", ">G4P0.2\n", "+10", "?", "=ok", ">G4P1\n", "+120", ">\x18", "+200", "M3", "G4P0.05", "?"},
	"feeds": {"+100", "$H", "G1X-30F3000", "G4P0", "G1X-100Y-60F18000", "G4P0", "G93G1X-60F240", "G4P0", "G94G1X-61F300", "G4P0",
		">G1X-80F12000\nX-100\nY-80\nX-80Y-70\nX-100Y-80\nG4P0\n", "=ok", "=ok", "=ok", "=ok", "=ok", "=ok", "G0X-100.0125", "G4P0", "?"},
	"runs on after an error": {"+100", "$H", ">G1X-50\nM3S1000\nG4P0.05\nM5\n", "+200"},
	"soft limit":             {"+100", "$H", ">G0X1\n", "+600", ">?$X\n", "+50", ">\x18", "+100", "?", "$X", ">G1X-100F3000\nG0Y1\n", "=ALARM", "+600", ">\x18", "+100", "?"},
	"hard limit":             {"+100", "$H", "$20=0", "$21=1", "G1X1F300", "=ALARM", "+600", ">\x18", "+100", "?"},
	"reset while moving":     {"+100", "$H", "G1X-100F1200", "+200", ">\x18", "=Grbl", "+50", "G0X-1", ">$H\n", "+100", ">\x18", "=Grbl", "+50", ">$H\n", "+200", ">\x18", "=Grbl", "+50", "$H"},
	"speed reads 0 early":    {"+100", "$H", "G1X-5F1200", "+100", "?", "+75", "?", "+25", "?"},
	"short moves":            append([]string{"+100", "$H", "G0X-100Y-70", "G91"}, randomJogs(40)...),
	"status while homing":    {"+100", ">$H\n", "+100", ">?", "=ok", "?"},
	"hold": {"+100", "$H", "M3S1000", "G1X-20F1200", "+200", "$$", "$#", ">!", "+150", "?", ">G4P0\n", "+100", ">~", "=ok", "?", ">!", "+10", "?", ">~", "M5",
		"$J=G91X-50F1200", "+100", "G0X-1", ">\x85", "+150", "?", ">\x91\x96\x9b", "+10", "?", "G0X-60", "G4P0", ">\x84", "+20", "?", ">~", "+20", "$SLP", "+400", "?", ">\x18", "+100"},
	"idle delay":   {"+100", "$H", "$1=100", "G0X-10", "G4P0", "G0X-20", "G4P0", ">\x18", "+300"},
	"laser":        {"+100", "$H", "$32=1", "G0M3S1000", "G4P0.05", "?", "G1F3000", "G4P0.05", "G1X-10", "G1X-20S0", "G4P0.05", "G1X-30S1000", "G4P0.05", "G0X-40", "G4P0.05", "M5"},
	"probe":        {"+100", "$H", "G38.2X-3F600", "?", "$X", "G38.3X-5", "M3S1000", "G4P0.05", "G38.2X-10", "$X", "M5"},
	"overflow":     {"+100", "$X", ">G4P0.1\n" + strings.Repeat("G90G21G17\n", 20), "+200", "", "$10=3", ">G4P0.1\nG90\nG21\n", "+20", "?", "+200"},
	"full planner": {"+100", "$H", ">G91G1F1200\n" + strings.Repeat("X-1\n", 24) + "G4P0\n", "+1500", "?"},
}

func randomTaps(n int) (steps []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		steps = append(steps,
			fmt.Sprintf(">G0X%.3fY%.3f\nM3S1000\nG4P0.05\nM5\n", -220*random.Float64(), -140*random.Float64()),
			"=ok", "=ok", "=ok", "=ok", "+20", "?")
	}
	return steps
}

// randomJogs are pairs of moves from one step to 20 mm, with a corner between them.
func randomJogs(n int) (steps []string) {
	random := rand.New(rand.NewPCG(3, 4))
	for range n {
		size := 20 * math.Pow(0.001, random.Float64())
		draw := func() float64 { return size * (2*random.Float64() - 1) }
		steps = append(steps, fmt.Sprintf(">X%.3fY%.3f\nX%.3fY%.3f\n", draw(), draw(), draw(), draw()), "=ok", "=ok", "M3S1000", "G4P0.05", "M5", "+20")
	}
	return steps
}

// outcome is what came of one step.
type outcome struct {
	said []string
	took time.Duration
}

func (b *bench) play(step string) (o outcome) {
	b.t.Helper()
	o.took = b.timed(func() {
		switch {
		case step == "RESET":
			b.reset(0)
		case step == "?":
			o.said = []string{b.status()}
		case strings.HasPrefix(step, ">"):
			b.Send(step[1:])
		case strings.HasPrefix(step, "="):
			o.said = b.until(step[1:])
		case strings.HasPrefix(step, "+"):
			n, _ := strconv.Atoi(step)
			o.said = b.listen(time.Duration(n) * ms)
		default:
			o.said = b.ask(step)
		}
	})
	return o
}

func withImage(t *testing.T, b *bench, image string, blank bool) *bench {
	board, err := avr.Start(image, b.gantry, b.Cable)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { board.Close() })
	b.Run, b.reset = board.Run, board.Reset
	if !blank {
		if err := grbl.StoreSettings(&b.Terminal, b.gantry); err != nil {
			t.Fatal(err)
		}
		board.Reset(0)
	}
	return b
}

func TestModelBehavesLikeRealGRBL(t *testing.T) {
	image := os.Getenv(imageVariable)
	if image == "" {
		t.Skipf("set %s to an image of stock GRBL 1.1h, which is not ours to ship", imageVariable)
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			blank, o := strings.Contains(name, "blank"), gantry.Options{Seed: 3}
			model, chip := newBench(t, o).withModel("grbl", blank), withImage(t, newBench(t, o), image, blank)
			var worst time.Duration
			for i, step := range script {
				got, want := model.play(step), chip.play(step)
				if !sameWords(got.said, want.said) || !sameTime(got.took, want.took) {
					t.Errorf("step %d, %q:\nmodel %v %q\nGRBL  %v %q", i, step, got.took, got.said, want.took, want.said)
				}
				worst = max(worst, (got.took - want.took).Abs())
			}
			t.Logf("largest difference in time: %v", worst)
			compareMotion(t, model, chip)
		})
	}
}

func compareMotion(t *testing.T, model, chip *bench) {
	if apart := distance(model.gantry.Pose().Tip, chip.gantry.Pose().Tip); apart > stoppedWithinMM {
		t.Errorf("the heads ended %.3f mm apart", apart)
	}
	if len(model.touches) != len(chip.touches) {
		t.Fatalf("contacts:\nmodel %v\nGRBL  %v", model.touches, chip.touches)
	}
	for i := 0; i+1 < len(model.touches); i += 2 {
		got, want := model.touches[i:], chip.touches[i:]
		if apart := distance(got[0].At, want[0].At); apart > 0.03 {
			t.Errorf("touch %d landed %.3f mm apart", i/2, apart)
		}
		if a, b := got[1].Time-got[0].Time, want[1].Time-want[0].Time; !sameTime(a, b) {
			t.Errorf("touch %d lasted %v, and %v on GRBL", i/2, a, b)
		}
	}
}

// stoppedWithinMM is 10 ms, one of GRBL's segments, at the fastest feed that the scripts interrupt.
const stoppedWithinMM = 0.5

func sameTime(got, want time.Duration) bool { return (got - want).Abs() <= 4*ms+want/50 }

var coordinate = regexp.MustCompile(`-?\d+\.\d+`)

// sameWords wants equal text, but lets a report of where an interrupted move stopped differ a little.
func sameWords(got, want []string) bool {
	a, b := strings.Join(got, "\n"), strings.Join(want, "\n")
	if a == b {
		return true
	}
	if !strings.HasPrefix(a, "<") || coordinate.ReplaceAllString(a, "#") != coordinate.ReplaceAllString(b, "#") {
		return false
	}
	others := coordinate.FindAllString(b, -1)
	for i, number := range coordinate.FindAllString(a, -1) {
		x, _ := strconv.ParseFloat(number, 64)
		y, _ := strconv.ParseFloat(others[i], 64)
		if math.Abs(x-y) > stoppedWithinMM {
			return false
		}
	}
	return true
}
