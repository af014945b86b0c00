// Package mosquittotest runs the system's Mosquitto for a test, on a loopback port.
//
//nolint:misspell // the broker is spelt with two Ts
package mosquittotest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/robothand/robothand/bridge"
)

// program is where Debian puts it, which is off an ordinary user's PATH.
const program = "/usr/sbin/mosquitto"

const settings = `listener %d 127.0.0.1
%s
set_tcp_nodelay true
persistence false
log_dest stderr
`

// Server is a running Mosquitto.
type Server struct {
	// Port is on 127.0.0.1.
	Port int
	// Broker is how the bridge reaches it.
	Broker bridge.Broker

	t       testing.TB
	guard   string
	process *exec.Cmd
}

// Start runs Mosquitto for anonymous clients, until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	return start(t, "allow_anonymous true")
}

// StartGuarded runs Mosquitto with a password file and an access list that have these texts.
func StartGuarded(t testing.TB, passwords, access string) *Server {
	t.Helper()
	guard, dir := "allow_anonymous false", t.TempDir()
	for setting, text := range map[string]string{"password_file": passwords, "acl_file": access} {
		path := filepath.Join(dir, setting)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		guard += "\n" + setting + " " + path
	}
	return start(t, guard)
}

func start(t testing.TB, guard string) *Server {
	t.Helper()
	s := &Server{t: t, guard: guard}
	t.Cleanup(s.Stop)
	// Mosquitto cannot pick a port, and another process may take ours before it binds.
	var err error
	for range 5 {
		s.Port = FreePort(t)
		if err = s.launch(); err == nil {
			s.Broker = bridge.Broker{URL: fmt.Sprintf("tcp://127.0.0.1:%d", s.Port)}
			return s
		}
	}
	t.Fatalf("%v; the tests need Debian's mosquitto package", err)
	return nil
}

// Stop kills the broker, which loses its retained messages and sends no last will.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have exited already
		_ = s.process.Wait()         // reports the kill
		s.process = nil
	}
}

// Restart kills the broker and starts another on the same port.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	if err := s.launch(); err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) launch() error {
	path := filepath.Join(s.t.TempDir(), "mosquitto.conf")
	// Under root it would change user, and so lose the signal that ends it with the test.
	if err := os.WriteFile(path, fmt.Appendf(nil, settings+"user root\n", s.Port, s.guard), 0o600); err != nil {
		return err
	}
	process := exec.Command(program, "-c", path)
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stderr, err := process.StderrPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	var said []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		said = append(said, lines.Text())
		if strings.HasSuffix(lines.Text(), " running") {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return nil
		}
	}
	s.Stop()
	return fmt.Errorf("mosquitto did not start: %s", strings.Join(said, "; "))
}

// FreePort is a loopback port that nothing was using a moment ago.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
