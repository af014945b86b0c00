package avr_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/sim/avr"
	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/robot"
	"github.com/robothand/robothand/sim/uart"
)

const ms = time.Millisecond

func run(t *testing.T, command ...string) {
	t.Helper()
	if said, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v; the tests need the Debian packages gcc-avr and avr-libc\n%s", command[0], err, said)
	}
}

// exerciser builds testdata/exerciser.c in the form "elf" or "hex".
func exerciser(t *testing.T, form string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "exerciser.")
	run(t, "avr-gcc", "-mmcu=atmega328p", "-Os", "-Wall", "-Wextra", "-Werror", "-o", path+"elf", "testdata/exerciser.c")
	run(t, "avr-objcopy", "-O", "ihex", path+"elf", path+"hex")
	return path + form
}

type uno struct {
	uart.Terminal
	*avr.Board
	t      *testing.T
	gantry *gantry.Gantry
	felt   []desk.Contact
}

func (u *uno) Feel(c desk.Contact) { u.felt = append(u.felt, c) }

func start(t *testing.T, form string) *uno {
	t.Helper()
	u := &uno{t: t}
	u.gantry, u.Cable = gantry.New(gantry.Options{Glass: u}), &uart.Cable{}
	var err error
	if u.Board, err = avr.Start(exerciser(t, form), u.gantry, u.Cable); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := u.Close(); err != nil {
			t.Error(err)
		}
	})
	u.Terminal.Run = u.Board.Run
	u.expect("", "^")
	return u
}

// expect sends commands, and checks the lines that come in 100 ms.
func (u *uno) expect(commands, want string) {
	u.t.Helper()
	u.Send(commands)
	if said, _ := u.ReadUntil(100 * ms); strings.Join(said, " ") != want || u.Err != nil {
		u.t.Errorf("%q: got %q (%v), want %q", commands, said, u.Err, want)
	}
}

func TestEveryFastStepPulseReachesTheGantry(t *testing.T) {
	u := start(t, "hex")
	before := u.gantry.Pose().Tip
	u.expect("s", "")
	if after := u.gantry.Pose().Tip; math.Abs(before.X-after.X-10) > 0.1 || after.Y != before.Y {
		t.Errorf("800 pulses went from %v to %v", before, after)
	}
}

func TestPressIsTimedToTheCycleAndClosesTheProbe(t *testing.T) {
	u := start(t, "elf")
	u.expect("ip", "O C")
	held := u.felt[len(u.felt)-1].Time - u.felt[0].Time
	if held < 40*ms || held > 40*ms+5*time.Microsecond {
		t.Errorf("a 40 ms press lasted %v", held)
	}
	u.expect("i", "O")
}

func TestResetCutsTheOutputsAndSparesTheMemories(t *testing.T) {
	for _, form := range []string{"elf", "hex"} {
		u := start(t, form)
		u.expect("r", "-e")
		u.expect("km", ".")
		u.expect("i", "C")
		u.Reset(150 * ms)
		u.expect("x", "")
		if u.gantry.Pose().StylusDown {
			t.Error("the stylus is down in the bootloader")
		}
		u.expect("", "^")
		u.expect("ri", "KE O")
	}
}

func TestWatchdogResetsTheChipWithItsMends(t *testing.T) {
	u := start(t, "elf")
	u.expect("mw", "^")
	u.expect("ip", "O C")
}

func TestBusyChipHoldsThreeBytes(t *testing.T) {
	start(t, "elf").expect("d123456", "1 2 6")
}

func TestEEPROMWriteTakesItsTime(t *testing.T) {
	u := start(t, "elf")
	u.Send("k")
	if said, early := u.ReadLine(3 * ms); early {
		t.Errorf("answered %q within 3 ms", said)
	}
	u.expect("", ".")
}

func TestCrashIsAnError(t *testing.T) {
	u := start(t, "elf")
	u.Send("j")
	if u.Wait(10 * ms); u.Err == nil || !strings.Contains(u.Err.Error(), "ran out of its memory") {
		t.Errorf("got %v", u.Err)
	}
}

func TestImageThatIsNotGrblRunsBehindThePort(t *testing.T) {
	r, err := robot.Start(robot.Options{Firmware: exerciser(t, "hex"), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if said, err := exec.Command("timeout", "30", "head", "-n1", r.Serial()).Output(); string(said) != "^\n" {
		t.Errorf("opening the port: %q, %v", said, err)
	}
}

func TestBadImageSaysWhatIsWrong(t *testing.T) {
	sound, err := os.ReadFile(exerciser(t, "hex"))
	if err != nil {
		t.Fatal(err)
	}
	foreign, err := os.ReadFile("/bin/true")
	if err != nil {
		t.Fatal(err)
	}
	for want, content := range map[string][]byte{
		"record 1 is not sound": bytes.Replace(sound, []byte("0C94"), []byte("0C95"), 1),
		"cut short":             bytes.SplitAfter(sound, []byte("\n"))[0],
		"holds no program":      []byte(":00000001FF"),
		"does not fit":          []byte(":01800000007F\n:00000001FF"),
		"it is for EM_":         foreign,
	} {
		path := filepath.Join(t.TempDir(), "image")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := avr.Start(path, nil, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFailedBuildNamesThePackages(t *testing.T) {
	image := exerciser(t, "hex")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PATH", "")
	if _, err := avr.Start(image, nil, nil); err == nil || !strings.Contains(err.Error(), "libsimavr-dev") {
		t.Errorf("got %v", err)
	}
}
