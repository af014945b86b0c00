package album

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
)

var tap = action.Action{Type: action.Tap}

func options(t *testing.T) Options {
	return Options{Dir: t.TempDir(), KeepFor: time.Hour, KeepBytes: 1000, Log: slog.New(slog.DiscardHandler)}
}

func open(t *testing.T, o Options) *Album {
	a, err := Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return a
}

func film(time.Time) (map[action.Moment][]byte, error) {
	return map[action.Moment][]byte{action.Before: make([]byte, 100), action.After: make([]byte, 100)}, nil
}

func kept(t *testing.T, a *Album, id string) bool {
	_, err := a.Picture(t.Context(), id, action.After)
	return err == nil
}

func perform(t *testing.T, a *Album, id string, done action.Action, want bool) {
	t.Helper()
	a.Begin(done, "")
	if said := a.End(done, action.Outcome{CommandID: id, Status: action.Committed}, film); said != want || kept(t, a, id) != want {
		t.Errorf("%s: pictures should be %v", id, want)
	}
}

func TestNoPictureShowsASecretOrTheScreenThatItLeft(t *testing.T) {
	for _, secret := range []action.Action{{Type: action.TypeText}, {Type: action.Tap, Sensitive: true}, {Type: action.Unlock}, {Type: action.OpenURL}, {Type: action.PressKey, Key: "29"}} {
		o := options(t)
		a := open(t, o)
		perform(t, a, "first", tap, true)
		perform(t, a, "secret", secret, false)
		perform(t, a, "next", tap, false)
		a.Close()
		a = open(t, o)
		perform(t, a, "restarted", tap, false)
		perform(t, a, "leaving", action.Action{Type: action.Home}, false)
		perform(t, a, "elsewhere", tap, true)
		a.Close()
		o.AfterSecrets = true
		a = open(t, o)
		perform(t, a, "secret", secret, false)
		perform(t, a, "allowed", tap, true)
	}
}

func TestSecondPictureIsFromBeforeASecretBegins(t *testing.T) {
	o := options(t)
	o.Settle = time.Hour
	a := open(t, o)
	var shown time.Time
	a.End(tap, action.Outcome{CommandID: "c", Status: action.Committed}, func(after time.Time) (map[action.Moment][]byte, error) {
		shown = after
		return film(after)
	})
	a.Begin(action.Action{Type: action.TypeText}, "")
	typing := time.Now()
	a.Begin(action.Action{Type: action.TypeText}, "")
	if a.Close(); shown.After(typing) || !kept(t, a, "c") {
		t.Errorf("the picture is from %v after typing began", shown.Sub(typing))
	}
}

func TestPicturesExpireBySizeAndByAge(t *testing.T) {
	o := options(t)
	a := open(t, o)
	for i := range 6 {
		perform(t, a, fmt.Sprint(i), tap, true)
	}
	a.Close()
	if err := os.Chtimes(filepath.Join(o.Dir, fileName("3", action.After)), time.Time{}, time.Now().Add(-2*time.Hour)); err != nil {
		t.Fatal(err)
	}
	a = open(t, o)
	for i, want := range []bool{false, true, true, false, true, true} {
		if kept(t, a, fmt.Sprint(i)) != want {
			t.Errorf("picture %d should be kept: %v", i, want)
		}
	}
}
