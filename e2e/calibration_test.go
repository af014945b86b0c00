package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/space"
)

// calibrated is the line that `calibrate --json` prints.
type calibrated struct {
	Report        string
	Screen        action.Screen
	CameraDelayMs int
	Stylus        model.Stylus
	Seconds       float64
	Notes         []string
}

// calibrateAfresh runs the command on the lab's bench, and leaves its result where the demo will take it.
func (l *lab) calibrateAfresh() (result calibrated) {
	l.t.Helper()
	must(l.t, json.Unmarshal([]byte(succeed(l.t, "calibrate", "--json", "--config", l.config(), "--sim", l.bench.URL)), &result))
	return result
}

// missesMM taps through the rig, a third of the time at 2 mm from the screen's edge, and gives what the phone felt of each.
func (l *lab) missesMM(seed uint64, taps int) (misses []float64) {
	l.t.Helper()
	must(l.t, os.WriteFile(l.rigFile("bench"), []byte(l.parts.Serial), 0o600))
	l.showBlank()
	l.demo()
	l.startHistory()
	const margin = 2 * phone.WidthPx / phone.WidthMM
	inner := action.Screen{Width: phone.WidthPx - 64, Height: phone.HeightPx - 64, CornerRadius: phone.CornerRadiusPx}
	random, points := rand.New(rand.NewPCG(seed, 1)), randomPoints(seed, inner, taps)
	for i, p := range points {
		for i%3 == 0 && inner.Contains(p) && p.X > 0 && p.Y > 0 {
			if p = points[i]; random.IntN(2) == 0 {
				p.X = float64(random.IntN(2) * inner.Width)
			} else {
				p.Y = float64(random.IntN(2) * inner.Height)
			}
		}
		points[i] = action.Point{X: p.X + margin, Y: p.Y + margin}
		l.commit(tapAt(points[i].X, points[i].Y))
	}
	l.checkInvariants()
	for i, touch := range l.felt().Touches {
		misses = append(misses, phone.DistanceMM(touch.Start(), space.ScreenPx(points[i])))
	}
	return misses
}

// expectTapsWithin also wants the calibration to have kept to the page, and not to have dragged.
func (l *lab) expectTapsWithin(mm float64, taps int) {
	l.t.Helper()
	if stylus := l.state().Stylus; stylus.PressesOutside > 0 || stylus.Drags > 0 {
		l.t.Errorf("while calibrating, the stylus did this: %+v", stylus)
	}
	if worst := slices.Max(l.missesMM(1, taps)); worst > mm {
		l.t.Errorf("a tap missed by %.2f mm", worst)
	} else {
		l.t.Logf("the worst of %d taps missed by %.3f mm", taps, worst)
	}
}

func (l *lab) file(name string) []byte {
	l.t.Helper()
	text, err := os.ReadFile(l.rigFile(name))
	must(l.t, err)
	return text
}

// invited starts `calibrate` as a person would, and gives the address that it asks them to open.
func (l *lab) invited(args ...string) (p *process, url string) {
	l.t.Helper()
	p = start(l.t, append([]string{"calibrate", "--json", "--config", l.config()}, args...)...)
	address := regexp.MustCompile(`▀[\s\S]*  (http://127.0.0.1:\d+/\w{12}/)\n`)
	eventually(l.t, "the QR code and its address", func() bool { return address.MatchString(p.stderr.String()) })
	return p, address.FindStringSubmatch(p.stderr.String())[1]
}

// outcome waits for a command to end by itself.
func (p *process) outcome() (stdout []byte, err error) {
	stdout, _ = io.ReadAll(p.stdout)
	return stdout, p.cmd.Wait()
}

