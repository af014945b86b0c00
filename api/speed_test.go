package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/api/client"
	"github.com/robothand/robothand/bridge"
	"github.com/robothand/robothand/bridge/mosquittotest"
	"github.com/robothand/robothand/bridge/rigtest"
	"github.com/robothand/robothand/ledger"
	"github.com/robothand/robothand/ledger/postgrestest"
)

func onEachSetUp(b *testing.B, run func(*testing.B, *ledger.Store, bridge.Broker)) {
	mosquitto := func(t testing.TB) bridge.Broker { return mosquittotest.Start(t).Broker }
	for _, c := range []struct {
		name   string
		broker func(testing.TB) bridge.Broker
		store  func(testing.TB) string
	}{{"embedded-sqlite", embedded, sqlite}, {"mosquitto-sqlite", mosquitto, sqlite}, {"mosquitto-postgres", mosquitto, postgrestest.Start}} {
		b.Run(c.name, func(b *testing.B) { run(b, open(b, c.store(b)), c.broker(b)) })
	}
}

func reportTimes(b *testing.B, took []time.Duration) {
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkAction times all that robothand adds to a stroke: HTTP, two synced
// commits and the broker, with a rig that answers at once.
func BenchmarkAction(b *testing.B) {
	onEachSetUp(b, func(b *testing.B, store *ledger.Store, broker bridge.Broker) {
		s := stackOn(b, store, broker)
		var took []time.Duration
		for b.Loop() {
			start := time.Now()
			_, err := s.client.Do(b.Context(), "", oneTap.Actions[0].Action)
			must(b, err)
			took = append(took, time.Since(start))
		}
		reportTimes(b, took)
	})
}

// BenchmarkFleet keeps 1,000 rigs equally busy, each on its own MQTT connection, with
// 200 and then 1,000 actions in flight. The callers and the rigs are in this process, and count in its
// time and memory; Mosquitto and PostgreSQL do not. Give it -benchtime 60000x.
func BenchmarkFleet(b *testing.B) {
	ledger.TuneCollector()
	transport := http.DefaultTransport.(*http.Transport)
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = fleetSize, fleetSize
	for _, inFlight := range []int{200, fleetSize} {
		b.Run(fmt.Sprint(inFlight, "-in-flight"), func(b *testing.B) { driveFleet(b, inFlight) })
	}
}

const fleetSize = 1000

func driveFleet(b *testing.B, inFlight int) {
	onEachSetUp(b, func(b *testing.B, store *ledger.Store, broker bridge.Broker) {
		if b.N < fleetSize {
			return // the trial run
		}
		url := serve(b, store, broker, ledger.Options{})
		var (
			callers sync.WaitGroup
			next    atomic.Int64
			took    = make([]time.Duration, b.N)
			idle    = make(chan *client.Client, fleetSize)
		)
		for n := range fleetSize {
			device := action.Device{Org: home, ID: fmt.Sprint("rig-", n)}
			rigtest.New().ServeAs(b, broker, device)
			phone := clientOf(b, url, device.ID)
			_, err := phone.Phone(b.Context())
			must(b, err)
			idle <- phone
		}
		var before, after syscall.Rusage
		must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
		b.ResetTimer()
		for range inFlight {
			callers.Go(func() {
				for i := next.Add(1) - 1; i < int64(b.N) && !b.Failed(); i = next.Add(1) - 1 {
					phone, start := <-idle, time.Now()
					if _, err := phone.Do(b.Context(), "", oneTap.Actions[0].Action); err != nil {
						b.Error(err)
					}
					took[i] = time.Since(start)
					idle <- phone
				}
			})
		}
		callers.Wait()
		b.StopTimer()
		must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
		reportTimes(b, took)
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "actions/s")
		b.ReportMetric(float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano())/1e6/float64(b.N), "cpu-ms/op")
		b.ReportMetric(float64(after.Maxrss)/1024, "peak-MiB")
	})
}
