package e2e

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
	"github.com/robothand/robothand/sim/phone"
)

func TestPhoneIsNavigatedAsAPersonWould(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	for _, c := range [][2]string{
		{`{"type":"open_app","package":"com.example.weather"}`, "weather"},
		{`{"type":"notifications"}`, "notifications"},
		{`{"type":"key","key":4}`, "weather"},
		{`{"type":"recents"}`, "recents"},
		{`{"type":"home"}`, "launcher"},
		{`{"type":"open_url","url":"http://a.io"}`, "browser"},
		{`{"type":"close_app","package":"com.example.browser"}`, "launcher"},
	} {
		l.do("", c[0])
		l.wantScreen(c[1])
	}
	if s := l.state(); s.Address != "http://a.io" || !slices.Equal(s.Running, []string{"weather"}) {
		t.Errorf("the phone holds %+v", s.State)
	}
	l.do("", `{"type":"close_app","package":"com.example.browser","clear_data":true}`)
	if address := l.state().Address; address != "" {
		t.Errorf("the browser still has %q", address)
	}
}

func TestRejectedPINIsNotTriedAgainUntilAPersonClearsIt(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	const right = `{"type":"unlock","pin":"` + phone.PIN + `"}`
	l.open("lock")
	l.fault("screen_off")
	l.do("", `{"type":"wake"}`)
	l.wantScreen("lock")
	l.wantIn(l.do("", `{"type":"wake"}`).body, `"touch":"none"`)
	l.wantIn(l.do(action.PINRejected, `{"type":"unlock","pin":"1379"}`).body, `"partial":true`)

	_ = l.server.end(syscall.SIGKILL) // its error only says that it was killed
	l.demo()
	l.do(action.PINRejected, right)
	succeed(t, "clear", "--data", l.data)
	l.fault("screen_off")
	l.do("", right)
	if s := l.state(); s.Screen != "launcher" || s.WrongPINs != 1 {
		t.Errorf("the phone holds %+v", s.State)
	}
}

// These set off by what was last seen, and each screen here is changed by hand after that.
func TestKeysAndGesturesAreAimedByThePresentScreen(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	const erase = `{"type":"key","key":"delete"}`
	l.open("notes")
	l.do("", tapText("Write here"), typeText("cart"), erase, erase)
	l.wantField("note", "ca")
	l.do("", `{"type":"tap","target":{"x":540,"y":700}}`, `{"type":"scroll","direction":"down"}`)
	if touches := l.felt().Touches; !l.state().Keyboard || touches[len(touches)-1].Y > 1500 {
		t.Errorf("the scroll was to stay above the keyboard, and was felt as %+v", touches[len(touches)-1])
	}

	// show lets the transition pass.
	show := func(open sim.Open) {
		must(t, l.bench.Open(t.Context(), open))
		time.Sleep(screenChange)
	}
	show(sim.Open{App: "settings"})
	before := len(l.felt().Touches)
	l.do(action.NoFocusedField, erase)
	if touches := l.felt().Touches; len(touches) != before {
		t.Errorf("with no keyboard, the phone felt %+v", touches[before:])
	}

	show(sim.Open{App: "settings", Rotation: 90})
	l.do("", `{"type":"home"}`)
	l.wantScreen("launcher")
	if touches := l.felt().Touches; len(touches) != before+1 {
		t.Errorf("for one gesture, the phone felt %+v", touches[before:])
	}
}
