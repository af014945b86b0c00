package ledger

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

func TestReceiptIsStoredBeforeTheStrokeAndAcknowledgedAfter(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
			for _, key := range []string{"k", cmd.IdempotencyKey} {
				if lookup, _ := l.Receipt(agent, device.ID, "", key); !lookup.Found || lookup.Receipt.Status != action.Pending {
					t.Errorf("during the stroke, %s is %+v", key, lookup.Receipt)
				}
			}
			return rigtest.Commit(ctx, cmd)
		})
		result := l.act(request("k", tap(100), wait(1), tap(300)))
		if result.Completed != 3 || result.Deduplicated || result.Results[2].Receipt != "k/2" || result.Observation != nil {
			t.Errorf("%+v", result)
		}
		if head := l.receipt("k"); head.Status != action.Committed || head.Action != action.BatchAction || len(head.Receipts) != 3 {
			t.Errorf("%+v", head)
		}
		if last := l.receipt("k/2"); last.Status != action.Committed || last.ArgsSummary["x"] != 300.0 || last.Evidence == nil || last.CommittedAt.IsZero() {
			t.Errorf("%+v", last)
		}
		if left := l.rig.Unacknowledged(); len(left) != 0 {
			t.Errorf("unacknowledged: %+v", left)
		}
	})
}

func TestRepeatReplaysEvenAfterACrashWithTheRigOffline(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		want := l.act(request("k", tap(100), tap(200)))
		want.Deduplicated = true
		l.crash()
		l.offline.Store(true)
		if got := l.act(request("k", tap(100), tap(200))); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		l.refused(request("new", tap(100)), action.PhoneUnavailable)
		l.wantStrokes(2)
	})
}

func TestConcurrentRequestsUnderOneKeyTouchOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		var (
			callers   sync.WaitGroup
			originals atomic.Int32
		)
		for range 30 {
			callers.Go(func() {
				result, err := l.Act(t.Context(), request("k", tap(100), wait(5)))
				if err != nil || result.Completed != 2 {
					t.Errorf("%+v, %v", result, err)
				}
				if !result.Deduplicated {
					originals.Add(1)
				}
			})
		}
		callers.Wait()
		l.wantStrokes(1)
		if originals.Load() != 1 {
			t.Errorf("%d answers were not replays", originals.Load())
		}
	})
}

func TestBatchOutlivesItsCallerAndKeepsTheDeviceBusy(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.act(request("old", tap(100)))
		release := l.hold(request("k", tap(100), tap(200)))
		l.refused(request("other", tap(100)), action.DeviceBusy)
		l.refused(request("k", tap(999)), action.IdempotencyConflict)
		if !l.act(request("old", tap(100))).Deduplicated || l.receipt("other") != nil {
			t.Error("a busy phone must replay, and record no refusal")
		}
		time.AfterFunc(20*time.Millisecond, release)
		if result := l.act(request("k", tap(100), tap(200))); result.Completed != 2 || !result.Deduplicated {
			t.Errorf("%+v", result)
		}
		l.wantStrokes(3)
	})
}

func TestBatchKeysConflictWhicheverCameFirst(t *testing.T) {
	onEachStore(t, func(_ *testing.T, l *lab) {
		l.act(request("a/1", tap(100)))
		l.refused(request("a", tap(100), tap(200)), action.IdempotencyConflict)
		l.rig.Script(answering(failure(action.Failed, action.ScreenOff)))
		l.act(request("b", tap(100), tap(200)))
		l.refused(request("b/0", tap(100)), action.IdempotencyConflict)
		l.refused(request("b/1", tap(200)), action.IdempotencyConflict) // though it never ran
		l.act(request("b/2", tap(100)))
	})
}

func TestRefusalBeforeDispatchDoesNotUseUpTheKey(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.refused(request("agent:1", tap(100)), action.ValidationFailed)
		l.refused(request("k", tap(100), tap(5000)), action.ValidationFailed)
		l.offline.Store(true)
		l.refused(request("k", tap(100)), action.PhoneNotFound)
		l.offline.Store(false)
		l.rig.SetState(action.NotReady, "Homing.")
		l.refused(request("k", tap(100)), action.PhoneUnavailable)
		l.rig.SetState(action.Ready, "")
		if l.receipt("k") != nil || l.act(request("k", tap(200))).Completed != 1 {
			t.Error("the key was used up")
		}
	})
}

