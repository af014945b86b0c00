package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/configs"
)

// scriptedLab is the ledger's half, with a scripted rig that finds it as a separate process would.
type scriptedLab struct {
	t       *testing.T
	config  configs.Config
	rig     *rigtest.Rig
	service *ledgerService
	stop    func()
}

func newScriptedLab(t *testing.T, brokerURL string) *scriptedLab {
	for _, name := range []string{"ROBOTHAND_URL", "ROBOTHAND_API_KEY", "ROBOTHAND_PHONE"} {
		t.Setenv(name, "")
	}
	l := &scriptedLab{t: t, config: configs.Default(), rig: rigtest.New()}
	l.config.DataDir = filepath.Join(t.TempDir(), "data")
	l.config.Rig.Device = rigtest.Device.ID
	l.config.Ledger.Listen, l.config.Broker.Listen, l.config.Broker.URL = "127.0.0.1:0", "127.0.0.1:0", brokerURL
	l.start()
	return l
}

func (l *scriptedLab) start() {
	l.t.Helper()
	service, err := startLedger(l.t.Context(), l.config, rigtest.Quiet)
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(service.Close)
	broker, err := rigBroker(l.config)
	if err != nil {
		l.t.Fatal(err)
	}
	stopRig := l.rig.Serve(l.t, broker)
	l.service, l.stop = service, func() { service.Close(); stopRig() }
}

// expect runs a command line. says is looked for on standard output if it should succeed, and on standard error if not.
func (l *scriptedLab) expect(line string, code int, says string) (stdout string) {
	l.t.Helper()
	var out, errs strings.Builder
	got := execute(l.t.Context(), append(strings.Fields(line), "--data", l.config.DataDir), &out, &errs)
	said := out.String()
	if code != 0 {
		said = errs.String()
	}
	if got != code || !strings.Contains(said, says) {
		l.t.Errorf("%s: want exit %d and %q, got %d\n%s%s", line, code, says, got, &out, &errs)
	}
	return out.String()
}

func TestClientCommandsDriveARigOnTheSameDataDirectory(t *testing.T) {
	l := newScriptedLab(t, "")
	picture := filepath.Join(t.TempDir(), "screen.jpg")
	_, frame, _ := strings.Cut(l.expect("screenshot "+picture, 0, "frame frm_1"), ", frame ")
	if data, err := os.ReadFile(picture); string(data) != "picture" {
		t.Errorf("%q, %v", data, err)
	}
	l.expect("tap 540 950 --key pay --frame "+frame, 0, "tap committed")
	l.expect("tap 540 950 --key pay --frame "+frame, 0, "replayed")
	l.expect("tap 540 950 --hold 900 --json", 0, `"type":"long_press","ok":true`)
	l.expect("swipe 540 1800 540 600 --duration 400 --key up", 0, "swipe committed")
	l.expect("receipt up --json", 0, `"argsSummary":{"durationMs":400,"fromX":540,"fromY":1800,"toX":540,"toY":600}`)
	l.expect("receipt nothing", 0, "No receipt")

	l.rig.Show("frm_2", nil)
	var stale action.BatchResult
	if err := json.Unmarshal([]byte(l.expect("tap 540 950 --json --frame "+frame, 1, "stale_frame")), &stale); err != nil || stale.Failure() == nil {
		t.Errorf("%+v, %v", stale, err)
	}
	l.expect("tap 541 950 --key pay", 1, "idempotency_conflict")
	l.expect("tap 5400 950", 1, "off the screen")
	l.expect("tap 540", 2, "--help")
	l.expect("tap 540 NaN", 2, "not a number")
	l.expect("tap 540 950 --key=", 2, "cannot be empty")
	t.Setenv("ROBOTHAND_API_KEY", "wrong")
	l.expect("tap 540 950", 1, "unauthorized")
	if got := len(l.rig.Strokes()); got != 3 {
		t.Errorf("%d strokes, want 3", got)
	}
}

func TestLedgerKeepsItsKeyAndReceiptsOverARestart(t *testing.T) {
	l := newScriptedLab(t, mosquittotest.Start(t).Broker.URL)
	l.expect("tap 540 950 --key pay", 0, "committed")
	l.expect("ledger --listen 127.0.0.1:0", 1, "another process")
	l.expect("receipt pay", 0, `"status": "committed"`)
	key := l.service.APIKey
	l.stop()
	l.start()
	l.expect("tap 540 950 --key pay", 0, "replayed")
	if l.service.APIKey != key || len(l.rig.Strokes()) != 1 {
		t.Errorf("the API key changed, or the rig made %d strokes", len(l.rig.Strokes()))
	}
}

func TestLedgersSecretsAreForItsOwnerOnly(t *testing.T) {
	l := newScriptedLab(t, "")
	for _, name := range []string{apiKeyFile, brokerPasswordFile, hashSecretFile, databaseFile} {
		if info, err := os.Stat(filepath.Join(l.config.DataDir, name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	for address, local := range map[string]bool{"http://localhost:1": true, "http://[::1]:1": true, "https://127.0.0.1.example": false} {
		if onThisMachine(address) != local {
			t.Errorf("%s: local should be %v", address, local)
		}
	}
}
