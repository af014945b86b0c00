package grbl_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/sim/gantry"
)

const banner = "Grbl 1.1h ['$' for help]"

func TestOKMeansParsedNotDone(t *testing.T) {
	b := homedStock(t)
	b.do("G0 X-200")
	b.Wait(100 * ms)
	b.wantStatus("<Run")

	b.Send("G4 P5\n")
	b.Wait(1000 * ms)
	b.Send("\x18")
	b.want(b.listen(150*ms), "ok", "", banner)

	b.want(b.ask("G38.2 X-199 F600"), "ALARM:5", "[PRB:0.000,0.000,0.000:0]", "ok")
	b.ask("$X")
	b.gantry.StickSensor()
	b.want(b.ask("G38.2 X-190"), "ALARM:4", "ok")
}

func TestRejectedMoveIsFollowedByATapInTheWrongPlace(t *testing.T) {
	b := homedStock(t)
	b.Send("G1 X-50\nM3 S1000\nG4 P0.05\nM5\n")
	b.want(b.listen(200*ms), "error:22", "ok", "ok", "ok")
	if len(b.touches) != 2 || distance(b.touches[0].At, b.gantry.BedAt(-1, -1)) > 0.15 {
		t.Errorf("felt %v", b.touches)
	}
}

func TestBuffersAreSmallAndSilent(t *testing.T) {
	b := homedStock(t)
	b.Send("G4 P0.1\n")
	b.Wait(5 * ms)
	b.Send(strings.Repeat("G90\n", 40))
	if said := b.listen(200 * ms); len(said) != 1+128/4 {
		t.Errorf("%d answers", len(said))
	}
	b.do("G" + strings.Repeat("0", 78))
	b.want(b.ask("G"+strings.Repeat("0", 79)), "error:11")
	b.Send("G90\r\n")
	b.want(b.listen(20*ms), "ok", "ok")
}

func TestOnlyAResetLiftsAForgottenStylus(t *testing.T) {
	b := homedStock(t)
	b.do("M3 S1000")
	b.Send("!")
	b.Wait(30_000 * ms)
	b.wantStatus("<Hold:0|MPos:-1.000,-1.000,-1.000|FS:0,1000|Pn:P")
	b.Send("\x18")
	b.want(b.listen(16*ms), "", banner)
	b.do("M3", "G4 P0.1")
	if len(b.touches) != 2 {
		t.Errorf("want one touch, and none from a bare M3; felt %v", b.touches)
	}
}

func TestResetAtSpeedLosesThePosition(t *testing.T) {
	b := homedStock(t)
	b.do("G0 X-200")
	b.Wait(200 * ms)
	b.Send("\x18")
	b.want(b.listen(1000*ms), "ALARM:3", "", banner, "[MSG:'$H'|'$X' to unlock]")
	b.want(b.ask("G0 X-100"), "error:9")
	b.ask("$X")
	b.do("G0 X-100", "G4 P0")
	if off := distance(b.gantry.Pose().Tip, b.gantry.BedAt(-100, -1)); off < 0.5 {
		t.Errorf("only %.2f mm off after a dead stop", off)
	}
}

func TestDwellRoundsUpAndDelaysTheStatus(t *testing.T) {
	b := homedStock(t)
	if took := b.timed(func() { b.do("G4 P0.051") }); took < 100*ms || took > 105*ms {
		t.Errorf("a 51 ms dwell took %v", took)
	}
	b.Send("G4 P0.2\n")
	b.Wait(5 * ms)
	if took := b.timed(func() { b.status() }); took < 45*ms || took > 56*ms {
		t.Errorf("? was answered after %v", took)
	}
}

func TestIdleDelayBlocksAfterEveryMove(t *testing.T) {
	b := homedStock(t)
	brisk := b.timed(func() { b.do("G0 X-11", "G4 P0") })
	b.do("$1=100")
	if extra := b.timed(func() { b.do("G0 X-21", "G4 P0") }) - brisk; (extra - 100*ms).Abs() > 2*ms {
		t.Errorf("$1=100 added %v", extra)
	}
}

func TestLaserModePressesOnlyUnderG1AndLiftsInMotion(t *testing.T) {
	b := homedStock(t)
	b.do("$32=1", "G0 M3 S1000", "G4 P0.1")
	if len(b.touches) > 0 {
		t.Fatalf("felt %v under G0", b.touches)
	}
	b.do("G1 X-40 F6000", "X-80 S0", "G4 P0")
	// The tip clears 15 ms after X-40, still at 100 mm/s.
	if len(b.touches) != 2 || distance(b.touches[1].At, b.gantry.BedAt(-41.5, -1)) > 0.2 {
		t.Errorf("felt %v", b.touches)
	}
}

