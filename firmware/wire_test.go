package firmware_test

import (
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// wire sits between a driver and its robot, and damages what it is told to. It
// keeps the robot's port open, so the board does not restart for a new driver.
type wire struct {
	robot *os.File

	mu      sync.Mutex
	sent    strings.Builder
	oks     int
	toBoard damage
	toHost  damage
}

// damage replaces old with new: once, or always.
type damage struct {
	old, new string
	always   bool
}

func (d *damage) apply(text string) string {
	if d.old == "" || !strings.Contains(text, d.old) {
		return text
	}
	if d.always {
		return strings.ReplaceAll(text, d.old, d.new)
	}
	text, d.old = strings.Replace(text, d.old, d.new, 1), ""
	return text
}

func openPTY(t testing.TB) (master *os.File, path string) {
	t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { slave.Close(); master.Close() })
	return master, slave.Name()
}

// splice points the rig's config at a new wire.
func (r *rig) splice() *wire {
	host, path := openPTY(r.t)
	robot, err := os.OpenFile(r.robot.Serial(), os.O_RDWR|syscall.O_NOCTTY, 0)
	r.must(err)
	r.t.Cleanup(func() { robot.Close() })
	r.config.Board.Port = path
	w := &wire{robot: robot}
	go w.carry(host, robot, false, func(text string) string {
		w.sent.WriteString(text)
		return w.toBoard.apply(text)
	})
	go w.carry(robot, host, true, func(text string) string {
		w.oks += strings.Count(text, "ok\r\n")
		return w.toHost.apply(text)
	})
	return w
}

// carry forwards until either end closes; byLine keeps a reply in one piece.
func (w *wire) carry(from, to *os.File, byLine bool, change func(string) string) {
	buffer, held := make([]byte, 8192), ""
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		text := held + string(buffer[:n])
		if byLine {
			end := strings.LastIndex(text, "\n") + 1
			text, held = text[:end], text[end:]
		}
		w.mu.Lock()
		text = change(text)
		w.mu.Unlock()
		if _, err := to.WriteString(text); err != nil {
			return
		}
	}
}

func (w *wire) damage(toBoard, toHost damage) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.toBoard, w.toHost = toBoard, toHost
}

func (w *wire) sentByDriver() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sent.String()
}

// tell sends the board a line as another program would, while no driver is connected.
func (r *rig) tell(w *wire, line string) {
	r.t.Helper()
	oks := func() int {
		w.mu.Lock()
		defer w.mu.Unlock()
		return w.oks
	}
	before := oks()
	_, err := w.robot.WriteString(line + "\n")
	r.must(err)
	r.eventually("the board accepts "+line, func() bool { return oks() > before })
}
