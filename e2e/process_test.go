package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// scratch lasts for the whole run, and holds the binary.
var scratch, binary string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "robothand-e2e"); err != nil {
		panic(err)
	}
	binary = filepath.Join(scratch, "robothand")
	code := 1
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/robothand").CombinedOutput(); err != nil {
		fmt.Printf("building robothand: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// transcript is a buffer that a process writes while a test reads it.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (w *transcript) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.Write(p)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.String()
}

// process is a long-running robothand command.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	stdout *bufio.Reader
	stderr transcript
}

func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = append(os.Environ(), "XDG_STATE_HOME="+filepath.Join(scratch, "state"), "ROBOTHAND_URL=", "ROBOTHAND_API_KEY=", "ROBOTHAND_PHONE=")
	cmd.Env = append(cmd.Env, "XDG_CONFIG_HOME="+filepath.Join(scratch, "config"), "ROBOTHAND_CONFIG=")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

func start(t testing.TB, args ...string) *process {
	t.Helper()
	return startWith(t, nil, args...)
}

func startWith(t testing.TB, env map[string]string, args ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	p := &process{t: t, cmd: command(ctx, args...)}
	p.cmd.Stderr = &p.stderr
	for name, value := range env {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	stdout, err := p.cmd.StdoutPipe()
	must(t, err)
	p.stdout = bufio.NewReader(stdout)
	must(t, p.cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait()
		if t.Failed() {
			t.Logf("robothand %s said:\n%s", args[0], &p.stderr)
		}
	})
	return p
}

// ready waits for the line that --json prints.
func (p *process) ready() (line map[string]string) {
	p.t.Helper()
	text, err := p.stdout.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(text, &line)
	}
	if err != nil {
		p.t.Fatalf("%s never became ready: %v", p.cmd.Args[1], err)
	}
	return line
}

func (p *process) end(signal syscall.Signal) error {
	must(p.t, p.cmd.Process.Signal(signal))
	return p.cmd.Wait()
}

// run runs a command to its end.
func run(t testing.TB, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var out, errs strings.Builder
	cmd := command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func succeed(t testing.TB, args ...string) string {
	t.Helper()
	stdout, stderr, err := run(t, args...)
	if err != nil {
		t.Fatalf("robothand %v: %v\n%s", args, err, stderr)
	}
	return stdout
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(30 * time.Second); !happened(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("waited 30 s for %s", what)
		}
	}
}
