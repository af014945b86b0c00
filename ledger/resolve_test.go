package ledger

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestCrashInMidStrokeIsInterruptedAndThenResolved(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		release := l.hold(request("k", tap(100), tap(200)))
		l.crash()
		for _, key := range []string{"k", "k/0"} {
			if r := l.receipt(key); r.Status != action.Failed || r.Reason != action.ReasonInterrupted || !r.RequiresManualReview {
				t.Fatalf("%s: %+v", key, r)
			}
		}
		if err := l.act(request("k", tap(100), tap(200))).Failure(); err.Code != action.OutcomeUnknown || strings.Contains(err.Next, "new key") {
			t.Error(err)
		}
		l.crash() // what the rig still owes survives another
		l.refused(request("other", tap(100)), action.DeviceBusy)

		release()
		if r := l.showRig("k/0"); r.Status != action.Failed || r.Reason != action.ReasonInterrupted || r.RequiresManualReview ||
			r.Resolution.Outcome != action.Committed || r.Resolution.By != "rig" {
			t.Errorf("%+v", r)
		}
		if got := l.receipt("k").Resolution.Outcome; got != action.PartlyDone {
			t.Errorf("one tap of two resolved the batch as %s", got)
		}
		if replay := l.act(request("k", tap(100), tap(200))); replay.Results[0].Resolution == nil || strings.Contains(replay.Failure().Next, "new key") {
			t.Errorf("%+v", replay)
		}
		l.wantStrokes(1)
		l.act(request("other", tap(100)))
		l.wantStrokes(2)
	})
}

func TestCrashDuringAWaitNeedsNoReview(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		ctx, hangUp := context.WithCancel(t.Context())
		hangUp()
		_, _ = l.Act(ctx, request("k", tap(100), wait(10_000), tap(200)))
		rigtest.Eventually(t, "the wait", func() bool { return l.receipt("k/1") != nil })
		l.crash()
		if r := l.receipt("k"); r.Reason != action.ReasonInterrupted || r.RequiresManualReview || r.Resolution.Outcome != action.PartlyDone {
			t.Errorf("%+v", r)
		}
		l.wantStrokes(1)
	})
}

func TestCommandThatNeverArrivedResolvesAsFailed(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.losesCommand.Store(true)
		l.act(request("k", tap(100)))
		if r := l.receipt("k"); r.Reason != action.ReasonUnknown || !r.RequiresManualReview {
			t.Fatalf("%+v", r)
		}
		if r := l.showRig("k"); r.Resolution.Outcome != action.Failed || !strings.Contains(r.Error.Next, "new key") {
			t.Errorf("%+v", r)
		}
	})
}

func TestLateCommitResolvesAndIsAcknowledged(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.losesAnswer.Store(true)
		l.act(request("k", tap(100)))
		late := l.rig.Unacknowledged()[0]

		l.news <- action.News{Device: action.Device{Org: device.Org, ID: "impostor"}, Outcome: &late}
		l.tell(l.rig.Inquire("not-ours", action.Clock{}))
		if l.receipt("k").Resolution != nil || len(l.rig.Unacknowledged()) != 2 {
			t.Fatal("the ledger took an outcome that was not its own rig's, for its own command")
		}
		l.tell(late)
		if r := l.receipt("k"); r.Resolution.Outcome != action.Committed || r.Resolution.Evidence == nil || len(l.rig.Unacknowledged()) != 1 {
			t.Errorf("%+v", r)
		}
	})
}

func TestUnknownOutcomeIsResolvedByWhatTheRigProvesLater(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.rig.Script(answering(failure(action.Unknown, action.OutcomeUnknown)))
		for key, proof := range map[string]action.Outcome{
			"felt": rigtest.Commit(t.Context(), action.Command{}), "not-felt": failure(action.Failed, action.CommandExpired),
		} {
			l.act(request(key, tap(100)))
			forgotten := failure(action.Unknown, action.OutcomeUnknown)
			proof.CommandID = l.receipt(key + "/0").CommandID
			forgotten.CommandID = proof.CommandID
			l.tell(forgotten)
			if r := l.receipt(key); !r.RequiresManualReview || r.Resolution != nil {
				t.Fatalf("%+v", r)
			}
			l.tell(proof)
			l.tell(forgotten)
			if r := l.receipt(key); r.RequiresManualReview || r.Reason != action.ReasonUnknown || r.Resolution.Outcome != proof.Status {
				t.Errorf("%+v", r)
			}
		}
	})
}

func TestStrokeProvenToBeCutShortIsUnknownAndResolved(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.rig.Script(answering(action.Outcome{Status: action.Failed, Error: action.Errorf(action.PhoneUnavailable, "Cut short.").Partial()}))
		l.act(request("k", tap(100)))
		if r := l.receipt("k"); r.Reason != action.ReasonUnknown || r.RequiresManualReview || r.Resolution.Outcome != action.PartlyDone {
			t.Errorf("%+v", r)
		}
	})
}

func TestCloseLetsTheActionFinishAndStartsNoMore(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		release := l.hold(request("k", tap(100), tap(200)))
		context.AfterFunc(l.open, release)
		l.Close(t.Context())
		if l.receipt("k/0").Status != action.Committed || l.receipt("k").Status != action.Failed {
			t.Errorf("%+v", l.receipt("k"))
		}
		l.refused(request("new", tap(100)), action.PhoneUnavailable)
		l.wantStrokes(1)
	})
}

// Whatever is lost, repeated or restarted, an action strokes at most once, and
// its receipt says neither more nor less than the rig's arm did.
func TestReceiptsStayTrueUnderAnyFaults(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		round := 0
		rapid.Check(t, func(rt *rapid.T) {
			round++
			key := func(n int) string { return fmt.Sprint(round, "-", n) }
			for range rapid.IntRange(1, 6).Draw(rt, "requests") {
				fault := rapid.SampledFrom([]string{"", "offline", "command", "answer", "reboot", "restart", "presence"}).Draw(rt, "fault")
				l.offline.Store(fault == "offline")
				l.losesCommand.Store(fault == "command")
				l.losesAnswer.Store(fault == "answer")
				switch fault {
				case "reboot":
					l.rig.Reboot()
				case "restart":
					l.stop()
					l.start(l.path)
				case "presence":
					l.news <- action.News{Device: device}
				}
				steps := []action.Step{tap(100), tap(200)}[:rapid.IntRange(1, 2).Draw(rt, "size")]
				_, _ = l.Act(t.Context(), request(key(rapid.IntRange(0, 2).Draw(rt, "key")), steps...))
			}
			strokes := map[string]int{}
			for _, cmd := range l.rig.Strokes() {
				strokes[cmd.IdempotencyKey]++
			}
			for n := range 6 {
				step, want := action.StepKey(key(n/2), n%2), 0
				r := l.receipt(step)
				if r != nil && r.RequiresManualReview {
					r = l.showRig(step)
				}
				if r != nil && (r.Status == action.Committed || r.Resolution != nil && r.Resolution.Outcome == action.Committed) {
					want = 1
				}
				if strokes[step] != want {
					rt.Fatalf("%s made %d strokes, and its receipt is %+v", step, strokes[step], r)
				}
			}
		})
	})
}
