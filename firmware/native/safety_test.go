package native

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/sim/gantry"
)

func longPress(b *bench) firmware.Stroke {
	return firmware.Stroke{At: b.onScreen(0, 0), Hold: 5 * time.Second, Presses: 1}
}

func onEveryStylus(t *testing.T, test func(*bench)) {
	for _, o := range []gantry.Options{{Stylus: configs.Solenoid}, {Stylus: configs.Servo}, {Stylus: configs.ZStylus}, {Machine: configs.Delta}} {
		t.Run(o.Machine+o.Stylus, func(t *testing.T) {
			t.Parallel()
			if o.Stylus == configs.ZStylus { // the delta tries the image's way of lifting by joints
				onBench(t, build{Options: o}, test)
			} else {
				onBoth(t, build{Options: o}, test)
			}
		})
	}
}

// cutShort interrupts a stroke, and returns its error and how long the stylus then stayed down.
func (b *bench) cutShort(ctx context.Context, s firmware.Stroke, interrupt func()) (stayed time.Duration, err error) {
	b.t.Helper()
	before := len(b.felt())
	when := b.onceDown(500*ms, interrupt)
	report, err := b.Stroke(ctx, s)
	time.Sleep(time.Until(report.Up))
	felt := b.felt()[before:]
	if !report.Sent || report.Finished || len(felt) != 1 || b.pose().StylusDown {
		b.t.Fatalf("got %+v, %v, and the glass felt %d touches, or feels one still", report, err, len(felt))
	}
	return felt[0].up.Sub(when()), err
}

func TestStylusIsUpWithin250msOfTheHostsDeath(t *testing.T) {
	onEveryStylus(t, func(b *bench) {
		stayed, err := b.cutShort(b.t.Context(), longPress(b), func() { b.mute = true })
		b.t.Logf("up after %v", stayed)
		if stayed > 250*ms || !errors.Is(err, firmware.ErrNotReady) {
			b.t.Errorf("stayed down for %v, and got %v", stayed, err)
		}
	})
}

func TestStylusComesUpAfterAResetWithNoHost(t *testing.T) {
	onEveryStylus(t, func(b *bench) {
		stayed, err := b.cutShort(b.t.Context(), longPress(b), func() { b.mute = true; b.chip.Reset(bootloader) })
		if stayed > bootloader+150*ms || !errors.Is(err, firmware.ErrNotReady) {
			b.t.Errorf("stayed down for %v, and got %v", stayed, err)
		}
		b.must(b.Prepare(b.t.Context()))
		b.tap(b.onScreen(0.1, 0.1))
	})
}

func TestStallOf100msCutsNoPress(t *testing.T) {
	for _, stylus := range configs.Styluses() {
		onBench(t, build{Options: gantry.Options{Stylus: stylus}}, func(b *bench) {
			// The stalls begin at every phase of the pings.
			b.background.Go(func() {
				for b.running.Err() == nil {
					time.Sleep(41 * ms)
					b.with(func() { b.cable.ToBoard.Send(time.Since(b.epoch)+100*ms, frameEnd) })
					time.Sleep(100 * ms)
				}
			})
			if report, err := b.Stroke(b.t.Context(), longPress(b)); err != nil || !report.Finished || b.felt()[0].lasted() < 5*time.Second {
				b.t.Errorf("%s: got %+v, %v", stylus, report, err)
			}
		})
	}
}

func TestCancelAndStopHaltAFastSwipeAndKeepThePosition(t *testing.T) {
	onEveryStylus(t, func(b *bench) {
		swipe := firmware.Stroke{At: b.onScreen(-0.5, -0.3), To: new(b.onScreen(0.5, 0.3)), Hold: 800 * ms}
		ctx, cancel := context.WithCancel(b.t.Context())
		defer cancel()
		for _, c := range []struct {
			ctx       context.Context
			interrupt func()
			want      error
		}{{ctx, cancel, context.Canceled}, {b.t.Context(), b.gantry.PressStop, firmware.ErrStopped}} {
			stayed, err := b.cutShort(c.ctx, swipe, c.interrupt)
			if !errors.Is(err, c.want) || stayed > b.planner.lift+60*ms {
				b.t.Errorf("stayed down for %v, and got %v; want %v", stayed, err, c.want)
			}
			halted := b.Position()
			if b.with(b.gantry.Mend); errors.Is(err, firmware.ErrStopped) {
				b.must(b.Prepare(b.t.Context()))
			}
			if off := apart(b.pose().Tip, b.onBed(halted)); off > 0.25 {
				b.t.Errorf("the head is %.2f mm from where it was said to halt", off)
			}
			b.tap(swipe.At)
		}
	})
}

