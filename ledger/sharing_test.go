package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

func tapBy(by Caller, key string, change func(*action.Batch)) Request {
	r := request(key, tap(100))
	r.Caller = by
	change(&r.Batch)
	return r
}

func plainly(*action.Batch) {}

func under(lease action.Lease) func(*action.Batch) {
	return func(b *action.Batch) { b.LeaseID = lease.LeaseID }
}

func naming(frame string, refuse *bool) func(*action.Batch) {
	return func(b *action.Batch) { b.ObservedFrame, b.RefuseIfOthersActed = frame, refuse }
}

func TestOthersAreCountedFromWhenTheCallerWasLastGivenTheFrame(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.act(tapBy(colleague, "early", plainly))
		frame := l.look(agent)
		l.look(person)
		l.act(tapBy(agent, "own", plainly))
		if others := l.act(tapBy(agent, "alone", naming(frame, nil))).Others; others != (action.Others{}) {
			t.Errorf("%+v", others)
		}
		if others := l.act(tapBy(person, "person", naming(frame, nil))).Others; others.ByAgent != 2 {
			t.Errorf("a person is told, and not stopped: %+v", others)
		}
		l.refused(tapBy(person, "wary", naming(frame, new(true))), action.OthersActed)
		l.act(tapBy(colleague, "colleague", plainly))
		l.rig.Script(answering(failure(action.Failed, action.ScreenOff)))
		l.act(tapBy(colleague, "never felt", plainly))
		l.rig.Script(rigtest.Commit)
		l.look(colleague)

		l.refused(tapBy(agent, "k", naming(frame, nil)), action.OthersActed)
		want := action.Others{Count: 2, ByPerson: 1, ByAgent: 1, FirstAt: l.receipt("person/0").RequestedAt, LastAt: l.receipt("colleague/0").RequestedAt}
		for range 2 {
			if got := l.act(tapBy(agent, "k", naming(frame, new(false)))).Others; got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		l.act(tapBy(agent, "looked again", naming(l.look(agent), nil)))
		l.rig.Show("frm_2", nil)
		l.want(l.act(tapBy(agent, "stale", naming(frame, new(false)))).Failure(), action.StaleFrame)
		l.rig.Equip(func(c *action.Capabilities) { c.FramesAreReferenceable = false })
		l.refused(tapBy(agent, "blind", naming(frame, nil)), action.CapabilityUnsupported)
	})
}

func TestLeaseKeepsOthersOutUntilItIsReleasedOrLapses(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		acquire := func(by Caller, id string, code action.Code) action.Lease {
			t.Helper()
			lease, err := l.Acquire(t.Context(), by, device.ID, id, time.Hour)
			l.want(err, code)
			return lease
		}
		age := func(by time.Duration) {
			l.sql(fmt.Sprint(`UPDATE devices SET lease_ends_ms = lease_ends_ms - `, by.Milliseconds()))
		}
		mine := acquire(agent, "", "")
		l.crash()
		acquire(colleague, "", action.DeviceLeased)
		l.refused(tapBy(colleague, "theirs", plainly), action.DeviceLeased)
		l.look(colleague)
		for _, use := range []func(){
			func() { l.act(tapBy(agent, "first", under(mine))) },
			func() { _, _ = l.Ledger.Observe(t.Context(), agent, device.ID, mine.LeaseID, action.ObserveRequest{}) },
			func() { acquire(agent, mine.LeaseID, "") },
			func() { acquire(colleague, "", action.DeviceLeased) },
		} {
			age(50 * time.Minute)
			use()
		}
		age(time.Hour)
		l.refused(tapBy(agent, "late", under(mine)), action.LeaseExpired)
		theirs := acquire(colleague, "", "")
		l.refused(tapBy(agent, "late", under(mine)), action.LeaseExpired)
		if !l.act(tapBy(agent, "first", under(mine))).Deduplicated {
			t.Error("a lapsed lease must not hide an outcome")
		}
		l.act(tapBy(colleague, "theirs", under(theirs)))
		for _, c := range []struct {
			lease action.Lease
			ends  bool
		}{{mine, false}, {theirs, true}, {theirs, false}} {
			if got, err := l.Release(agent, device.ID, c.lease.LeaseID); err != nil || got.Released != c.ends {
				t.Errorf("%+v, %v", got, err)
			}
		}
		l.act(tapBy(agent, "free", plainly))
		if sent := l.rig.Strokes(); len(sent) != 3 || sent[0].Fence == 0 || sent[1].Fence <= sent[0].Fence || sent[2].Fence != 0 {
			t.Errorf("%+v", sent)
		}
		text, err := json.Marshal([]any{l.receipt("first"), l.receipt("first/0")})
		if lower := strings.ToLower(string(text)); err != nil || strings.Contains(lower, "lse_") || strings.Contains(lower, "lease") || strings.Contains(lower, "fenc") {
			t.Errorf("%s, %v", text, err)
		}
	})
}

