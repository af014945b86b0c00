package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/report"
)

func TestActLeavesAReportHoweverItEnds(t *testing.T) {
	l, dir := newScriptedLab(t, ""), filepath.Join(t.TempDir(), "new", "report")
	flow := filepath.Join(t.TempDir(), "checkout.yaml")
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return string(text)
	}
	act := func(steps, flags string, code int, junit ...string) {
		t.Helper()
		if err := os.WriteFile(flow, []byte(steps), 0o600); err != nil {
			t.Fatal(err)
		}
		l.expect("act "+flow+" --report "+dir+" "+flags, code, "")
		for _, want := range junit {
			if !strings.Contains(read(report.JUnitFile), want) {
				t.Errorf("%s: no %s in\n%s", steps, want, read(report.JUnitFile))
			}
		}
		if page := read(report.TraceFile); !strings.Contains(page, "<h1>checkout") || strings.Contains(page+read(report.JUnitFile), "hunter2") {
			t.Errorf("%s gave the page\n%s", steps, page)
		}
	}
	const passing = `[{type: tap, target: {x: 540, y: 950}}, {type: type, text: hunter2}]`
	act(passing, "--key one", 0, `name="checkout" tests="2" failures="0" errors="0" skipped="0"`)
	act(passing, "--key one", 0, `failures="0"`, `name="replayed" value="true"`)
	act(`[{type: tap, target: {x: 5400, y: 950}}]`, "", 1, `errors="1" skipped="1"`, `type="validation_failed"`)
	act(`[{type: swipe}]`, "", 1, `errors="1"`, "needs from and to")
	act(`[{type: type, txet: hunter2}]`, "", 1, `errors="1"`, "txet")
	act(`[{type: type, text: *hunter2}]`, "", 1, `errors="1"`, "could not be read")

	whileRunning := make(chan string, 1)
	l.rig.Script(func(context.Context, action.Command) action.Outcome {
		whileRunning <- read(report.JUnitFile)
		return action.Outcome{Status: action.Failed, Error: action.Errorf(action.ScreenOff, "It is dark.")}
	})
	act(passing, "--fail", 1, `failures="1" errors="0" skipped="1"`, `type="screen_off"`)
	if left := <-whileRunning; !strings.Contains(left, "did not finish") {
		t.Errorf("a killed command would have left\n%s", left)
	}

	l.rig.Script(rigtest.Commit)
	strokes := len(l.rig.Strokes())
	l.expect("act "+flow+" --report "+flow, 1, "writing the report")
	l.expect("act "+flow+" --report=", 1, "writing the report")
	if len(l.rig.Strokes()) != strokes {
		t.Error("the rig moved with nowhere to put the report")
	}

	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	t.Setenv("ROBOTHAND_URL", hangsUp.URL)
	act(passing, "--key lost", 1, `type="answer_lost"`, `value="lost"`, `<skipped message="unknown"`)
	t.Setenv("ROBOTHAND_PHONE", "no/such")
	act(passing, "", 1, `errors="1"`, "phone id")
}