func TestCancelledTravelBrakesWithoutLosingAStep(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		for after := 5 * ms; after < 500*ms; after += 37 * ms {
			b.tap(b.onScreen(-0.5, -0.5))
			ctx, cancel := context.WithTimeout(b.t.Context(), after)
			began := time.Now()
			report, err := b.Stroke(ctx, tapAt(b.onScreen(0.5, 0.5)))
			cancel()
			if report.Sent || !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > after+100*ms {
				b.t.Fatalf("cancelled after %v, got %+v, %v after %v", after, report, err, time.Since(began))
			}
		}
	})
}

func TestWatchdogLiftsAHungBoardAndTheRecordSurvives(t *testing.T) {
	hang, err := filepath.Abs("testdata/hang.c")
	sources, _ := filepath.Glob("../mcu/*/*.c")
	image := filepath.Join(t.TempDir(), "hangs.elf")
	said, built := exec.Command("avr-gcc", append(sources, hang, "@../mcu/uno/flags", "-o", image)...).CombinedOutput()
	if err := errors.Join(err, built); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	onBench(t, build{image: true, imagePath: image}, func(b *bench) {
		press := longPress(b)
		press.ID = 5
		stayed, err := b.cutShort(b.t.Context(), press, b.gantry.PressStop)
		if stayed < 50*ms || stayed > 100*ms || !errors.Is(err, firmware.ErrNotReady) {
			b.t.Errorf("stayed down for %v, and got %v", stayed, err)
		}
		b.with(b.gantry.Mend)
		b.checkRecall(5, true, false)
	})
}

func TestDeadlinePassesOnTheBoardsClock(t *testing.T) {
	onBoth(t, build{}, func(b *bench) {
		here, there := b.onScreen(-0.5, 0), b.onScreen(0.5, 0)
		for slack, runs := range map[time.Duration]bool{-30 * ms: false, 30 * ms: true} {
			b.must(b.MoveTo(b.t.Context(), here))
			s, before := tapAt(there), len(b.felt())
			s.Deadline = time.Now().Add(b.planner.MoveTime(here, there) + slack)
			report, err := b.Stroke(b.t.Context(), s)
			time.Sleep(200 * ms)
			if report.Sent != runs || errors.Is(err, firmware.ErrExpired) == runs || (len(b.felt()) > before) != runs || b.Check() != nil {
				b.t.Errorf("with %v to spare, got %+v, %v", slack, report, err)
			}
		}
	})
}

func TestDutyBudgetKeepsTheCoilFromBurningOut(t *testing.T) {
	onBench(t, build{}, func(b *bench) {
		press := longPress(b)
		for _, press.Hold = range []time.Duration{15 * time.Second, 5 * time.Second, 5 * time.Second, 15 * time.Second, 15 * time.Second} {
			if report, err := b.Stroke(b.t.Context(), press); err != nil || report.Contacts[0] < press.Hold*99/100 {
				b.t.Fatalf("got %+v, %v", report, err)
			}
		}
		press.Deadline = time.Now().Add(time.Second)
		if report, err := b.Stroke(b.t.Context(), press); report.Sent || !errors.Is(err, firmware.ErrExpired) || !strings.Contains(err.Error(), "cool") {
			b.t.Errorf("a hot coil got %+v, %v", report, err)
		}
		for range 1000 {
			b.tap(press.At)
		}
		b.with(func() {
			if hottest := b.gantry.Wear().Hottest; hottest > 0.85 {
				b.t.Errorf("the coil reached %.2f of what burns it", hottest)
			}
		})
	})
}

func TestHoldingPowerSparesTheCoil(t *testing.T) {
	onBoth(t, build{adjust: func(c *configs.Config) { c.Stylus.HoldPower = 300 }}, func(b *bench) {
		press := longPress(b)
		press.Hold = 2 * time.Second
		report, err := b.Stroke(b.t.Context(), press)
		b.must(err)
		b.checkTap(b.felt()[0], press.At, report)
		b.with(func() {
			if hottest := b.gantry.Wear().Hottest; hottest > 0.01 { // full power gives 0.066
				b.t.Errorf("the coil reached %.3f of what burns it", hottest)
			}
		})
	})
}
