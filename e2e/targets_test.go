package e2e

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim/invariants"
)

func TestScriptsForTheActionAPIRunUnchanged(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	got := l.do("",
		`{"type":"open_app","package":"com.android.settings"}`,
		`{"type":"wait_for","target":{"text":"Network & internet"},"timeout_ms":10000}`,
		tapText("Network & internet"), `{"type":"scroll","direction":"down","amount":0.5}`, `{"type":"back"}`)
	l.wantIn(got.body, `"completed":5`, `{"index":2,"type":"tap","ok":true,"ms":`, `"resolved":{"ref":`, `"evidence":{"touch":"none","seen":"target"}`)
	if s := l.state(); !s.Switches["Network & internet"] || s.Screen != "launcher" || got.Observation != nil {
		t.Errorf("the phone holds %+v", s.State)
	}

	l.open("shop")
	const added = `{"type":"wait_for","target":{"text":"Added to cart"},"timeout_ms":5000}`
	got = l.request(action.AmbiguousTarget, `{"actions":[{"type":"scroll","direction":"down"},`+tapText("Add to cart")+`,`+added+`]}`)
	l.wantIn(got.body, `"completed":1`, `"retryable":false`, `"type":"Button","text":"Add to cart","desc":null,"id":null,"center":[`, `"bounds":[`, `"state":["clickable"]`,
		`"app":{"package":null,"activity":null}`, `"keyboard":{"visible":false,"focused_editable":false}`, `"truncated":false`, `"taken_at":"`, `\nkeyboard hidden\nscreen 1080x2400\n[1] `)
	candidates, snapshot := got.failure.Candidates(), got.Observation.SnapshotID
	if len(candidates) != 3 || got.failure.Details["snapshot_id"] != snapshot || got.Observation.Elements[candidates[1].Ref-1].Center != candidates[1].Center {
		t.Fatalf("the candidates do not belong to the observation: %s", got.body)
	}
	byRef := fmt.Sprintf(`{"type":"tap","target":{"ref":%d,"snapshot_id":%q}}`, candidates[1].Ref, snapshot)
	l.do("", byRef, added)
	l.do("", `{"type":"tap","target":{"text":"Add to cart","nth":2}}`)
	if items := l.state().CartItems; items != 2 {
		t.Errorf("the cart has %d items", items)
	}

	l.open("signin")
	for _, c := range []struct {
		code         action.Code
		action, says string
	}{
		{action.StaleSnapshot, byRef, "changed"},
		{action.StaleSnapshot, `{"type":"tap","target":{"ref":1,"snapshot_id":"snp_other"}}`, "does not hold"},
		{action.TargetNotFound, tapText("Sign up"), `"target":{"text":"Sign up"}`},
		{action.TargetNotFound, `{"type":"tap","target":{"text":"Sign in","nth":3}}`, `"matches":1`},
		{action.CapabilityUnsupported, `{"type":"tap","target":{"id":"sign_in"}}`, "robothand teach"},
		{action.CapabilityUnsupported, `{"type":"open_app","package":"com.example.shop","activity":".Cart"}`, "activity"},
		{action.CapabilityUnsupported, `{"type":"key","key":"volume_up"}`, "wired"},
		{action.CapabilityUnsupported, `{"type":"open_url","url":"shop://cart"}`, "browser"},
		{action.CapabilityUnsupported, `{"type":"scroll","direction":"down","target":{"text":"Need help?"}}`, "for a tap"},
		{action.NoFocusedField, typeText("hello"), "keyboard"},
		{action.AppNotFound, `{"type":"close_app","package":"com.example.absent"}`, "profile"},
		{action.WaitTimeout, `{"type":"wait_for","target":{"text":"Welcome"},"timeout_ms":100}`, `"retryable":true`},
		{action.WaitTimeout, `{"type":"wait_for","target":{"text":"Sign in"},"gone":true,"timeout_ms":100}`, `"timeout_ms":100`},
		{action.ValidationFailed, `{"type":"scroll","direction":"down","amount":2}`, "0.1 to 1"},
	} {
		l.wantIn(l.do(c.code, c.action).body, c.says)
	}

	l.do("", tapText("Email"), typeText("a@b.io", "submit"), typeText("pw"))
	got = l.request("", `{"actions":[`+tapText("Sign in")+`,{"type":"wait_for","target":{"text":"Loading"},"gone":true,"timeout_ms":20000},`+
		`{"type":"wait_for","target":{"text":"Welcome"},"timeout_ms":5000}],"observe":"ui"}`)
	l.wantIn(got.Observation.Text, `"Welcome"`)
	l.fault("screen_off")
	l.do(action.WaitTimeout, `{"type":"wait_for","target":{"text":"Welcome"},"gone":true,"timeout_ms":300}`)
	l.do(action.ScreenOff, tapText("Welcome"))
}

func TestElementsAreTouchedWhereTheReceiptSaysAndScrollsMoveByTheirAmount(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	touch := func(kind action.Type, target string) {
		t.Helper()
		sent := time.Now()
		got := l.do("", fmt.Sprintf(`{"type":%q,"target":%s}`, kind, target))
		at := got.Results[0].Resolved.Center
		l.note(invariants.Attempt{Key: got.IdempotencyKey, Action: action.Action{Type: kind, Target: action.At(at[0], at[1])}, Sent: sent, Answered: time.Now(), Told: invariants.Told(nil, nil)})
	}
	touch(action.Tap, `{"text":"Shop"}`)
	touch(action.DoubleTap, `{"text":"desk lamp"}`)
	touch(action.LongPress, `{"text":"Notebook"}`)
	touch(action.Tap, `{"desc":"Back"}`)

	// The reading that the arm sets off by is out of date, and Shop's place is now a switch.
	l.observe()
	l.open("settings")
	l.do(action.TargetNotFound, tapText("Shop"))

	l.open("launcher")
	succeed(t, "teach", "gallery", "--data", l.data, "--at", "416,1010")
	touch(action.Tap, `{"id":"gallery"}`)
	l.wantScreen("photos")
	l.checkInvariants()

	l.open("settings")
	l.do("", `{"type":"scroll","direction":"down","amount":0.5}`)
	// The phone follows the stylus once that has left the slop of 21 px.
	if px := l.state().ScrollPx; math.Abs(float64(px+21)-0.5*0.6*2400) > 8 {
		t.Errorf("the list moved by %d px", px)
	}
}

// BenchmarkTapByText times a tap on an element and the settled observation after it, on screens that it changes whole.
func BenchmarkTapByText(b *testing.B) {
	l := runningLab(b)
	l.observe()
	round := []string{tapText("Shop"), tapText("View cart"), tapText("Back"), tapText("Back"), tapText("Settings"), tapText("Bluetooth"), tapText("Back")}
	for i := 0; b.Loop(); i++ {
		if got := l.post(l.newKey(), `{"actions":[`+round[i%len(round)]+`]}`); got.failure != nil || got.Observation == nil {
			b.Fatal(got.body)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/tap")
}
