package grbl_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/grbl"
	"github.com/robothand/robothand/sim/uart"
)

const (
	ms = time.Millisecond
	// patience is on the board's clock, so it costs no real time.
	patience = 20 * time.Second
)

// reporter is what testing.T and rapid.T share.
type reporter interface {
	Helper()
	Cleanup(func())
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

// bench is a board and its gantry, driven on the board's own clock.
type bench struct {
	uart.Terminal
	t       reporter
	gantry  *gantry.Gantry
	reset   func(time.Duration)
	touches []desk.Contact // each Down and Up
}

func newBench(t reporter, o gantry.Options) *bench {
	b := &bench{t: t}
	o.Glass = b
	b.gantry, b.Cable = gantry.New(o), &uart.Cable{}
	return b
}

func (b *bench) Feel(c desk.Contact) {
	if c.Phase != desk.Move {
		b.touches = append(b.touches, c)
	}
}

func (b *bench) withModel(name string, blank bool) *bench {
	dialect, err := grbl.DialectNamed(name)
	if err != nil {
		b.t.Fatalf("%v", err)
	}
	board := grbl.New(dialect, b.gantry, b.Cable, blank)
	b.t.Cleanup(func() { board.Close() })
	b.Run, b.reset = board.Run, board.Reset
	return b
}

// homed is a model that is ready to move.
func homed(t reporter, dialect string, o gantry.Options) *bench {
	t.Helper()
	b := newBench(t, o).withModel(dialect, false)
	b.listen(100 * ms)
	b.do("$H")
	return b
}

func homedStock(t *testing.T) *bench { return homed(t, "grbl", gantry.Options{Seed: 1}) }

// listen returns all that the board says in a time.
func (b *bench) listen(d time.Duration) []string {
	lines, _ := b.ReadUntil(d)
	return lines
}

// ask returns what the board says up to the answer to a line.
func (b *bench) ask(line string) []string {
	b.t.Helper()
	b.Send(line + "\n")
	return b.until("ok", "error")
}

func (b *bench) until(prefixes ...string) []string {
	b.t.Helper()
	said, ok := b.ReadUntil(patience, prefixes...)
	if !ok {
		b.t.Fatalf("waiting for %q after %q (%v)", prefixes, said, b.Err)
	}
	return said
}

func (b *bench) do(lines ...string) {
	b.t.Helper()
	for _, line := range lines {
		b.want(b.ask(line), "ok")
	}
}

func (b *bench) status() string {
	b.t.Helper()
	b.Send("?")
	said := b.until("<")
	return said[len(said)-1]
}

func (b *bench) want(got []string, want ...string) {
	b.t.Helper()
	if !slices.Equal(got, want) {
		b.t.Errorf("the board said %q, want %q", got, want)
	}
}

func (b *bench) wantStatus(part string) {
	b.t.Helper()
	if status := b.status(); !strings.Contains(status, part) {
		b.t.Errorf("status %s lacks %s", status, part)
	}
}

// timed is how long the steps take on the board's clock.
func (b *bench) timed(steps func()) time.Duration {
	start := b.Now
	steps()
	return b.Now - start
}

func distance(a, b desk.MM) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }
