package native

import (
	"cmp"
	"context"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/mcu"
	"github.com/robothand/robothand/sim/avr"
	"github.com/robothand/robothand/sim/gantry"
	hosted "github.com/robothand/robothand/sim/native"
	"github.com/robothand/robothand/sim/uart"
)

const (
	ms         = time.Millisecond
	bootloader = 500 * ms
)

// imagePath is the real AVR image.
var imagePath string

func TestMain(m *testing.M) {
	// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	dir, err := os.MkdirTemp("", "firmware")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if imagePath, err = mcu.Build(context.Background(), dir); err != nil {
		panic(err)
	}
	m.Run()
}

// build is the parts of a bench.
type build struct {
	gantry.Options
	// image runs the AVR image under the emulator, in place of the host's build of its core.
	image bool
	// imagePath replaces the image.
	imagePath string
	adjust    func(*configs.Config)
}

// bench is a driver, a board and its mechanics on one made-up clock, which
// stands still while any of them computes. So load on the host changes nothing.
type bench struct {
	*Board
	t      *testing.T
	config configs.Config
	epoch  time.Time
	// The background ends with running.
	background sync.WaitGroup
	running    context.Context

	mu     sync.Mutex
	gantry *gantry.Gantry
	chip   interface {
		Run(until time.Duration) error
		Reset(delay time.Duration)
		Close() error
	}
	cable   uart.Cable
	port    *port
	touches []touch
	// damages reports whether a byte is to be lost or garbled; mute loses all that the host sends.
	damages func() bool
	mute    bool
	random  *rand.Rand
}

// onBench runs a test with a board that has homed.
func onBench(t *testing.T, parts build, test func(*bench)) {
	t.Helper()
	powered(t, parts, func(b *bench) {
		b.must(b.Prepare(b.t.Context()))
		test(b)
	})
}

// onBoth runs it on both builds of the firmware.
func onBoth(t *testing.T, parts build, test func(*bench)) {
	t.Helper()
	t.Run("host", func(t *testing.T) { onBench(t, parts, test) })
	parts.image = true
	t.Run("avr", func(t *testing.T) { onBench(t, parts, test) })
}

func powered(t *testing.T, parts build, test func(*bench)) {
	t.Helper()
	b := &bench{t: t, random: rand.New(rand.NewPCG(1, 2))}
	var err error
	b.config, err = configs.Default().Fitted(cmp.Or(parts.Machine, configs.Cartesian), parts.Stylus)
	b.must(err)
	if b.config.Stylus.Sensor = !parts.NoSensor; parts.NoSwitches {
		b.config.Machine.Homing = configs.NoHoming
	}
	if parts.adjust != nil {
		parts.adjust(&b.config)
	}
	parts.Seed, parts.Stylus, parts.Glass = 7, b.config.Stylus.Kind, b
	b.gantry = gantry.New(parts.Options)
	// The emulator starts outside the made-up clock, which would wait for ever on its log.
	if parts.image {
		b.chip, err = avr.Start(cmp.Or(parts.imagePath, imagePath), b.gantry, &b.cable)
		b.must(err)
	} else {
		b.chip = hosted.New(b.gantry, &b.cable)
	}
	defer b.chip.Close()
	synctest.Test(t, func(t *testing.T) {
		b.t, b.epoch = t, time.Now()
		ctx, stop := context.WithCancel(context.Background())
		b.running = ctx
		b.background.Go(b.pace)
		defer b.background.Wait()
		defer stop()
		b.newHost()
		defer func() { b.must(b.Close()) }()
		test(b)
	})
}

func (b *bench) pace() {
	for b.running.Err() == nil {
		time.Sleep(ms)
		b.with(func() {
			now := time.Since(b.epoch)
			if now > time.Hour {
				panic("the test has hung")
			}
			if err := b.chip.Run(now); err != nil {
				b.t.Error(err)
			}
			if said := b.garble(b.cable.ToHost.Take(now)); b.port != nil && len(said) > 0 {
				b.port.said <- said
			}
		})
	}
}

func (b *bench) with(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func (b *bench) garble(data []byte) (kept []byte) {
	for _, sent := range data {
		if b.damages == nil || !b.damages() {
			kept = append(kept, sent)
		} else if b.random.IntN(2) == 0 {
			kept = append(kept, sent^1<<b.random.IntN(8))
		}
	}
	return kept
}

// newHost replaces the driver, as a new process would.
func (b *bench) newHost() {
	if b.Board != nil {
		b.must(b.Close())
	}
	b.Board = New(Options{Board: b.config.Board, Machine: b.config.Machine, Stylus: b.config.Stylus})
	b.open = func() (io.ReadWriteCloser, error) {
		p := &port{bench: b, said: make(chan []byte, 1000)}
		b.with(func() {
			b.chip.Reset(bootloader)
			b.port, b.mute = p, false
		})
		return p, nil
	}
}

type port struct {
	*bench
	said chan []byte
}

func (p *port) Read(into []byte) (int, error) {
	said, open := <-p.said
	if !open {
		return 0, io.EOF
	}
	return copy(into, said), nil
}

func (p *port) Write(data []byte) (int, error) {
	p.with(func() {
		if !p.mute {
			p.cable.ToBoard.Send(time.Since(p.epoch), p.garble(data)...)
		}
	})
	return len(data), nil
}

func (p *port) Close() error {
	p.with(func() {
		p.port = nil
		close(p.said)
	})
	return nil
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
