package robot_test

import (
	"bufio"
	"math"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/robot"
)

// patience only bounds a failure: no test waits this long when it passes.
const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// glass keeps each contact's first and last moment.
type glass struct {
	mu    sync.Mutex
	edges []desk.Contact
}

func (g *glass) Feel(c desk.Contact) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.Phase != desk.Move {
		g.edges = append(g.edges, c)
	}
}

func (g *glass) felt() []desk.Contact {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.edges
}

func start(t testing.TB, o robot.Options) *robot.Robot {
	t.Helper()
	o.Dir = t.TempDir()
	r, err := robot.Start(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

// host is a program that has the robot's port open.
type host struct {
	t     testing.TB
	port  *os.File
	lines *bufio.Reader
}

func open(t testing.TB, r *robot.Robot) *host {
	t.Helper()
	port, err := os.OpenFile(r.Serial(), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { port.Close() })
	return &host{t, port, bufio.NewReader(port)}
}

// connect opens the port, and reads all that the board says as it starts.
func connect(t testing.TB, r *robot.Robot) *host {
	t.Helper()
	h := open(t, r)
	h.until("Grbl")
	h.do("")
	return h
}

func (h *host) send(text string) {
	h.t.Helper()
	if _, err := h.port.WriteString(text); err != nil {
		h.t.Fatal(err)
	}
}

// until returns all that the board says, through the first line that holds the text.
func (h *host) until(text string) string {
	h.t.Helper()
	if err := h.port.SetReadDeadline(time.Now().Add(patience)); err != nil {
		h.t.Fatal(err)
	}
	for said := ""; ; {
		line, err := h.lines.ReadString('\n')
		if said += line; err != nil {
			h.t.Fatalf("waiting for %q after %q: %v", text, said, err)
		}
		if strings.Contains(line, text) {
			return said
		}
	}
}

func (h *host) do(lines ...string) {
	h.t.Helper()
	h.send(strings.Join(lines, "\n") + "\n")
	for range lines {
		if said := h.until("ok"); strings.Contains(said, "error") {
			h.t.Fatalf("%q: the board said %q", lines, said)
		}
	}
}

func (h *host) status() string {
	h.t.Helper()
	h.send("?")
	return h.until(">")
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func distance(a, b desk.MM) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }
