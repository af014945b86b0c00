package action

import (
	"bytes"
	"encoding/json"
	"flag"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var phone = Capabilities{Screen: Screen{Width: 1080, Height: 2400, CornerRadius: 80},
	Actions: []Type{Tap, LongPress, Swipe, TypeText, PressKey, OpenApp}, Keys: []string{"enter"}, MaxTextLength: 300}

func admit(body string) (Batch, *Error) {
	batch, err := ParseBatch([]byte(body))
	if err == nil {
		err = batch.Validate()
	}
	if err == nil {
		err = phone.Check(batch)
	}
	return batch, err
}

func TestBadBatchIsRefusedWithItsReason(t *testing.T) {
	const tap = `{"type":"tap","target":{"x":500,"y":500}}`
	second := func(step string) string { return `{"actions":[` + tap + `,` + step + `]}` }
	repeat := func(step string, n int) string { return `{"actions":[` + strings.Repeat(step+",", n-1) + step + `]}` }
	for _, c := range []struct {
		body string
		code Code
		says string
	}{
		{`{"actions":[`, ValidationFailed, "malformed"},
		{`[]`, ValidationFailed, "JSON object"},
		{`null`, ValidationFailed, "1 to 20"},
		{repeat(tap, 1) + `{}`, ValidationFailed, "more after"},
		{repeat(tap, 21), ValidationFailed, "not 21"},
		{repeat(`{"type":"wait","ms":10000}`, 7), ValidationFailed, "60000 ms"},
		{`{"actions":[` + tap + `],"observed_frame":"f"}`, ValidationFailed, `"observed_frame" is unknown`},
		{`{"actions":[` + tap + `],"observe":"all"}`, ValidationFailed, "observe must be"},
		{`{"actions":[` + tap + `],"observedFrame":"f"}`, CapabilityUnsupported, "observedFrame"},
		{`{"actions":[` + tap + `],"actions":[` + tap + `]}`, ValidationFailed, `"actions" is given twice`},
		{second(`{"type":"tap","target":{"x":500,"y":500,"x":900}}`), ValidationFailed, `actions[1]: The field "x" is given twice`},
		{second(`{"type":"home","Type":"back"}`), ValidationFailed, `"type" is given twice`},
		{second(`{"type":"type","text":"a","t\u0065xt":"b"}`), ValidationFailed, `"text" is given twice`},
		{second(`{"type":"type","text":"\ud800","text":"b"}`), ValidationFailed, `"text" is given twice`},
		{second(`null`), ValidationFailed, "actions[1]"},
		{second(`{"type":"tapp"}`), ValidationFailed, "not an action type"},
		{second(`{"type":"tap","target":{"x":500}}`), ValidationFailed, "both x and y"},
		{second(`{"type":"tap","target":{"x":500,"y":null}}`), ValidationFailed, "both x and y"},
		{second(`{"type":"tap","target":{"x":"500","y":5}}`), ValidationFailed, `"x" has a value of the wrong type`},
		{second(`{"type":"tap","target":{"x":500,"y":500,"z":1}}`), ValidationFailed, `"z" is unknown`},
		{second(`{"type":"tap","target":{"x":500,"y":500},"ms":5}`), ValidationFailed, "Only a wait"},
		{second(`{"type":"tap","target":{"x":500,"y":500},"duration_ms":90}`), ValidationFailed, "no duration_ms"},
		{second(`{"type":"tap","target":{"x":1080,"y":500}}`), ValidationFailed, "off the screen"},
		{second(`{"type":"tap","target":{"x":2,"y":2}}`), ValidationFailed, "off the screen"},
		{second(`{"type":"long_press","target":{"x":500,"y":500},"duration_ms":299}`), ValidationFailed, "300 to 5000"},
		{second(`{"type":"swipe","from":{"x":500,"y":500}}`), ValidationFailed, "from and to"},
		{second(`{"type":"wait"}`), ValidationFailed, "1 to 10000"},
		{second(`{"type":"wait","ms":5,"target":{"x":1,"y":1}}`), ValidationFailed, "nothing else"},
		{second(`{"type":"back"}`), CapabilityUnsupported, "actions[1]"},
		{second(`{"type":"tap","target":{}}`), ValidationFailed, "exactly one"},
		{second(`{"type":"tap","target":{"text":"Pay","x":1,"y":1}}`), ValidationFailed, "exactly one"},
		{second(`{"type":"tap","target":{"text":"Pay","nth":0}}`), ValidationFailed, "count from 1"},
		{second(`{"type":"tap","target":{"id":"pay","nth":2}}`), ValidationFailed, "Only a text target"},
		{second(`{"type":"tap","target":{"ref":3}}`), ValidationFailed, "snapshot_id"},
		{second(`{"type":"scroll"}`), ValidationFailed, "needs direction"},
		{second(`{"type":"scroll","direction":"north"}`), ValidationFailed, "up, down"},
		{second(`{"type":"scroll","direction":"up","amount":0}`), ValidationFailed, "0.1 to 1"},
		{second(`{"type":"scroll","direction":"up","target":{"x":5,"y":5}}`), ValidationFailed, "is an element"},
		{second(`{"type":"type"}`), ValidationFailed, "needs text"},
		{second(`{"type":"type","text":"` + strings.Repeat("é", 5001) + `"}`), ValidationFailed, "not 5001"},
		{second(`{"type":"type","text":"` + strings.Repeat("é", 301) + `"}`), CapabilityUnsupported, "300 characters"},
		{second(`{"type":"key","key":401}`), ValidationFailed, "0 to 400"},
		{second(`{"type":"key","key":"return"}`), ValidationFailed, "enter"},
		{second(`{"type":"key","key":"4"}`), ValidationFailed, "without them"},
		{second(`{"type":"key","key":24}`), CapabilityUnsupported, "volume_up"},
		{second(`{"type":"key","key":4}`), CapabilityUnsupported, "cannot make a back"},
		{second(`{"type":"open_app","package":"a.b","activity":".Main"}`), CapabilityUnsupported, "activity"},
		{second(`{"type":"open_app","package":"my app"}`), ValidationFailed, "com.android.settings"},
		{second(`{"type":"open_url","url":"example.com"}`), ValidationFailed, "scheme"},
		{second(`{"type":"home","text":"x"}`), ValidationFailed, "takes no text"},
		{second(`{"type":"unlock","pin":1234}`), ValidationFailed, `"pin" has a value of the wrong type`},
		{second(`{"type":"unlock","pin":"12"}`), ValidationFailed, "4 to 16"},
		{second(`{"type":"wait_for","target":{"ref":1,"snapshot_id":"s"}}`), ValidationFailed, "text, id or desc"},
		{second(`{"type":"wait_for","target":{"text":"a"},"timeout_ms":99}`), ValidationFailed, "100 to 30000"},
		{repeat(`{"type":"wait_for","target":{"text":"a"}}`, 7), ValidationFailed, "not 70000"},
		{second(`{"type":"double_tap","target":{"x":500,"y":500}}`), CapabilityUnsupported, "cannot make a double_tap"},
	} {
		if _, err := admit(c.body); err == nil || err.Code != c.code || !strings.Contains(err.Message, c.says) {
			t.Errorf("%.90s: got %v, want %s saying %q", c.body, err, c.code, c.says)
		}
	}
}

func canonical(t rapid.TB, b Batch) []byte {
	text, err := b.Canonical()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestSpellingOutDefaultsKeepsTheCanonicalForm(t *testing.T) {
	short, err1 := admit(`{"actions":[{"type":"long_press","target":{"x":500,"y":600}}]}`)
	long, err2 := admit(`{"observe":"ui", "actions":[{"sensitive":false,"duration_ms":800,"target":{"y":6e2,"x":500.0},"type":"long_press"}]}`)
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	// Stored keys are bound to these very bytes.
	const want = `{"actions":[{"type":"long_press","target":{"x":500,"y":600}}]}`
	if a, b := string(canonical(t, short)), string(canonical(t, long)); a != want || b != want {
		t.Errorf("got %s and %s", a, b)
	}
}

// batches draws from few values and spells out no default, so that equal batches come up often.
var batches = rapid.Custom(func(t *rapid.T) Batch {
	point := rapid.SampledFrom([]*Point{{X: 100, Y: 200}, {X: 100.5, Y: 200}})
	steps := rapid.Custom(func(t *rapid.T) Step {
		step := Step{Action: Action{Type: rapid.SampledFrom([]Type{Tap, Swipe, Wait}).Draw(t, "type")}}
		switch step.Type {
		case Wait:
			step.Ms = rapid.IntRange(1, 2).Draw(t, "ms")
		case Swipe:
			step.From, step.To = point.Draw(t, "from"), point.Draw(t, "to")
			step.DurationMs = rapid.Ptr(rapid.Just(400), true).Draw(t, "duration")
		default:
			at := point.Draw(t, "target")
			step.Target, step.Sensitive = At(at.X, at.Y), rapid.Bool().Draw(t, "sensitive")
		}
		return step
	})
	return Batch{Actions: rapid.SliceOfN(steps, 1, 2).Draw(t, "steps"), Observe: rapid.SampledFrom([]Observe{"", ObserveNone}).Draw(t, "observe")}
})

func TestCanonicalFormsAgreeOnlyForEqualBatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := batches.Draw(t, "a"), batches.Draw(t, "b")
		if bytes.Equal(canonical(t, a), canonical(t, b)) != reflect.DeepEqual(a, b) {
			t.Fatalf("%s against %s", canonical(t, a), canonical(t, b))
		}
		sent, _ := json.Marshal(a)
		if got, err := admit(string(sent)); err != nil || !reflect.DeepEqual(got, a) {
			t.Fatalf("%s came back as %+v, %v", sent, got, err)
		}
	})
}
