package uart_test

import (
	"bytes"
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/sim/uart"
)

// The properties draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestWireKeepsOrderAndNeverBeatsTheBaudRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var wire uart.Wire
		var sent, got []byte
		var now, last time.Duration
		for _, burst := range rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "bursts") {
			now += time.Duration(rapid.IntRange(0, 2000).Draw(t, "gap")) * time.Microsecond
			wire.Send(now, burst...)
			sent = append(sent, burst...)
			if len(burst) > 0 && wire.Free() < now+time.Duration(len(burst))*uart.ByteTime {
				t.Fatalf("%d bytes sent at %v arrive by %v", len(burst), now, wire.Free())
			}
		}
		for at, ok := wire.Next(); ok; at, ok = wire.Next() {
			if at-last < uart.ByteTime || len(wire.Take(at-1)) > 0 {
				t.Fatalf("a byte came at %v, after one at %v", at, last)
			}
			got, last = append(got, wire.Take(at)...), at
		}
		if !bytes.Equal(got, sent) {
			t.Fatalf("sent %q, got %q", sent, got)
		}
	})
}

func TestCutDropsOnlyWhatIsStillUnderWay(t *testing.T) {
	var wire uart.Wire
	wire.Send(0, []byte("abcd")...)
	wire.Cut(2 * uart.ByteTime)
	wire.Send(2*uart.ByteTime, 'x')
	if got := string(wire.Take(3 * uart.ByteTime)); got != "abx" {
		t.Errorf("got %q", got)
	}
}
