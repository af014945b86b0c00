package main

import (
	"context"
	"crypto/x509"
	"encoding/csv"
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/ledger/postgrestest"
)

func (l *scriptedLab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func TestKeysWorkAsSoonAsTheyAreMadeAndUntilTheyAreRevoked(t *testing.T) {
	l := newScriptedLab(t, "")
	t.Setenv("ROBOTHAND_API_KEY", strings.TrimSpace(l.expect("keys create viewer --scopes phones:read", 0, "rh_")))
	l.expect("observe", 0, "frame")
	l.expect("tap 540 950", 1, "forbidden")
	l.expect("keys create viewer", 1, "another name")
	l.expect("keys create other --scopes everything", 1, "phones:control")
	l.expect("keys revoke viewer --org elsewhere", 1, "no key")
	l.expect("keys revoke viewer", 0, "Revoked")
	l.expect("observe", 1, "unauthorized")
	l.expect("keys list", 0, "viewer")

	t.Setenv("ROBOTHAND_API_KEY", "")
	l.expect("keys revoke local", 0, "Revoked")
	l.stop()
	l.start()
	l.expect("observe", 1, "unauthorized")
}

func TestReceiptsAreReviewedExportedAndBackedUp(t *testing.T) {
	l := newScriptedLab(t, "")
	l.expect("tap 540 950 --key =SUM(A1)", 0, "committed")
	l.rig.Script(func(context.Context, action.Command) action.Outcome { return action.Outcome{Status: action.Unknown} })
	l.expect("tap 540 950 --key pay", 1, "action_outcome_unknown")
	l.expect("review list", 0, "pay/0")
	l.expect("review resolve pay perhaps", 1, "outcome")
	l.expect("review resolve pay/0 failed --phone demo --note unpaid", 0, "resolved as failed")
	l.expect("review list --json", 0, `{"receipts":[]}`)
	l.expect("receipts list --status committed --since 2020-01-01 --phone demo", 0, "=SUM(A1)/0")
	l.expect("receipts usage --json", 0, `"actions":2,"committed":1,"failed":1`)
	rows, err := csv.NewReader(strings.NewReader(l.expect("receipts export", 0, "person:local"))).ReadAll()
	if err != nil || len(rows) != 3 || rows[2][4] != "'=SUM(A1)/0" {
		t.Errorf("%q, %v", rows, err)
	}
	backup := "ledger backup " + filepath.Join(t.TempDir(), "copy.db")
	l.expect(backup, 0, "Saved")
	l.expect(backup, 1, "new file")
}

func TestRigLogsInToTheEmbeddedBrokerOverTLS(t *testing.T) {
	l := newScriptedLab(t, "")
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	l.must(err)
	file := filepath.Join(t.TempDir(), "tls.pem")
	l.must(os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})...), 0o600))
	l.stop()
	l.config.TLS = configs.TLS{Cert: file, Key: file}
	l.start()
	l.expect("tap 540 950", 0, "committed")
	if !strings.HasPrefix(l.service.APIURL, "https://") || !strings.HasPrefix(l.service.Broker.URL, "ssl://") {
		t.Errorf("%s, %s", l.service.APIURL, l.service.Broker.URL)
	}

	var made action.RigLogin
	l.must(json.Unmarshal([]byte(l.expect("logins create far --org acme --json", 0, "acme.far")), &made))
	far, device := configs.Config{Broker: configs.Broker{URL: l.service.Broker.URL, Username: made.Username, Password: made.Password}}, action.Device{Org: "acme", ID: "far"}
	untrusting, err := rigBroker(far)
	l.must(err)
	if _, err := bridge.ServeRig(untrusting, device, rigtest.New(), rigtest.Quiet); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with no authority: %v", err)
	}
	far.TLS.CA = file
	trusting, err := rigBroker(far)
	l.must(err)
	rigtest.New().ServeAs(t, trusting, device)
	t.Setenv("ROBOTHAND_API_KEY", strings.TrimSpace(l.expect("keys create bot --org acme", 0, "rh_")))
	l.expect("tap 540 950", 1, "phone_not_found")
	t.Setenv("ROBOTHAND_PHONE", "far")
	l.expect("tap 540 950", 0, "committed")

	// A client on another machine has the environment, and a config that names only the authority.
	config := filepath.Join(filepath.Dir(file), "client.yaml")
	l.must(os.WriteFile(config, []byte("version: 1\ntls: {ca: tls.pem}"), 0o600))
	t.Setenv(configs.PathVariable, config)
	t.Setenv("ROBOTHAND_URL", l.service.APIURL)
	l.config.DataDir = t.TempDir()
	l.expect("tap 540 950", 0, "committed")
}

func TestSecondLedgerOnPostgreSQLNeedsTheFirstsSecret(t *testing.T) {
	l := newScriptedLab(t, "")
	l.stop()
	l.config.Ledger.Database = postgrestest.Start(t)
	l.start()
	l.expect("tap 540 950 --key pay", 0, "committed")
	first, secret := l.config.DataDir, filepath.Join(t.TempDir(), hashSecretFile)
	l.config.DataDir = filepath.Dir(secret)
	l.config.Broker = configs.Broker{URL: l.service.Broker.URL, Listen: "127.0.0.1:0", Username: l.service.Broker.Username, Password: l.service.Broker.Password}
	if _, err := startLedger(t.Context(), l.config, rigtest.Quiet); err == nil || !strings.Contains(err.Error(), hashSecretFile) {
		t.Fatal(err)
	}
	l.must(os.Rename(filepath.Join(first, hashSecretFile), secret))
	second, err := startLedger(t.Context(), l.config, rigtest.Quiet)
	l.must(err)
	defer second.Close()
	l.expect("tap 540 950 --key pay", 0, "replayed")
	l.config.DataDir = first
	l.expect("tap 540 950", 0, "committed")
}