func TestWritingASettingDropsTheBytesBehindIt(t *testing.T) {
	benches := []*bench{newBench(t, gantry.Options{}).withModel("grbl", false)}
	if image := os.Getenv(imageVariable); image != "" {
		benches = append(benches, withImage(t, newBench(t, gantry.Options{}), image, false))
	}
	for _, b := range benches {
		b.listen(100 * ms)
		b.Send("$110=12345\n" + strings.Repeat("\n", 100))
		if said := b.listen(200 * ms); len(said) > 70 {
			t.Errorf("%d of 101 lines were answered", len(said))
		}
	}
}

func TestBlankEEPROMComplainsOnceAndKeepsItsSettings(t *testing.T) {
	b := newBench(t, gantry.Options{}).withModel("grbl", true)
	said := b.until("Grbl")
	if said[0] != "error:7" || !slices.Contains(said, "$100=250.000") {
		t.Errorf("first start: %q", said)
	}
	b.listen(100 * ms)
	b.do("$100=80")
	b.reset(500 * ms)
	b.Send("$I\n")
	b.want(b.listen(600*ms), "", banner)
	if said := b.ask("$$"); !slices.Contains(said, "$100=80.000") {
		t.Errorf("after a reset: %q", said)
	}
}

func TestSoftLimitSilencesTheBoardUntilAReset(t *testing.T) {
	b := homedStock(t)
	b.Send("G0 X1\n")
	b.want(b.listen(600*ms), "ALARM:2", "[MSG:Reset to continue]")
	b.Send("?$X\n")
	b.want(b.listen(600 * ms))
	b.Send("\x18")
	b.want(b.listen(50*ms), "ok", "", banner, "[MSG:'$H'|'$X' to unlock]")
}

func TestHomingFailsWhenTheSwitchesAreWiredWrong(t *testing.T) {
	for setting, want := range map[string]string{"$3=4": "ALARM:9", "$5=1": "ALARM:8"} {
		b := newBench(t, gantry.Options{}).withModel("grbl", false)
		b.listen(100 * ms)
		b.do(setting)
		b.want(b.ask("$H"), want, "ok")
	}
}

func TestDialectsAskForHomingInTheirOwnWay(t *testing.T) {
	hal := newBench(t, gantry.Options{}).withModel("grblhal", false)
	hal.want(hal.listen(100 * ms)[2:], "ALARM:11", "[MSG:Homing cycle required]")
	hal.want(hal.ask("$X"), "error:46")

	fluid := newBench(t, gantry.Options{}).withModel("fluidnc", false)
	fluid.until("Grbl")
	fluid.want(fluid.listen(100*ms), "[MSG:INFO: ALARM: Unhomed]", "ALARM:14")
	fluid.do("$H")
	fluid.Send("G0 X1\n")
	fluid.until("[MSG:Reset")
	fluid.Send("\x18")
	fluid.until("Grbl")
	fluid.wantStatus("<Idle")
}

func TestOnlyStockGRBLFeedsTheBeltsOfACoreXY(t *testing.T) {
	for dialect, want := range map[string]time.Duration{"grbl": 1414 * ms, "grblhal": 1000 * ms} {
		b := homed(t, dialect, gantry.Options{Machine: "corexy"})
		if took := b.timed(func() { b.do("G1 X-11 F600", "G4 P0") }); (took - want).Abs() > 15*ms {
			t.Errorf("%s: 10 mm at 10 mm/s took %v", dialect, took)
		}
	}
}

func TestGrblHALErrorsStickUntilAnEmptyLine(t *testing.T) {
	b := homed(t, "grblhal", gantry.Options{})
	b.Send("G1 X-50\nM3 S1000\nG4 P0.05\n\nM5\r\n")
	b.want(b.listen(200*ms), "error:22", "error:22", "error:22", "ok", "ok")
	b.wantStatus("|Bf:100,1024|")
	b.Send("\x18")
	b.want(b.listen(20*ms), "", "GrblHAL 1.1f ['$' or '$HELP' for help]")
	if len(b.touches) > 0 {
		t.Errorf("felt %v", b.touches)
	}
}

func TestFluidNCDwellsFinelyAndKeepsItsSettings(t *testing.T) {
	b := homed(t, "fluidnc", gantry.Options{})
	if took := b.timed(func() { b.do("G4 P0.012") }); took < 12*ms || took > 15*ms {
		t.Errorf("a 12 ms dwell took %v", took)
	}
	b.Send("$110=100\n$1=255\n$10=3\n")
	b.want(b.listen(50*ms), "error:162", "[MSG:ERR: Setting is read-only]", "error:3", "[MSG:ERR: No such $ command]", "ok")
	b.Send("$H\n")
	b.Wait(50 * ms)
	b.wantStatus("<Home")
}
