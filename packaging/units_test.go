package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/configs"
)

var units = []string{"robothand-up.service", "robothand-ledger.service", "robothand-rig@bench.service"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, words ...string) string {
	t.Helper()
	said, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, said)
	}
	return string(said)
}

func TestSystemdAcceptsTheUnitsAndFindsThemConfined(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("install systemd")
	}
	root := t.TempDir()
	must(t, os.CopyFS(filepath.Join(root, "etc/systemd/system"), os.DirFS("systemd")))
	for name, text := range map[string]string{"usr/bin/robothand": "", "etc/systemd/system/sysinit.target": "[Unit]\n"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o755))
	}
	must(t, os.Chmod(filepath.Join(root, "etc/systemd/system/sysinit.target"), 0o644))
	for _, unit := range units {
		// It only warns of a misspelt setting.
		if said := output(t, "systemd-analyze", "verify", "--root", root, unit); said != "" {
			t.Errorf("%s: %s", unit, said)
		}
		// Out of 100. A unit that missed the common settings would score over 90.
		if said := output(t, "systemd-analyze", "security", "--offline=true", "--threshold=35", "--root", root, unit); !strings.Contains(said, "static non-root user") {
			t.Errorf("%s runs as root:\n%s", unit, said)
		}
	}
}

func TestShippedConfigKeepsItsDataWhereTheUnitsMayWrite(t *testing.T) {
	config, err := configs.Load("robothand.yaml")
	if err != nil || config.DataDir != "/var/lib/robothand" {
		t.Errorf("%q, %v", config.DataDir, err)
	}
}
