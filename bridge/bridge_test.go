package bridge_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/bridge/lossytest"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
)

var device = rigtest.Device

func embedded(t *testing.T) bridge.Broker {
	t.Helper()
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0", Dir: t.TempDir(), Username: "u", Password: "p"}, rigtest.Quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b.Access()
}

func onEachBroker(t *testing.T, test func(*testing.T, bridge.Broker)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { t.Parallel(); test(t, embedded(t)) })
	t.Run("mosquitto", func(t *testing.T) { t.Parallel(); test(t, mosquittotest.Start(t).Broker) })
}

func connect(t *testing.T, b bridge.Broker, patience time.Duration) *bridge.LedgerEnd {
	t.Helper()
	end, err := bridge.ConnectLedger(b, device.Org, patience, rigtest.Quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(end.Close)
	return end
}

func tap(t *testing.T, end *bridge.LedgerEnd, seq uint64) action.Command {
	t.Helper()
	status, err := end.Status(t.Context(), device)
	if err != nil {
		t.Fatal(err)
	}
	status.Clock.Ms += rigtest.Patience.Milliseconds()
	return action.Command{
		ID: fmt.Sprint("c", seq), Seq: seq, Deadline: status.Clock,
		Action: action.Action{Type: action.Tap, Target: action.At(500, 500)},
	}
}

func mustCommit(t *testing.T, end *bridge.LedgerEnd, cmd action.Command) {
	t.Helper()
	if got, _ := end.Dispatch(t.Context(), device, cmd, rigtest.Patience); got.Status != action.Committed || got.CommandID != cmd.ID {
		t.Fatalf("%s: %+v", cmd.ID, got)
	}
}

func TestCommandAndALargeScreenshotPassAtEitherQoS(t *testing.T) {
	picture := make([]byte, 5<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture)
	onEachBroker(t, func(t *testing.T, b bridge.Broker) {
		for b.QoS = range 2 {
			rig := rigtest.New()
			rig.Show("frm_big", picture)
			stop := rig.Serve(t, b)
			end := connect(t, b, rigtest.Patience)
			mustCommit(t, end, tap(t, end, 1))
			end.Acknowledge(device, action.Outcome{CommandID: "c1", Status: action.Committed})
			rigtest.Eventually(t, "the ack", func() bool { return len(rig.Unacknowledged()) == 0 })
			seen, err := end.Observe(t.Context(), device, action.ObserveRequest{Screenshot: true})
			if err != nil || seen.FrameID != "frm_big" || !bytes.Equal(seen.Screenshot.Data, picture) {
				t.Fatalf("QoS %d: frame %q, %v", b.QoS, seen.FrameID, err)
			}
			rig.Show("frm_huge", make([]byte, bridge.MaxFrameBytes+1))
			if _, err := end.Observe(t.Context(), device, action.ObserveRequest{Screenshot: true}); err == nil || err.Code != action.CapabilityUnsupported {
				t.Errorf("a picture over the limit: %v", err)
			}
			stop()
		}
	})
}

func TestEachCommandStrokesOnceOverABadNetwork(t *testing.T) {
	onEachBroker(t, func(t *testing.T, b bridge.Broker) {
		const taps = 12
		network := lossytest.Start(t, b, 1)
		network.Set(lossytest.Faults{Drop: 0.25, Repeat: 0.4, Delay: 40 * time.Millisecond})
		rig := rigtest.New()
		rig.Serve(t, network.Broker)
		end := connect(t, b, rigtest.Patience)
		for seq := range uint64(taps) {
			mustCommit(t, end, tap(t, end, seq+1))
			if seq == taps/2 {
				network.Cut()
			}
			frame := fmt.Sprint("frm_", seq)
			rig.Show(frame, []byte(frame))
			if seq%4 != 0 {
				continue
			}
			if seen, err := end.Observe(t.Context(), device, action.ObserveRequest{Screenshot: true}); err != nil || string(seen.Screenshot.Data) != frame {
				t.Fatalf("wanted the picture %s, got %+v, %v", frame, seen.Screenshot, err)
			}
		}
		if got := len(rig.Strokes()); got != taps {
			t.Errorf("%d strokes for %d commands", got, taps)
		}
	})
}

func TestRetainedPresenceOfADeadRigIsNotBelieved(t *testing.T) {
	onEachBroker(t, func(t *testing.T, b bridge.Broker) {
		network := lossytest.Start(t, b, 1)
		rigtest.New().Serve(t, network.Broker)
		<-connect(t, b, rigtest.Patience).News()
		network.Set(lossytest.Faults{Drop: 1}) // it falls silent, and no last will says so

		end := connect(t, b, 50*time.Millisecond)
		<-end.News()
		if status, err := end.Status(t.Context(), device); err == nil || err.Code != action.PhoneUnavailable {
			t.Errorf("got %+v, %v", status, err)
		}
		if _, err := end.Status(t.Context(), action.Device{Org: device.Org, ID: "other"}); err == nil || err.Code != action.PhoneNotFound {
			t.Errorf("a rig that never was: %v", err)
		}
	})
}

func TestStatusFollowsTheRigThroughARestart(t *testing.T) {
	t.Parallel()
	b, rig := embedded(t), rigtest.New()
	stop := rig.Serve(t, b)
	end := connect(t, b, time.Second)
	becomes := func(what string, holds func(action.RigStatus, *action.Error) bool) {
		t.Helper()
		rigtest.Eventually(t, what, func() bool { return holds(end.Status(t.Context(), device)) })
	}
	becomes("ready", func(s action.RigStatus, _ *action.Error) bool { return s.State == action.Ready })
	rig.SetState(action.NotReady, "unplugged")
	becomes("not ready", func(s action.RigStatus, _ *action.Error) bool { return s.Reason == "unplugged" })
	stop()
	becomes("offline", func(_ action.RigStatus, err *action.Error) bool { return err != nil })
	rig.Reboot()
	rig.Serve(t, b)
	becomes("the new boot", func(s action.RigStatus, _ *action.Error) bool { return s.Clock.BootID == rig.Status().Clock.BootID })
}

func TestOutcomeComesAgainAfterTheBrokerRestarts(t *testing.T) {
	t.Parallel()
	server, rig := mosquittotest.Start(t), rigtest.New()
	rig.Serve(t, server.Broker)
	end := connect(t, server.Broker, rigtest.Patience)
	begun, release := rig.Hold()
	ctx, giveUp := context.WithCancel(t.Context())
	go func() { <-begun; giveUp() }()
	if got, answered := end.Dispatch(ctx, device, tap(t, end, 1), rigtest.Patience); answered {
		t.Fatalf("a running command was answered: %+v", got)
	}
	server.Restart()
	release()
	for {
		select {
		case news := <-end.News():
			if news.Outcome == nil {
				continue
			}
			if news.Outcome.CommandID != "c1" || news.Outcome.Status != action.Committed {
				t.Errorf("got %+v", news.Outcome)
			}
		case <-time.After(rigtest.Patience):
			t.Error("the outcome never came")
		}
		return
	}
}

func TestStrokeThatOutlastsItsDeadlineIsWaitedFor(t *testing.T) {
	t.Parallel()
	b, rig := embedded(t), rigtest.New()
	rig.Serve(t, b)
	end := connect(t, b, rigtest.Patience)
	cmd := tap(t, end, 1)
	begun, release := rig.Hold()
	go rig.Perform(t.Context(), cmd)
	<-begun
	time.AfterFunc(400*time.Millisecond, release)
	if got, _ := end.Dispatch(t.Context(), device, cmd, time.Millisecond); got.Status != action.Committed {
		t.Errorf("got %+v", got)
	}
}

func TestCommandThatNeverArrivedIsWrittenOffForGood(t *testing.T) {
	t.Parallel()
	b, rig := embedded(t), rigtest.New()
	rig.Serve(t, b)
	end := connect(t, b, rigtest.Patience)
	cmd := tap(t, end, 1)
	for _, window := range []time.Duration{0, rigtest.Patience} {
		if got, _ := end.Dispatch(t.Context(), device, cmd, window); got.Status != action.Failed || len(rig.Strokes()) != 0 {
			t.Errorf("got %+v and %d strokes", got, len(rig.Strokes()))
		}
	}
}
