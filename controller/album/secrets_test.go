package album

import (
	"testing"
	"time"

	"github.com/robothand/robothand/action"
)

func TestShotsAreTheTypistsUntilThePhoneHasLeftTheScreen(t *testing.T) {
	o := options(t)
	o.Settle, o.KeepBytes = time.Hour, 0
	a, typing := open(t, o), action.Action{Type: action.TypeText}
	do := func(done action.Action, actor string) {
		a.Begin(done, actor)
		a.End(done, action.Outcome{Status: action.Committed}, film)
	}
	want := func(when string, after time.Duration, typist string, secret bool) {
		t.Helper()
		if gotTypist, got := a.Secret(time.Now().Add(after)); gotTypist != typist || got != secret {
			t.Errorf("%s: a shot is secret: %v, for %q", when, got, gotTypist)
		}
	}
	const settled = 2 * time.Hour
	do(tap, "a")
	want("after a tap", 0, "", false)
	do(typing, "a")
	do(tap, "b")
	want("after typing", settled, "a", true)
	a = open(t, o)
	want("after a restart", settled, "a", true)
	do(typing, "b")
	do(typing, "a")
	want("with two typists", settled, "", true)
	do(action.Action{Type: action.Home}, "b")
	want("while the app closes", 0, "", true)
	want("at home", settled, "", false)

	o.AfterSecrets = true
	a = open(t, o)
	a.Begin(typing, "a")
	want("while typing, with after_secrets", settled, "a", true)
	a.End(typing, action.Outcome{Status: action.Committed}, film)
	want("after that", settled, "", false)
}
