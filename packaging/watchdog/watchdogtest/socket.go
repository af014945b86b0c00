// Package watchdogtest stands in for systemd's end of the notify socket.
package watchdogtest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Socket hears what a service tells systemd.
type Socket struct {
	t     testing.TB
	heard chan string
	// Env is what systemd would add to the service's environment.
	Env map[string]string
}

// Listen makes a socket whose watchdog has this period.
func Listen(t testing.TB, period time.Duration) *Socket {
	t.Helper()
	dir, err := os.MkdirTemp("", "notify") // a test's own directory can be too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	path := filepath.Join(dir, "socket")
	conn, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: path})
	if err != nil {
		t.Fatal(err)
	}
	s := &Socket{t: t, Env: map[string]string{"NOTIFY_SOCKET": path, "WATCHDOG_USEC": fmt.Sprint(period.Microseconds())}, heard: make(chan string, 1<<16)}
	t.Cleanup(func() { _ = conn.Close() })
	// A full socket would block the service.
	go func() {
		for message := make([]byte, 256); ; {
			n, err := conn.Read(message)
			if err != nil {
				return
			}
			s.heard <- string(message[:n])
		}
	}()
	return s
}

// Await skips messages until it hears this one.
func (s *Socket) Await(state string) {
	s.t.Helper()
	for giveUp := time.After(30 * time.Second); ; {
		select {
		case heard := <-s.heard:
			if heard == state {
				return
			}
		case <-giveUp:
			s.t.Fatalf("waited 30 s for %s", state)
		}
	}
}

// Drain forgets the messages that have come, and counts them.
func (s *Socket) Drain() (count int) {
	for ; len(s.heard) > 0; count++ {
		<-s.heard
	}
	return count
}
