package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/robothand/robothand/sim"
)

// terminal runs lines as a newcomer's shell would, in an empty home directory.
type terminal struct {
	t    *testing.T
	home string
	// pasted is what the user has been told to paste.
	pasted string
}

func (term *terminal) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(term.t.Context(), "sh", "-c", term.pasted+"\nexec "+line)
	cmd.Dir, cmd.Env = term.home, []string{"HOME=" + term.home, "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

func (term *terminal) run(line string) string {
	out, err := term.command(line).CombinedOutput()
	if err != nil {
		term.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// leave starts a command that keeps running, and gives its first line that matches.
func (term *terminal) leave(line string, ready *regexp.Regexp) (said string) {
	cmd := term.command(line)
	out, err := cmd.StdoutPipe()
	must(term.t, err)
	cmd.Stderr = cmd.Stdout
	must(term.t, cmd.Start())
	term.t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); said += lines.Text() + "\n" {
		if ready.Match(lines.Bytes()) {
			return lines.Text()
		}
	}
	term.t.Fatalf("%s ended:\n%s", line, said)
	return ""
}

// useFreePorts is the one step that the README lacks: a test may not take the usual ports.
func (term *terminal) useFreePorts() {
	path := filepath.Join(term.home, ".config", "robothand", "rig.yaml")
	text, err := os.ReadFile(path)
	must(term.t, err)
	listen := regexp.MustCompile(`listen: "127\.0\.0\.1:\d+"`)
	if len(listen.FindAll(text, -1)) != 2 {
		term.t.Fatalf("the config does not name the broker's and the ledger's ports:\n%s", text)
	}
	must(term.t, os.WriteFile(path, listen.ReplaceAll(text, []byte(`listen: "127.0.0.1:0"`)), 0o600))
}

func readmeCommands(t *testing.T, heading string) (lines []string) {
	text, err := os.ReadFile("../README.md")
	must(t, err)
	_, section, _ := strings.Cut(string(text), "\n"+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(section, -1) {
		lines = append(lines, strings.Split(block[1], "\n")...)
	}
	return lines
}

func TestTheREADMELeadsToAConfirmedTap(t *testing.T) {
	t.Parallel()
	term := &terminal{t: t, home: t.TempDir()}
	var (
		order []string
		bench sim.Client
	)
	said := map[string]string{}
	for _, line := range readmeCommands(t, "### Rehearse it with no hardware") {
		name := strings.Fields(line)[1]
		switch order = append(order, name); name {
		case "sim":
			term.pasted = term.leave(line, regexp.MustCompile(`^export `))
			bench.URL = strings.TrimSpace(term.run("printenv SIM"))
		case "up":
			term.leave(line, regexp.MustCompile(`msg=ready `))
		default:
			if said[name] = term.run(line); name == "init" {
				term.useFreePorts()
			}
		}
	}
	if got := strings.Join(order, " "); got != "sim init doctor calibrate up tap" {
		t.Fatalf("the README's steps are %q", got)
	}
	for line := range strings.Lines(said["doctor"]) {
		// A busy host slows the camera and the broker.
		if strings.HasPrefix(line, "warning") && !strings.Contains(line, "fewer frames") && !strings.Contains(line, "answers slowly") {
			t.Errorf("doctor finds fault with a sound bench: %s", line)
		}
	}
	touches, err := bench.Touches(t.Context())
	must(t, err)
	if last := touches[len(touches)-1]; !strings.Contains(said["tap"], "tap committed") || max(last.X-540, 540-last.X, last.Y-1200, 1200-last.Y) > 8 {
		t.Errorf("tap said %q, and the phone felt %+v", said["tap"], last)
	}
}
