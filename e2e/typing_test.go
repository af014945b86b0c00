package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/sim"
)

func TestTypingMendsAutocorrectAndRecordsNoText(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	must(t, l.bench.Open(t.Context(), sim.Open{App: "messages", Dark: true, Keyboard: "azerty"}))
	l.do("", tapText("Number"), typeText("0771"))
	l.do(action.CapabilityUnsupported, typeText("12a"))
	l.do("", tapText("Text message"))
	l.do(action.CapabilityUnsupported, typeText("naïve"))
	l.do("", typeText("Zq7%"), `{"type":"key","key":"delete"}`)
	l.wantField("message", "Zq7")
	got := l.do("", typeText("nginx ok", "clear", "submit"))
	if s := l.state(); s.Sent != "nginx ok" || s.Fields["to"] != "0771" || got.Results[0].Evidence.Seen != action.SeenText {
		t.Errorf("the phone holds %+v after %s", s.State, got.body)
	}

	must(t, filepath.WalkDir(l.data, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if stored, _ := os.ReadFile(path); strings.Contains(string(stored)+l.server.stderr.String(), "nginx") {
			t.Errorf("the typed text is in %s, or in the log", path)
		}
		return nil
	}))
}

func TestTypingStopsWhenTheScreenChangesOrTheTipIsNotFelt(t *testing.T) {
	t.Parallel()
	l := runningLab(t)
	const text = "the stylus must not go on pressing"
	// Either the guard sees the change between two keys, or a look finds the keyboard gone.
	changed := []action.Code{action.ProviderError, action.NoFocusedField}
	for _, upset := range []struct {
		kind string
		harm func()
		want []action.Code
	}{
		{"another app", func() { l.open("settings") }, changed},
		{"dialog", func() { l.fault("dialog") }, changed},
		{"lost ground", func() { l.fault("lose_ground") }, []action.Code{action.OutcomeUnknown}},
	} {
		l.open("notes")
		l.do("", tapText("Write here"))
		before, answered := len(l.felt().Touches), make(chan reply)
		go func() { answered <- l.post(l.newKey(), `{"actions":[`+typeText(text, "submit")+`]}`) }()
		eventually(t, "three keys", func() bool { return len(l.felt().Touches) >= before+3 })
		upset.harm()
		atFault := len(l.felt().Touches)
		switch got := <-answered; {
		case got.failure == nil && upset.kind == "dialog":
			// A key that was already falling dismissed it unseen. That key is lost, and must have been typed again.
			if note := l.state().Fields["note"]; strings.TrimSpace(note) != text {
				t.Errorf("after a dialog, the type committed with %q in the field", note)
			}
		case !slices.Contains(upset.want, got.code()) || !got.failure.IsPartial() || got.failure.Retryable:
			t.Errorf("%s: %+v", upset.kind, got.failure)
		case len(l.felt().Touches) > atFault+6:
			t.Errorf("%s: %d more keys were pressed", upset.kind, len(l.felt().Touches)-atFault)
		}
		l.mend()
	}
}

// It runs alone. Beside other benches, the camera can miss every frame of a reaction, and the outcome is then rightly unknown.
func TestDemoFlowBuysOnGRBLWithNoSensor(t *testing.T) {
	runningLab(t, "--board", "grbl", "--no-sensor").signInAndBuy()
}

// BenchmarkDemoFlow fails for each run of the flow that does not pay exactly once.
func BenchmarkDemoFlow(b *testing.B) {
	l := runningLab(b, "--board", "grbl", "--no-sensor")
	for b.Loop() {
		l.signInAndBuy()
	}
}

func (l *lab) signInAndBuy() {
	l.t.Helper()
	must(l.t, l.bench.StartAfresh(l.t.Context()))
	paid, batch := l.state().Payments, action.Batch{Observe: action.ObserveNone}
	for _, a := range sim.SignInAndBuy() {
		batch.Actions = append(batch.Actions, action.Step{Action: a})
	}
	result, err := l.phone.Act(l.t.Context(), "", batch)
	must(l.t, err)
	if s := l.state(); result.Failure() != nil || s.Payments != paid+1 || s.Account != sim.FlowAccount {
		l.t.Errorf("%d actions completed, then %v; the phone shows %s, and took %d payments", result.Completed, result.Failure(), s.Screen, s.Payments-paid)
	}
}

const prose = "a small robot taps out every letter of this line while a camera watches from above, and when it has finished " +
	"it reads the words back from the glass to be sure that nothing was lost or changed on the way"

// BenchmarkTypeProse times 200 characters, with their read-back.
func BenchmarkTypeProse(b *testing.B) { timeTyping(b, func() string { return prose[:200] }) }

// BenchmarkTypeMixed types 200 characters an iteration: words in either case, numbers, and runs of any printable ASCII.
func BenchmarkTypeMixed(b *testing.B) {
	seed, words := uint64(time.Now().UnixNano()), strings.Fields(prose)
	random := rand.New(rand.NewPCG(seed, 0))
	b.Log("seed ", seed)
	timeTyping(b, func() string {
		var text []byte
		for len(text) < 200 {
			word := words[random.IntN(len(words))]
			switch random.IntN(4) {
			case 0:
				text = append(text, word...)
			case 1:
				text = append(text, strings.ToUpper(word[:1])+word[1:]+[]string{"", ",", ".", "?"}[random.IntN(4)]...)
			default:
				for range 2 + random.IntN(7) {
					text = append(text, byte('!'+random.IntN('~'-' ')))
				}
			}
			text = append(text, ' ')
		}
		return string(text[:200])
	})
}

func timeTyping(b *testing.B, next func() string) {
	l := runningLab(b)
	var tookMs int64
	for b.Loop() {
		l.open("notes")
		l.do("", tapText("Write here"))
		text := next()
		got := l.post(l.newKey(), `{"observe":"none","actions":[`+typeText(text)+`]}`)
		if l.wantField("note", text); got.failure != nil {
			b.Errorf("%q: %v", text, got.failure)
		}
		tookMs += got.Results[0].Ms
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(200*1000*float64(b.N)/float64(tookMs), "chars/s")
}
