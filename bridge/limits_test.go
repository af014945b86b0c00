package bridge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

func TestLedgerDropsAnOversizedAnswerAndRemembersOnlySoManyRigs(t *testing.T) {
	e := &LedgerEnd{peers: map[action.Device]*peer{}}
	announce := func(id, padding string) {
		e.receive(topics.Of(action.Device{Org: "lab", ID: id}, topics.Presence), []byte(`{"v":1,"state":"ready"}`+padding), false)
	}
	if announce("padded", strings.Repeat(" ", maxAnswerBytes)); len(e.Rigs()) != 0 {
		t.Error("a message over the limit was read")
	}
	for i := range maxRigs + 1 {
		announce(fmt.Sprint(i), "")
	}
	if got := len(e.Rigs()); got != maxRigs {
		t.Errorf("%d rigs are remembered", got)
	}
}