func TestCalibrationMeasuresTheRigAndVerifiesWithoutChange(t *testing.T) {
	t.Parallel()
	l := newLab(t, "--seed", "6")
	result := l.calibrateAfresh()
	// The times are upper bounds, which only a busy host loosens.
	if s := result.Screen; s.Width != phone.WidthPx || s.Height != phone.HeightPx || s.CornerRadius < 85 || s.CornerRadius > 100 ||
		result.CameraDelayMs < 60 || result.Stylus.PressMs < 14 || result.Stylus.LiftMs < 14 {
		t.Errorf("measured %+v", result)
	}
	report := string(l.file("calibration.html"))
	for _, part := range []string{"Calibration passed", "Error map", "histogram", "data:image/jpeg;base64,"} {
		if !strings.Contains(report, part) || strings.Contains(report, "ZgotmplZ") {
			t.Errorf("the report lacks %q, or has a value that its template refused", part)
		}
	}
	m, err := model.Load(l.rigFile("calibration.json"))
	must(t, err)
	if m.Marker == nil || len(m.Outline) == 0 || !m.SeesMarker(m.Arm.Clear) {
		t.Errorf("the rig can't work by sight: %v", result.Notes)
	}

	saved, verify := l.file("calibration.json"), []string{"calibrate", "verify", "--config", l.config(), "--sim", l.bench.URL}
	if said := succeed(t, verify...); !strings.Contains(said, "fresh taps") {
		t.Errorf("verify said %q", said)
	}
	presses := l.state().Stylus.Presses
	succeed(t, append(verify, "--camera-only")...)
	must(t, l.bench.Fault(t.Context(), sim.Fault{Kind: "bump_phone", DxMM: 1, DyMM: 1}))
	for _, args := range [][]string{append(verify, "--camera-only"), verify} {
		if _, stderr, err := run(t, args...); err == nil || !strings.Contains(stderr, "has moved") {
			t.Errorf("after a bump, %v gave %v: %s", args, err, stderr)
		}
	}
	if l.state().Stylus.Presses != presses || !bytes.Equal(saved, l.file("calibration.json")) {
		t.Error("a check touched the glass, or changed the calibration")
	}
	must(t, l.bench.Fault(t.Context(), sim.Fault{Kind: "bump_phone", DxMM: -1, DyMM: -1}))
	l.expectTapsWithin(0.25, 12)
}

func TestTheRealPageCalibratesInChromium(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("install chromium to run the real calibration page")
	}
	l := newLab(t, "--seed", "7")
	p, url := l.invited()
	must(t, l.bench.Open(t.Context(), sim.Open{URL: url, Browser: "chromium"}))
	said, err := p.outcome()
	must(t, err)
	t.Logf("%s", said)
	l.expectTapsWithin(0.25, 9)
}

func TestAHeadWithNoMarkerCalibratesAndIsToldWhatItLoses(t *testing.T) {
	long(t)
	l := newLab(t, "--seed", "8")
	l.fault("peel_marker")
	if notes := l.calibrateAfresh().Notes; !strings.Contains(strings.Join(notes, " "), "robothand calibrate marker") {
		t.Errorf("it was told %q", notes)
	}
}

// TestCalibrationCampaign measures the accuracy that the docs state.
func TestCalibrationCampaign(t *testing.T) {
	flags, asked := os.LookupEnv("ROBOTHAND_CAMPAIGN")
	if !asked {
		t.Skip(`set ROBOTHAND_CAMPAIGN to "" or to the flags of a bench, to calibrate and tap 20 seeds; it takes about 10 minutes`)
	}
	var (
		mu              sync.Mutex
		misses, seconds []float64
	)
	t.Run("seed", func(t *testing.T) {
		for seed := range uint64(20) {
			t.Run(fmt.Sprint(seed+1), func(t *testing.T) {
				t.Parallel()
				l := newLab(t, append([]string{"--seed", fmt.Sprint(seed + 1)}, strings.Fields(flags)...)...)
				result := l.calibrateAfresh()
				own := l.missesMM(seed, 30)
				t.Logf("worst %.3f mm; %+v", slices.Max(own), result)
				mu.Lock()
				defer mu.Unlock()
				misses, seconds = append(misses, own...), append(seconds, result.Seconds)
			})
		}
	})
	if len(misses) == 0 {
		t.Fatal("no seed was measured")
	}
	slices.Sort(misses)
	slices.Sort(seconds)
	p99, worst := misses[len(misses)*99/100], slices.Max(misses)
	t.Logf("%d taps: median %.3f mm, 99th percentile %.3f mm, worst %.3f mm. Calibration: median %.1f s, longest %.1f s",
		len(misses), misses[len(misses)/2], p99, worst, seconds[len(seconds)/2], slices.Max(seconds))
	if worst > 0.5 || flags == "" && (p99 > 0.25 || worst > 0.4) {
		t.Error("that is beyond the bound")
	}
}