func TestRequestsWithoutAKeyEachGetTheirOwn(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		for range 2 {
			if result := l.act(request("", tap(100))); l.receipt(result.IdempotencyKey).Action != action.Tap {
				t.Errorf("%+v", result)
			}
		}
		l.wantStrokes(2)
	})
}

func TestRecordedFailureAdvisesANewKeyOnlyWhenNothingHappened(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		partial := action.Outcome{Status: action.Failed, Error: action.Errorf(action.PhoneUnavailable, "Scripted.").Partial()}
		for key, c := range map[string]struct {
			outcome                   action.Outcome
			reason                    string
			retryable, review, newKey bool
		}{
			"refused":       {failure(action.Failed, action.PhoneUnavailable), "phone_unavailable", true, false, true},
			"partial":       {partial, "phone_unavailable", false, false, false},
			"unknown":       {failure(action.Unknown, action.PhoneUnavailable), action.ReasonUnknown, false, true, false},
			"no evidence":   {action.Outcome{Status: action.Committed}, action.ReasonUnknown, false, true, false},
			"a strange one": {action.Outcome{Status: "done"}, action.ReasonUnknown, false, true, false},
		} {
			l.rig.Script(answering(c.outcome))
			before := len(l.rig.Strokes())
			batch := request(key, action.Step{Action: action.Action{Type: action.Home}}, tap(200))
			first, again := l.act(batch), l.act(batch)
			l.wantStrokes(before + 1)
			if len(again.Results) != 1 || first.Observation == nil || first.Failure().Retryable != c.retryable || again.Failure().Retryable ||
				strings.Contains(again.Failure().Next, "new key") != c.newKey || (again.Failure().Code == action.OutcomeUnknown) != c.review {
				t.Errorf("%s: first %+v, then %+v", key, *first.Failure(), *again.Failure())
			}
			if r := l.receipt(key); r.Status != action.Failed || r.Reason != c.reason || r.RequiresManualReview != c.review {
				t.Errorf("%s: %+v", key, r)
			}
		}
	})
}

func TestBatchThatLosesItsRigHalfwayIsPartialAndNeverResumes(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
			l.offline.Store(true)
			return rigtest.Commit(ctx, cmd)
		})
		first := l.act(request("k", tap(100), tap(200)))
		if err := first.Failure(); first.Completed != 1 || err.Code != action.PhoneUnavailable || !err.Retryable || first.Results[1].Receipt != "" {
			t.Errorf("%+v", first)
		}
		l.offline.Store(false)
		if next := l.act(request("k", tap(100), tap(200))).Failure().Next; strings.Contains(next, "new key") || strings.Contains(next, action.NothingDone) {
			t.Errorf("advice after a touch: %s", next)
		}
		if head := l.receipt("k"); head.Status != action.Failed || !head.Error.IsPartial() || l.receipt("k/1") != nil {
			t.Errorf("%+v", head)
		}
		l.wantStrokes(1)
	})
}

func TestBatchStartsNothingAfterItsTimeLimit(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.options.BatchLimit = time.Millisecond
		err := l.act(request("k", wait(2), tap(100), tap(200))).Failure()
		if err.Code != action.ProviderTimeout || !err.Retryable || err.Details["not_run"] != 2 {
			t.Errorf("%+v", *err)
		}
		l.wantStrokes(0)
	})
}

func TestNamedFrameMustHaveBeenIssuedAndGuardsTheFirstTouch(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		frame := "frm_1"
		naming := func(key string) Request {
			r := request(key, wait(1), tap(100), tap(200))
			r.Batch.ObservedFrame = frame
			return r
		}
		l.refused(naming("k"), action.UnknownFrame)
		frame = l.look(agent)
		l.crash()
		l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
			l.rig.Show("frm_2", nil)
			return rigtest.Commit(ctx, cmd)
		})
		if result := l.act(naming("k")); result.Completed != 3 || l.receipt("k/1").ObservedFrame != frame {
			t.Errorf("%+v", result)
		}
		if err := l.act(naming("later")).Failure(); err.Code != action.StaleFrame {
			t.Error(err)
		}
		l.wantStrokes(2)
	})
}