func TestPersonResolvesWhatTheRigCannotOnceItIsOver(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		resolve := func(by Caller, key string, code action.Code) {
			t.Helper()
			_, err := l.Resolve(t.Context(), by, device.ID, action.Verdict{Key: key, Outcome: action.Committed, Note: "It is in the order list."})
			l.want(err, code)
		}
		queue := func(want int) {
			t.Helper()
			if page, err := l.Receipts(agent, action.Filter{Review: true}, 0, 0); err != nil || len(page.Receipts) != want {
				t.Fatalf("%+v, %v", page, err)
			}
		}
		l.act(request("known", tap(100)))
		l.rig.Script(answering(failure(action.Unknown, action.OutcomeUnknown)))
		l.act(request("pay", tap(100)))
		queue(1)
		resolve(agent, "pay", action.Forbidden)
		resolve(person, "known", action.NotReviewable)
		resolve(person, "none", action.NotFound)
		resolve(person, "pay", "")
		resolve(person, "pay/0", action.NotReviewable)
		queue(0)
		if got := l.act(request("pay", tap(100))).Results[0].Resolution; got == nil || got.By != "person:person" || l.receipt("pay").Reason != action.ReasonUnknown {
			t.Errorf("%+v", got)
		}

		proof := failure(action.Failed, action.CommandExpired)
		proof.CommandID = l.receipt("pay/0").CommandID
		if l.tell(proof); l.receipt("pay").Resolution.Outcome != action.Failed {
			t.Error("a person's finding stood against the rig's proof")
		}

		l.hold(request("running", tap(100)))
		l.crash()
		resolve(person, "running", action.DeviceBusy)
		l.offline.Store(true)
		resolve(person, "running", action.DeviceBusy)
		l.options.StartWithin = -time.Hour // as if that long had passed
		resolve(person, "running", "")
	})
}

func TestUsageAndEveryPageAgreeWithTheReceipts(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		for i := range 7 {
			l.act(request(fmt.Sprint("k", i), tap(100), wait(1)))
			l.act(request(fmt.Sprint("k", i), tap(100), wait(1)))
		}
		l.rig.Script(answering(failure(action.Unknown, action.OutcomeUnknown)))
		l.act(tapBy(person, "last", plainly))
		for filter, want := range map[action.Filter]int{
			{}: 15, {Phone: device.ID}: 15, {Phone: "other"}: 0, {Action: action.Tap}: 8, {Status: action.Failed}: 1, {Actor: agent.Name}: 14,
			{Since: time.Now().Add(time.Hour)}: 0, {Since: time.Now().Add(-time.Hour), Until: time.Now().Add(time.Hour)}: 15,
		} {
			var listed []action.Receipt
			for cursor, more := int64(0), true; more; more = cursor != 0 {
				page, err := l.Receipts(agent, filter, cursor, 4)
				l.want(err, "")
				listed, cursor = append(listed, page.Receipts...), page.Next
			}
			usage, err := l.Usage(agent, filter)
			if l.want(err, ""); len(listed) != want || usage.Actions != want || usage.ByDevice[device.ID] != usage.Tally || usage.Committed+usage.NeedsReview != want {
				t.Errorf("%+v: %d listed, and %+v", filter, len(listed), usage)
			}
			if want == 15 && (listed[0].IdempotencyKey != "last/0" || listed[14].IdempotencyKey != "k0/0") {
				t.Errorf("%+v is not listed newest first", filter)
			}
		}
	})
}

func TestReceiptLinksOnlyToPicturesThatWereTaken(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		l.act(request("plain", tap(100)))
		l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
			outcome := rigtest.Commit(ctx, cmd)
			outcome.Pictured = true
			return outcome
		})
		l.act(request("a&b", tap(100)))
		if links := l.receipt("a&b").Pictures; links == nil || links.After != "/v1/phones/demo/pictures/after?key=a%26b%2F0" || l.receipt("plain").Pictures != nil {
			t.Errorf("%+v", links)
		}
		if jpeg, err := l.Ledger.Picture(t.Context(), agent, device.ID, "a&b/0", action.Before); string(jpeg) != "before" {
			t.Errorf("%q, %v", jpeg, err)
		}
	})
}

func TestLedgerLeavesALivePeersActionAloneAndRefusesAnotherSecret(t *testing.T) {
	one := labAt(t, postgres.Database(t))
	release := one.hold(request("k", tap(100)))
	two := &lab{t: t, name: "two", wire: one.wire}
	two.start(one.path)
	two.refused(request("other", tap(100)), action.DeviceBusy)
	if status := two.receipt("k").Status; status != action.Pending {
		t.Errorf("a peer's start left the action %s", status)
	}
	time.AfterFunc(20*time.Millisecond, release)
	if result := two.act(request("k", tap(100))); result.Completed != 1 || !result.Deduplicated {
		t.Errorf("%+v", result)
	}
	two.wantStrokes(1)
	if _, err := New(two.store, two.wire, Options{Secret: []byte("another"), Name: "three"}); err == nil || !strings.Contains(err.Error(), "ledger-secret") {
		t.Error(err)
	}
}
