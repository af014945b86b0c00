package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/configs"
)

func TestFilesPastTheirLimitsAreRefused(t *testing.T) {
	l := newScriptedLab(t, "")
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	multiplied := "- &a0 [x, x]\n"
	for i := range 60 {
		multiplied += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	deep := write(strings.Repeat("[", 15_000))
	for line, says := range map[string]string{
		"act " + write(strings.Repeat(" ", 1<<20+1)): "larger than 1024 KiB",
		"act " + deep: "limit of 32 levels",
		"act " + write(strings.Repeat("- x\n", 50_000)):           "limit of 20000",
		"act " + write(multiplied):                                "aliases",
		"phones --config " + write(strings.Repeat("#", 64<<10+1)): "larger than 64 KiB",
		"phones --config " + deep:                                 "limit of 32 levels",
		"act /dev/zero":                                           "not UTF-8",
		"flash --serial absent --image /dev/zero":                 "limit of 4 MiB",
	} {
		l.expect(line, exitFailed, says)
	}
	if strokes := l.rig.Strokes(); len(strokes) != 0 {
		t.Errorf("strokes: %+v", strokes)
	}

	_, calibration := model.Load("/dev/zero")
	_, lens := model.ReadIntrinsics(strings.NewReader(multiplied))
	_, pair := serverTLS(configs.TLS{Cert: "/dev/zero", Key: "/dev/zero"})
	_, authority := trustAuthority(configs.TLS{CA: "/dev/zero"})
	_, secret := readSecret("/dev", "zero")
	for i, err := range []error{calibration, lens, pair, authority, secret} {
		if !errors.Is(err, bounded.TooLargeError(bounded.SmallFile)) {
			t.Errorf("%d: %v", i, err)
		}
	}
}

func TestOversizedHeadersAreRefused(t *testing.T) {
	l := newScriptedLab(t, "")
	response, err := http.Get(l.service.APIURL + "/healthz?" + strings.Repeat("x", 24<<10))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestHeaderFieldsTooLarge {
		t.Error(response.Status)
	}
}

func TestLinePastTheLimitEndsAnMCPSession(t *testing.T) {
	l, path := newScriptedLab(t, ""), filepath.Join(t.TempDir(), "input")
	defer func(usual *os.File) { os.Stdin = usual }(os.Stdin)
	session := func(size, code int, says string) {
		const start, end = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1,"reason":"`, `"}}`
		l.must(os.WriteFile(path, []byte(start+strings.Repeat("x", size-len(start+end))+end+"\n"), 0o600))
		input, err := os.Open(path)
		l.must(err)
		defer input.Close()
		os.Stdin = input
		l.expect("mcp", code, says)
	}
	session(16<<20, 0, "")
	session(16<<20+1, exitFailed, "maximum line length")
}
