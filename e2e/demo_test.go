package e2e

import (
	"image/jpeg"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/robothand/robothand/sim"
)

func TestDemoBuysOnceAndPrintsItsReceipts(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	demo := start(t, "demo", "--data", data, "--listen", "127.0.0.1:0")
	var said string
	for !strings.Contains(said, "Serving at") {
		line, err := demo.stdout.ReadString('\n')
		if said += line; err != nil {
			t.Fatalf("the demo ended early:\n%s", said)
		}
	}
	for text, want := range map[string]int{`"status":"committed"`: len(sim.SignInAndBuy()), sim.FlowAccount: 0, "replayed from the ledger": 1, "Payments that the phone took: 1\n": 1, "Picture ": 2} {
		if got := strings.Count(said, text); got != want {
			t.Errorf("%q appears %d times, want %d, in:\n%s", text, got, want, said)
		}
	}
	pictures := []string{data + "/now.jpg"}
	for _, match := range regexp.MustCompile(`Picture \w+: +(.*)`).FindAllStringSubmatch(said, -1) {
		pictures = append(pictures, match[1])
	}

	// It goes on serving the command line's clients.
	succeed(t, "screenshot", "--data", data, pictures[0])
	succeed(t, "tap", "--data", data, "--key", "by-hand", "540", "400")
	succeed(t, "swipe", "--data", data, "540", "1200", "540", "800")
	if receipt := succeed(t, "receipt", "--data", data, "by-hand"); !strings.Contains(receipt, `"committed"`) {
		t.Errorf("the receipt of a tap from the command line is %s", receipt)
	}
	for _, path := range pictures {
		file, err := os.Open(path)
		must(t, err)
		if picture, err := jpeg.DecodeConfig(file); err != nil || picture.Width != 1080 || picture.Height != 2400 {
			t.Errorf("%s is %+v, %v; want the screen in device pixels", path, picture, err)
		}
		must(t, file.Close())
	}
	if err := demo.end(syscall.SIGINT); err != nil || strings.Contains(demo.stderr.String(), "WARN") {
		t.Errorf("Ctrl-C did not end the demo cleanly: %v", err)
	}
}
