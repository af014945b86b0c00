package torture

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// service is the rig or the ledger, in a process of its own.
type service struct {
	run  *run
	name string

	process *os.Process
	orders  io.Writer
	exited  chan struct{}
}

// start returns the line that the command prints once it is ready. Like a
// supervisor, it starts the command again if it gives up before then.
func (s *service) start() (ready map[string]string) {
	s.run.await("the "+s.name+" to start", func() bool {
		started := s.launch()
		select {
		case ready = <-started:
		case <-s.exited:
			s.process = nil
			s.run.tally.note(func(t *Tally) { t.falseStarts++ })
		case <-time.After(patience):
		}
		return ready != nil
	})
	return ready
}

func (s *service) launch() <-chan map[string]string {
	r := s.run
	cmd := exec.Command(r.Binary, s.name, "--json", "--config", r.config)
	cmd.Env = append(os.Environ(), "TORTURE_BREAK="+r.Break)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	orders, err := cmd.StdinPipe()
	r.must(err)
	// A pipe, because a limit on the size of files would cut a log file short.
	said, err := cmd.StdoutPipe()
	r.must(err)
	cmd.Stderr = cmd.Stdout
	r.must(cmd.Start())
	ready, exited := make(chan map[string]string, 1), make(chan struct{})
	s.process, s.orders, s.exited = cmd.Process, orders, exited
	go func() {
		defer close(exited)
		for lines := bufio.NewScanner(said); lines.Scan(); {
			var names map[string]string
			if json.Unmarshal(lines.Bytes(), &names) == nil {
				ready <- names
				continue
			}
			r.log.Printf("%s: %s", s.name, lines.Text())
			verb, argument, _ := strings.Cut(lines.Text(), " ")
			r.events.hear(verb, argument)
		}
		r.log.Printf("%s ended: %v", s.name, cmd.Wait())
	}()
	return ready
}

func (s *service) kill() {
	if s.process != nil {
		_ = s.process.Kill() // it may have ended already
		<-s.exited
		s.process = nil
	}
}

// crashed reports whether the process has ended without being killed.
func (s *service) crashed() bool {
	select {
	case <-s.exited:
		return s.process != nil
	default:
		return false
	}
}

func (s *service) signal(signal syscall.Signal) { s.run.must(s.process.Signal(signal)) }

// order speaks to the probe.
func (s *service) order(verb string, argument any) {
	_, _ = fmt.Fprintln(s.orders, verb, argument) // a killed process takes none
}

// limitFiles makes each write beyond this offset of any file fail, and gives the means to end that.
func (s *service) limitFiles(bytes uint64) (lift func()) {
	var usual unix.Rlimit
	pid := s.process.Pid
	s.run.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual))
	s.run.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: usual.Max}, nil))
	return func() { s.run.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil)) }
}
