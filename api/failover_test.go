package api_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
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

// peerSetting makes a copy of this test's process serve as a ledger. It holds the database and the broker.
const peerSetting = "ROBOTHAND_TEST_PEER"

func startPeer(t *testing.T, database string, b bridge.Broker) (url string, process *os.Process) {
	test, _, _ := strings.Cut(t.Name(), "/")
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+test+"$")
	cmd.Env = append(os.Environ(), peerSetting+"="+database+" "+b.URL)
	_, err := cmd.StdinPipe() // it ends when this closes
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	url, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(url), cmd.Process
}

func TestTwoLedgersRunNoKeyTwiceAndLoseNoAnswer(t *testing.T) {
	if database, broker, isPeer := strings.Cut(os.Getenv(peerSetting), " "); isPeer {
		fmt.Println(serve(t, open(t, database), bridge.Broker{URL: broker}, ledger.Options{Name: "peer", Lapse: time.Second}))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) { t.Parallel(); failOver(t, signal) })
	}
}

// load sends each key to both ledgers at once, and remembers what any caller was told.
type load struct {
	callers  sync.WaitGroup
	answered atomic.Int64
	mu       sync.Mutex
	told     map[[2]string][]action.Result
}

func (l *load) send(ctx context.Context, to *client.Client, phone, key string) bool {
	result, err := to.Act(ctx, key, action.Batch{Actions: []action.Step{oneTap.Actions[0], oneTap.Actions[0]}, Observe: action.ObserveNone})
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, one := range result.Results {
		l.told[[2]string{phone, one.Receipt}] = append(l.told[[2]string{phone, one.Receipt}], one)
	}
	return err == nil
}

func failOver(t *testing.T, signal syscall.Signal) {
	const phones, keys = 8, 30
	database, b := postgrestest.Start(t), mosquittotest.Start(t).Broker
	survivor := serve(t, open(t, database), b, ledger.Options{Name: "survivor", Lapse: time.Second})
	victim, process := startPeer(t, database, b)
	l, rigs := &load{told: map[[2]string][]action.Result{}}, map[string]*rigtest.Rig{"held": rigtest.New()}
	ctx, cancel := context.WithTimeout(t.Context(), 4*rigtest.Patience)
	defer cancel()

	// One action is sure to be in flight on the victim, whatever the others are doing.
	rigs["held"].ServeAs(t, b, action.Device{Org: home, ID: "held"})
	begun, release := rigs["held"].Hold()
	defer release()
	l.callers.Go(func() { l.send(ctx, clientOf(t, victim, "held"), "held", "pay") })
	<-begun
	var loops sync.WaitGroup
	for n := range phones {
		phone, rig := fmt.Sprint("p", n), rigtest.New()
		rigs[phone] = rig
		rig.ServeAs(t, b, action.Device{Org: home, ID: phone})
		toVictim, toSurvivor := clientOf(t, victim, phone), clientOf(t, survivor, phone)
		loops.Go(func() {
			for k := range keys {
				l.callers.Go(func() { l.send(ctx, toVictim, phone, fmt.Sprint("k", k)) })
				for time.Sleep(time.Duration(k%3) * time.Millisecond); !l.send(ctx, toSurvivor, phone, fmt.Sprint("k", k)) && ctx.Err() == nil; {
					time.Sleep(20 * time.Millisecond)
				}
				l.answered.Add(1)
			}
		})
	}
	rigtest.Eventually(t, "some load", func() bool { return l.answered.Load() > phones*keys/3 })
	must(t, process.Signal(signal))
	if !l.send(ctx, clientOf(t, survivor, "held"), "held", "pay") {
		t.Error("the survivor never closed the victim's action")
	}
	release()
	rigtest.Eventually(t, "the survivor to carry on", func() bool { return l.answered.Load() > phones*keys*2/3 })
	_ = process.Signal(syscall.SIGCONT) // a killed one stays dead
	loops.Wait()
	l.callers.Wait()
	must(t, ctx.Err())
	if first := l.told[[2]string{"held", "pay/0"}][0]; first.Error == nil || first.Error.Details["reason"] != action.ReasonInterrupted || len(rigs["held"].Strokes()) != 1 {
		t.Errorf("the action in flight was %+v, and its batch made %d strokes", first, len(rigs["held"].Strokes()))
	}
	l.check(t, clientOf(t, survivor, "held"), rigs)
}

// check compares every receipt with what its rig did, and with what callers were told.
func (l *load) check(t *testing.T, ledger *client.Client, rigs map[string]*rigtest.Rig) {
	rigtest.Eventually(t, "the rigs to resolve every doubt", func() bool {
		usage, err := ledger.Usage(t.Context(), action.Filter{})
		return err == nil && usage.NeedsReview+usage.Pending == 0
	})
	strokes, receipts, interrupted := map[[2]string]int{}, 0, 0
	for phone, rig := range rigs {
		for _, cmd := range rig.Strokes() {
			strokes[[2]string{phone, cmd.IdempotencyKey}]++
		}
	}
	for r, err := range ledger.Receipts(t.Context(), action.Filter{}) {
		must(t, err)
		id, want := [2]string{r.DeviceID, r.IdempotencyKey}, 0
		if r.Status == action.Committed || r.Resolution != nil && r.Resolution.Outcome == action.Committed {
			want = 1
		}
		if receipts++; r.Reason == action.ReasonInterrupted {
			interrupted++
		}
		if strokes[id] != want {
			t.Errorf("%v made %d strokes, and its receipt is %+v", id, strokes[id], r)
		}
		for _, told := range l.told[id] {
			if told.OK != (r.Status == action.Committed) || !told.CommittedAt.Equal(r.CommittedAt) {
				t.Errorf("a caller was told %+v, and the receipt is %+v", told, r)
			}
		}
		delete(strokes, id)
		delete(l.told, id)
	}
	for id := range l.told {
		if id[1] != "" { // a refusal before dispatch names no receipt
			t.Errorf("%v was answered, and has no receipt", id)
		}
	}
	if len(strokes) > 0 {
		t.Errorf("these strokes have no receipt: %v", strokes)
	}
	t.Logf("%d receipts, of which %d were interrupted", receipts, interrupted)
}
