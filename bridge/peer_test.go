package bridge

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var epoch = time.Unix(1e9, 0)

func at(ms int64) time.Time { return epoch.Add(time.Duration(ms) * time.Millisecond) }

func said(state action.RigState, boot string, connection uint64, ms int64) presence {
	return presence{version, action.RigStatus{State: state, Clock: action.Clock{BootID: boot, Ms: ms}}, connection}
}

func TestWhichPresencesKeepARigBelieved(t *testing.T) {
	for name, c := range map[string]struct {
		heard              presence
		retained, believed bool
	}{
		"a live one":                {said(action.Ready, "b", 2, 13_000), false, true},
		"an overtaken one":          {said(action.NotReady, "b", 2, 9_000), false, true},
		"an old connection's will":  {said(action.Offline, "b", 1, 0), false, true},
		"this connection's will":    {said(action.Offline, "b", 2, 0), false, false},
		"a retained one":            {said(action.Ready, "b", 2, 13_000), true, false},
		"one that is 2 s late":      {said(action.Ready, "b", 2, 11_000), false, false},
		"one from a different boot": {said(action.Ready, "c", 2, 13_000), false, false},
	} {
		var p peer
		p.confirm(said(action.Ready, "b", 2, 10_000), at(0))
		p.hear(c.heard, c.retained, at(3000))
		status, believed := p.status(at(3000))
		if believed != c.believed || believed && (status.State != action.Ready || status.Clock.Ms != 13_000) {
			t.Errorf("%s: believed %v, %+v", name, believed, status)
		}
	}
}

// The rig's clock is the test's. It dies at some moment, and whatever it had
// said by then keeps arriving: late, repeated, retained and out of order.
func TestNoOrderOfPresencesRevivesARigOrAdvancesItsClock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var p peer
		diedAt := rapid.Int64Range(0, 20_000).Draw(t, "diedAt")
		confirmed := rapid.Bool().Draw(t, "confirmed")
		nowMs := rapid.Int64Range(0, 500).Draw(t, "transit")
		if confirmed {
			p.confirm(said(action.Ready, "b", 1, 0), at(nowMs))
		}
		for range 30 {
			nowMs += rapid.Int64Range(0, 2500).Draw(t, "gap")
			sentAt := min(diedAt, max(0, nowMs-rapid.Int64Range(0, 9000).Draw(t, "delay")))
			p.hear(said(action.Ready, "b", 1, sentAt), rapid.Bool().Draw(t, "retained"), at(nowMs))
			status, believed := p.status(at(nowMs))
			if believed && (!confirmed || nowMs > diedAt+silenceLimit.Milliseconds()+maxSkewMs+500) {
				t.Fatalf("believed at %d", nowMs)
			}
			if believed && (status.Clock.Ms > nowMs || status.Clock.Ms < nowMs-500) {
				t.Fatalf("the clock reads %d at %d", status.Clock.Ms, nowMs)
			}
		}
	})
}
