package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestVersionNamesTheBuild(t *testing.T) {
	var plain, asJSON strings.Builder
	execute(t.Context(), []string{"version"}, &plain, &plain)
	execute(t.Context(), []string{"version", "--json"}, &asJSON, &asJSON)
	var build buildInfo
	if err := json.Unmarshal([]byte(asJSON.String()), &build); err != nil || build.Version == "" || build.Go != runtime.Version() {
		t.Errorf("%s: %v", &asJSON, err)
	}
	// `make package` takes the second word.
	if words := strings.Fields(plain.String()); len(words) < 2 || words[1] != build.Version {
		t.Error(plain.String())
	}
}

func TestLogsTakeAFormatAndALevel(t *testing.T) {
	serve := func(flags ...string) (code int, log string) {
		config := filepath.Join(t.TempDir(), "rig.yaml")
		if err := os.WriteFile(config, []byte("{version: 1, data_dir: data, ledger: {listen: '127.0.0.1:0'}, broker: {listen: '127.0.0.1:0'}}"), 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var errs strings.Builder
		code = execute(ctx, append([]string{"ledger", "--json", "--config", config}, flags...), onWrite(cancel), &errs)
		return code, errs.String()
	}
	for flags, want := range map[string]struct {
		code int
		log  string
	}{
		"":                                 {0, `level=INFO msg=ready`},
		"--log-format json":                {0, `"level":"INFO","msg":"ready"`},
		"--log-format json --listen wrong": {exitFailed, `"level":"ERROR"`},
		"--log-format xml":                 {exitUsage, "use text or json"},
		"--log-level loud":                 {exitUsage, "--log-level"},
	} {
		if code, log := serve(strings.Fields(flags)...); code != want.code || !strings.Contains(log, want.log) {
			t.Errorf("%s: exit %d\n%s", flags, code, log)
		}
	}
	if code, log := serve("--log-level", "warn"); code != 0 || strings.Contains(log, "INFO") {
		t.Errorf("exit %d\n%s", code, log)
	}
}

type onWrite func()

func (do onWrite) Write(text []byte) (int, error) {
	do()
	return len(text), nil
}

func TestAPIAnswersForTheWatchdogUntilItStops(t *testing.T) {
	l := newScriptedLab(t, "")
	refused, err := newClient(l.service.APIURL, "revoked", l.config.Rig.Device, nil)
	if err != nil {
		t.Fatal(err)
	}
	vital := apiVital(refused, l.config)
	if err := vital.Ask(t.Context()); err != nil {
		t.Errorf("a refusal is an answer, but: %v", err)
	}
	if l.stop(); vital.Ask(t.Context()) == nil {
		t.Error("a closed API answered")
	}
}

func TestMistakeOnTheCommandLineExitsWithTwo(t *testing.T) {
	for line, want := range map[string]int{
		"keys revok ci": exitUsage, "logins revok bench-7": exitUsage, "receipts exprt": exitUsage, "review lst": exitUsage,
		"tap 1 1 --double --hold 400": exitUsage, "keys": 0,
	} {
		var said strings.Builder
		if code := execute(t.Context(), strings.Fields(line), &said, &said); code != want || !strings.Contains(said.String(), "--help") {
			t.Errorf("%s: exit %d\n%s", line, code, &said)
		}
	}
}
