package broker

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/robothand/robothand/bridge"
)

var quiet = slog.New(slog.DiscardHandler)

func TestListenerBeyondLoopbackNeedsAPassword(t *testing.T) {
	for _, listen := range []string{":0", "0.0.0.0:0"} {
		if _, err := Start(Options{Listen: listen, Dir: t.TempDir()}, quiet); err == nil || !strings.Contains(err.Error(), "password") {
			t.Errorf("%s: %v", listen, err)
		}
	}
}

func TestRunningBrokerKeepsItsPortAndAsksForItsPassword(t *testing.T) {
	first, err := Start(Options{Listen: "127.0.0.1:0", Dir: t.TempDir(), Username: "u", Password: "p"}, quiet)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	url := first.Access().URL
	if _, err := Start(Options{Listen: strings.TrimPrefix(url, "tcp://"), Dir: t.TempDir()}, quiet); err == nil || !strings.Contains(err.Error(), "broker.listen") {
		t.Errorf("a second broker on the port: %v", err)
	}
	if _, err := bridge.ConnectLedger(bridge.Broker{URL: url}, "org", bridge.DefaultPatience, quiet); err == nil {
		t.Error("an anonymous client got in")
	}
}
