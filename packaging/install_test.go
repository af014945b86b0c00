package packaging

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// packageFile is the .deb under test. `make test-install` names it.
func packageFile(t *testing.T) string {
	deb := os.Getenv("ROBOTHAND_DEB")
	if deb == "" {
		t.Skip("run `make test-install` as root")
	}
	if os.Geteuid() != 0 {
		t.Fatal("only root can install a package, and run it as another user")
	}
	return deb
}

func TestInstalledPackageRunsTheDemo(t *testing.T) {
	deb := packageFile(t)
	_, noUser := user.Lookup("robothand")
	if _, noData := os.Stat("/var/lib/robothand"); noUser == nil || noData == nil {
		t.Fatal("robothand has been installed here, and this test would remove it; use another machine")
	}
	t.Cleanup(func() {
		output(t, "dpkg", "--purge", "robothand")
		output(t, "deluser", "--system", "robothand")
		must(t, os.Remove("/var/lib/robothand"))
	})
	output(t, "apt-get", "install", "--yes", "--no-install-recommends", deb)

	if said := output(t, append([]string{"systemd-analyze", "verify"}, units...)...); strings.Contains(said, "robothand") {
		t.Error(said)
	}
	for question, want := range map[string]string{
		"id -Gn robothand": "robothand dialout video",
		"stat -c %U:%G:%a /etc/robothand /var/lib/robothand": "root:robothand:750\nrobothand:robothand:700",
		"dpkg-query -W -f ${Depends} robothand":              "libopencv-core",
		"tail -1 /usr/share/robothand/robothand-uno.hex":     ":00000001FF",
	} {
		if said := output(t, strings.Fields(question)...); !strings.Contains(said, want) {
			t.Errorf("%s gave %q, want %q", question, said, want)
		}
	}
	// The units' user can read the config, and its data directory is the one named there.
	said, _ := exec.Command("runuser", "-u", "robothand", "--", "robothand", "phones", "--config", "/etc/robothand/robothand.yaml").CombinedOutput()
	if !strings.Contains(string(said), "/var/lib/robothand/api-key: no such file") {
		t.Errorf("before any start, the user robothand is told: %s", said)
	}
	runDemoAsNobody(t, "/usr/bin/robothand")
}

func TestInstalledFromACloneRunsTheDemo(t *testing.T) {
	packageFile(t)
	repository, err := filepath.Abs("..")
	must(t, err)
	clone, bin := t.TempDir(), openDir(t)
	output(t, "git", "clone", "--quiet", "file://"+repository, clone)
	output(t, "env", "GOBIN="+bin, "go", "-C", clone, "install", "./cmd/robothand")
	must(t, os.RemoveAll(clone))
	runDemoAsNobody(t, filepath.Join(bin, "robothand"))
}

// openDir is a temporary directory that any user can enter.
func openDir(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o755))
	return dir
}

func runDemoAsNobody(t *testing.T, binary string) {
	// A tagged commit goes by its tag.
	names := strings.Fields(output(t, "git", "tag", "--points-at", "HEAD") + output(t, "git", "rev-parse", "--short=12", "HEAD"))
	if said := output(t, binary, "version"); !strings.Contains(said, names[0]) {
		t.Errorf("a build of %s calls itself %s", names[0], said)
	}
	nobody, err := user.Lookup("nobody")
	must(t, err)
	id, err := strconv.Atoi(nobody.Uid)
	must(t, err)
	home := openDir(t)
	must(t, os.Chown(home, id, id))

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	demo := exec.CommandContext(ctx, binary, "demo", "--listen", "127.0.0.1:0")
	demo.Dir, demo.Env, demo.Stderr = "/", []string{"HOME=" + home, "PATH=/usr/bin:/bin"}, t.Output()
	demo.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}}
	stdout, err := demo.StdoutPipe()
	must(t, err)
	must(t, demo.Start())
	var said string
	for lines := bufio.NewScanner(stdout); !strings.Contains(said, "Serving at") && lines.Scan(); {
		said += lines.Text() + "\n"
	}
	must(t, demo.Process.Signal(syscall.SIGTERM))
	if err := demo.Wait(); err != nil || !strings.Contains(said, "Payments that the phone took: 1\n") {
		t.Errorf("the demo ended with %v, having said:\n%s", err, said)
	}
	_, err = os.Stat(filepath.Join(home, ".local/state/robothand/ledger.db"))
	must(t, err)
}
