package api_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/broker"
	"github.com/robothand/robothand/bridge/lossytest"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger"
)

const apiKey = "test-key"

// stack is everything from HTTP to a scripted rig.
type stack struct {
	url    string
	client *client.Client
	rig    *rigtest.Rig
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func embedded(t testing.TB) bridge.Broker {
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0", Dir: t.TempDir()}, rigtest.Quiet)
	must(t, err)
	t.Cleanup(b.Close)
	return b.Access()
}

func newStack(t testing.TB, b bridge.Broker) *stack {
	store, err := ledger.OpenStore(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	must(t, store.SetAPIKey("test", rigtest.Device.Org, apiKey))
	rigs, err := bridge.ConnectLedger(b, rigtest.Device.Org, rigtest.Patience, rigtest.Quiet)
	must(t, err)
	t.Cleanup(rigs.Close)
	book, err := ledger.New(store, rigs, ledger.Options{Secret: []byte("s"), StartWithin: rigtest.Patience, Log: rigtest.Quiet})
	must(t, err)
	t.Cleanup(func() { book.Close(context.Background()) })
	server := httptest.NewServer(api.Handler(book))
	t.Cleanup(server.Close)
	s := &stack{url: server.URL, rig: rigtest.New()}
	s.rig.Serve(t, b)
	s.client, err = client.New(server.URL, apiKey, rigtest.Device.ID)
	must(t, err)
	return s
}

var oneTap = action.Batch{
	Actions: []action.Step{{Action: action.Action{Type: action.Tap, Target: action.At(540, 950)}}},
	Observe: action.ObserveNone,
}

func TestImpatientCallerOnABadNetworkTapsOncePerKey(t *testing.T) {
	t.Parallel()
	const keys = 6
	network := lossytest.Start(t, mosquittotest.Start(t).Broker, 2)
	s := newStack(t, network.Broker)
	network.Set(lossytest.Faults{Drop: 0.15, Repeat: 0.3, Delay: 20 * time.Millisecond})
	for i := range keys {
		key := fmt.Sprintf("pay #%d & more+50%%", i)
		hurried, hangUp := context.WithTimeout(t.Context(), time.Duration(i)*5*time.Millisecond)
		_, _ = s.client.Act(hurried, key, oneTap)
		hangUp()
		result, err := s.client.Act(t.Context(), key, oneTap)
		must(t, err)
		lookup, err := s.client.Receipt(t.Context(), result.Results[0].Receipt)
		must(t, err)
		if !lookup.Found || lookup.Receipt.Status != action.Committed || lookup.Receipt.IdempotencyKey != key+"/0" {
			t.Fatalf("%+v", lookup.Receipt)
		}
	}
	if got := len(s.rig.Strokes()); got != keys {
		t.Errorf("%d strokes for %d keys", got, keys)
	}
	network.Set(lossytest.Faults{})
	rigtest.Eventually(t, "every ack", func() bool { return len(s.rig.Unacknowledged()) == 0 })
}

// BenchmarkAction times all that robothand adds to a stroke: HTTP, two synced
// commits and the broker, with a rig that answers at once.
func BenchmarkAction(b *testing.B) {
	for _, c := range []struct {
		name  string
		start func(testing.TB) bridge.Broker
	}{
		{"embedded", embedded},
		{"mosquitto", func(t testing.TB) bridge.Broker { return mosquittotest.Start(t).Broker }},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := newStack(b, c.start(b))
			var took []time.Duration
			for b.Loop() {
				start := time.Now()
				if result, err := s.client.Act(b.Context(), "", oneTap); err != nil || result.Completed != 1 {
					b.Fatal(result, err)
				}
				took = append(took, time.Since(start))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
