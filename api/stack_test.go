package api_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http/httptest"
	"path/filepath"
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
	store  *ledger.Store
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

// serve starts a ledger and its API.
func serve(t testing.TB, store *ledger.Store, b bridge.Broker, options ledger.Options) (url string) {
	must(t, store.Admin(rigtest.Device.Org).SetOwnerKey("test", apiKey))
	rigs, err := bridge.ConnectLedger(b, bridge.EveryOrg, rigtest.Patience, rigtest.Quiet)
	must(t, err)
	t.Cleanup(rigs.Close)
	options.Secret, options.StartWithin, options.Log = []byte("s"), rigtest.Patience, rigtest.Quiet
	book, err := ledger.New(store, rigs, options)
	must(t, err)
	t.Cleanup(func() { book.Close(context.Background()) })
	server := httptest.NewServer(api.Handler(book))
	t.Cleanup(server.Close)
	return server.URL
}

func sqlite(t testing.TB) string { return filepath.Join(t.TempDir(), "ledger.db") }

func open(t testing.TB, location string) *ledger.Store {
	store, err := ledger.OpenStore(t.Context(), location)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func newStack(t testing.TB, b bridge.Broker) *stack { return stackOn(t, open(t, sqlite(t)), b) }

func stackOn(t testing.TB, store *ledger.Store, b bridge.Broker) *stack {
	s := &stack{url: serve(t, store, b, ledger.Options{}), store: store, rig: rigtest.New()}
	s.rig.Serve(t, b)
	s.client = clientOf(t, s.url, rigtest.Device.ID)
	return s
}

func clientOf(t testing.TB, url, phone string) *client.Client {
	c, err := client.New(url, apiKey, phone)
	must(t, err)
	return c
}

// as makes an API key, and gives the header that presents it.
func (s *stack) as(t testing.TB, org, kind string, scopes ...action.Scope) []string {
	key, err := s.store.Admin(org).CreateKey(action.Grant{Principal: action.Principal{Name: rand.Text(), Kind: kind}, Scopes: scopes})
	must(t, err)
	return []string{"Authorization", "Bearer " + key.Key}
}

// frame observes the screen.
func (s *stack) frame(t testing.TB) string {
	seen, err := s.client.Observe(t.Context(), false)
	must(t, err)
	return seen.FrameID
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
