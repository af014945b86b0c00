package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/robothand/robothand/action"
)

func (l *scriptedLab) wantSent(what, want string) {
	l.t.Helper()
	strokes := l.rig.Strokes()
	if got, err := json.Marshal(strokes[len(strokes)-1].Action); string(got) != want {
		l.t.Errorf("%s sent %s, %v; want %s", what, got, err, want)
	}
}

func TestEachCommandSendsItsAction(t *testing.T) {
	l := newScriptedLab(t, "")
	for line, want := range map[string]string{
		"tap Pay --nth 2":              `{"type":"tap","target":{"text":"Pay","nth":2}}`,
		"tap --text 7 --sensitive":     `{"type":"tap","target":{"text":"7"},"sensitive":true}`,
		"tap --ref 3 --snapshot snp_a": `{"type":"tap","target":{"ref":3,"snapshot_id":"snp_a"}}`,
		"tap --desc Back --double":     `{"type":"double_tap","target":{"desc":"Back"}}`,
		"type lamp --clear --submit":   `{"type":"type","text":"lamp","clear":true,"submit":true}`,
		"key enter":                    `{"type":"key","key":"enter"}`,
		"key 66":                       `{"type":"key","key":66}`,
		"scroll down --amount 0.5":     `{"type":"scroll","direction":"down","amount":0.5}`,
		"open com.android.settings":    `{"type":"open_app","package":"com.android.settings"}`,
		"open https://example.com":     `{"type":"open_url","url":"https://example.com"}`,
		"close a.b --clear-data":       `{"type":"close_app","package":"a.b","clear_data":true}`,
		"wait Loading --gone":          `{"type":"wait_for","target":{"text":"Loading"},"gone":true,"timeout_ms":10000}`,
		"wait 4711 --sensitive":        `{"type":"wait_for","target":{"text":"4711"},"sensitive":true,"timeout_ms":10000}`,
		"recents":                      `{"type":"recents"}`,
	} {
		l.expect(line, 0, "committed")
		l.wantSent(line, want)
	}
	l.expect("wait --ms 1", 0, "wait committed")
	l.expect("wait", exitUsage, "either")
	l.expect("tap Sign in", exitUsage, "in quotes")
	l.expect("key return", exitFailed, "enter")
	l.expect("stop", 0, "stopped")
	l.expect("home", exitFailed, "rig_stopped")
	l.expect("clear", 0, "ready")

	l.rig.Script(func(context.Context, action.Command) action.Outcome {
		return action.Outcome{Status: action.Failed, Error: action.Errorf(action.WaitTimeout, "Scripted.")}
	})
	l.expect("wait Welcome", exitTimeout, "wait_timeout")
}

func TestActReadsABatchHoweverItWasSaved(t *testing.T) {
	l, path := newScriptedLab(t, ""), filepath.Join(t.TempDir(), "batch")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const asJSON = `{"type":"type","text":"no café"}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[" + asJSON + "]\r\n")
	for _, text := range []string{
		"{\n\t\"actions\": [" + asJSON + "]\n}", "\ufeff[" + asJSON + "]", wide,
		"# Search\r\n---\r\nactions:\r\n  - type: type\r\n    text: no café\r\n", "- {type: type, text: no café}",
	} {
		save(text)
		l.expect("act "+path, 0, "1 of 1 completed")
		l.wantSent(text, asJSON)
	}
	sent := len(l.rig.Strokes())
	for text, says := range map[string]string{
		"": "is empty", "- type: home\n---\n- type: back": "second YAML document", "- {type: unlock, pin: 0123}": "in quotes", `[{"type": "home"`: "neither JSON nor YAML",
		"- {type: tap, target: {x: 0540, y: 100}}": "begins with 0", "- {type: type, text: caf\xe9}": "not UTF-8", "\ufeff- {type: type, text: caf\xe9}": "not UTF-8",
		"- type: type\n  text: !pass word": "begins with !", "- type: type\n  text: &pass word": "begins with &", "- type: home\n  type: back": "duplicate",
		`[{"type": "home", "type": "back"}]`: "given twice", "- {type: tap, target: {text: 1.10}}": "in quotes", "- {type: type, text: 1.10}": "in quotes",
		"- type: type\n  text: #1 fan\n  submit: true": ":2: has no value", "- {type: type, text: null, submit: true}": "has no value",
		`[{"type": "wait", "ms": 1500.0}]`: "no quotes or decimal point", "- {type: type, text: a, submit: yes}": "true or false",
		`- {type: tap, target: {x: "540", y: 100}}`: "a number, with no quotes", "actions: {type: home}": "write a list", "- {type: swipe, from: [1, 2]}": "object",
		"// Pay\n[{\"type\": \"home\"}]": "no // comments", "- type: tap\r\n\ttarget: {text: OK}": ":2: has a tab",
	} {
		save(text)
		l.expect("act "+path, exitFailed, says)
	}
	if got := len(l.rig.Strokes()); got != sent {
		t.Errorf("bad files made %d strokes", got-sent)
	}
}
