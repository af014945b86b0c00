package e2e

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/space"
)

const (
	peerName = "peer"
	// The peer's timings.
	peerPoll, peerPress, peerSpring, peerSettle = 200 * time.Millisecond, 80 * time.Millisecond, 200 * time.Millisecond, time.Second
)

// peer is the baseline: a GRBL driver that follows the sequence of PhysiClaw 0.4.3.
// It has no API, ledger or evidence, and reads nothing, so it errs on the quick side.
type peer struct {
	t     testing.TB
	port  io.Writer
	lines *bufio.Reader
	// origin is GRBL's position at the machine's zero.
	origin space.ArmMM
}

func openPeer(t testing.TB, path string) peer {
	config := configs.Default()
	config.Board.Port = path
	port, err := serialport.Open(config.Board)
	must(t, err)
	t.Cleanup(func() { _ = port.Close() })
	must(t, port.SetReadTimeout(100*time.Millisecond)) // bufio gives up after 100 empty reads
	p := peer{t: t, port: port, lines: bufio.NewReader(port)}
	p.exchange("", "Grbl")
	p.send("$H")
	_, position, _ := strings.Cut(p.exchange("?", "<"), "MPos:")
	_, err = fmt.Sscanf(position, "%f,%f", &p.origin.X, &p.origin.Y)
	must(t, err)
	home := config.Arm().Home()
	p.origin.X, p.origin.Y = p.origin.X-home[0], p.origin.Y-home[1]
	return p
}

// exchange writes, and gives the first line that starts as wanted.
func (p peer) exchange(text, want string) string {
	_, err := io.WriteString(p.port, text)
	must(p.t, err)
	for {
		line, err := p.lines.ReadString('\n')
		must(p.t, err)
		if strings.HasPrefix(line, want) {
			return line
		}
	}
}

func (p peer) send(format string, args ...any) { p.exchange(fmt.Sprintf(format+"\n", args...), "ok") }

func (p peer) awaitIdle() {
	for idle := false; !idle; {
		time.Sleep(peerPoll)
		idle = strings.HasPrefix(p.exchange("?", "<"), "<Idle")
	}
}

func (p peer) goTo(to space.ArmMM) {
	p.send("G53G0X%.3fY%.3f", to.X+p.origin.X, to.Y+p.origin.Y)
	p.awaitIdle()
}

func (p peer) tap(at space.ArmMM) {
	p.goTo(at)
	p.send("M3S1000")
	p.send("G4P%.3f", peerPress.Seconds())
	p.send("M5")
	p.send("G4P%.3f", peerSpring.Seconds())
	p.awaitIdle()
}

// look ends when the peer would take its picture.
func (p peer) look(park space.ArmMM) {
	p.goTo(park)
	time.Sleep(peerSettle)
}
