package grbl

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"go.bug.st/serial"

	"github.com/robothand/robothand/firmware/serialport"
	"github.com/robothand/robothand/kinematics"
)

func FuzzStatusReadsAsWrittenAndNeverInPart(f *testing.F) {
	f.Add(int32(-1000), int32(2500), int32(0), uint16(1000), uint8(0b1001), "Bf:15,128")
	f.Add(int32(99_999_999), int32(-1), int32(7), uint16(0), uint8(0b110110), "WCO:0.000,0.000,0.000")
	f.Fuzz(func(t *testing.T, x, y, z int32, speed uint16, pins uint8, other string) {
		if name, _, _ := strings.Cut(other, ":"); other == "" || strings.ContainsAny(other, "|<>") || name == "Pn" || name == "FS" || name == "Ov" {
			t.Skip("it is not another field")
		}
		want := status{state: "Run", machine: true, powered: speed > 0, touching: pins&1 != 0, stop: pins&6 != 0}
		want.at = kinematics.Joints{float64(x%1e8) / 1000, float64(y%1e8) / 1000, float64(z%1e8) / 1000}
		line := fmt.Sprintf("<Run|MPos:%.3f,%.3f,%.3f|%s|FS:500,%d|Pn:", want.at[0], want.at[1], want.at[2], other, speed)
		for i, pin := range "PREXYZDH" {
			if pins>>i&1 != 0 {
				line += string(pin)
			}
		}
		if got := parseReply(line + ">"); got.kind != replyStatus || got.status != want {
			t.Errorf("%s> reads as %+v", line, got)
		}
		for end := range len(line) + 1 {
			if got := parseReply(line[:end]); got.kind != replyGarbled && got.kind != replyBanner {
				t.Errorf("%s reads as %+v", line[:end], got)
			}
		}
	})
}

// recording is a port that gives some bytes, and is then unplugged.
type recording struct {
	serial.Port
	from io.Reader
}

func (r recording) Read(into []byte) (int, error) { return r.from.Read(into) }

func FuzzOnlyAWholeLineIsAnOK(f *testing.F) {
	f.Add(uint16(0), "ok\r\nerror:20\r\n ok\nokok\n")
	f.Add(uint16(4096), "ok\r\nok\r\n")
	f.Add(uint16(0), "ok\nok")
	f.Fuzz(func(t *testing.T, noise uint16, text string) {
		wire, want, got := strings.Repeat("~", int(noise))+text, 0, 0
		for line := range strings.Lines(wire) {
			if strings.HasSuffix(line, "\n") && len(line) < 1000 && strings.TrimSpace(line) == "ok" {
				want++
			} else if strings.HasSuffix(line, "\n") && strings.TrimSpace(line) == "ok" {
				t.Skip("no board pads a line so")
			}
		}
		l := &link{port: serialport.Port{Port: recording{from: strings.NewReader(wire)}}, replies: make(chan heard)}
		go l.read()
		for h := range l.replies {
			if h.kind == replyOK {
				got++
			}
		}
		if got != want {
			t.Errorf("heard %d oks, and %d were sent", got, want)
		}
	})
}
