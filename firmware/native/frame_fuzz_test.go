package native

import (
	"bytes"
	"slices"
	"testing"
	"time"

	hosted "github.com/robothand/robothand/sim/native"
)

// The damage is laid over a sound frame, since a fuzzer would never guess a CRC.
func FuzzBothEndsFrameAlike(f *testing.F) {
	f.Add([]byte{byte(kindStatus), frameEnd, escape, escapedEnd}, uint8(0), uint8(0), []byte{})
	f.Add(bytes.Repeat([]byte{escape}, longestMessage), uint8(9), uint8(1), []byte{escape, escape})
	f.Add(make([]byte, longestMessage+1), uint8(200), uint8(0), []byte{frameEnd})
	f.Fuzz(func(t *testing.T, message []byte, at, cut uint8, damage []byte) {
		frame := appendFrame(nil, message)
		if fits := len(message) > 0 && len(message) <= longestMessage; fits != slices.EqualFunc(hosted.ReadFrames(frame), [][]byte{message}, bytes.Equal) {
			t.Errorf("the board read %x as %x", message, hosted.ReadFrames(frame))
		}
		if len(message) > 0 && len(message) <= 1+hosted.LongestBody && !bytes.Equal(hosted.WriteFrame(message), frame) {
			t.Errorf("the board frames %x as %x, and the host as %x", message, hosted.WriteFrame(message), frame)
		}
		from := min(int(at), len(frame))
		wire := slices.Concat(frame[:from], damage, frame[min(from+int(cut), len(frame)):], frame)
		if board, host := hosted.ReadFrames(wire), readAll(wire); !slices.EqualFunc(board, host, bytes.Equal) {
			t.Errorf("in %x the board read %x, and the host %x", wire, board, host)
		}
	})
}

// Past the CRC, only a status of this session acknowledges a command, and then only those before the one it expects.
func FuzzHostDropsOnlyAcknowledgedCommands(f *testing.F) {
	const session = 7
	f.Add(uint8(3), pack(kindStatus, status{Version: version, Session: session, Expects: 2, Tag: 60_000}))
	f.Add(uint8(3), pack(kindStatus, status{Version: version, Session: session + 1, Expects: 3}))
	f.Add(uint8(0), pack(kindRecord, record{ID: 1}))
	f.Fuzz(func(t *testing.T, sent uint8, message []byte) {
		if len(message) == 0 {
			t.Skip("no frame is empty")
		}
		l := &link{session: session, records: map[uint64]record{}, ended: make(chan struct{}), began: time.Now()}
		l.send(make([]command, sent)...)
		l.receive(kind(message[0]), message[1:], time.Now())
		var s status
		ours, left := kind(message[0]) == kindStatus && unpack(message[1:], &s) && s.Version == version && s.Session == session, int(sent)
		if ours && s.Expects <= sent {
			left -= int(s.Expects)
		}
		if len(l.unacked) != left || l.view.greeted != ours {
			t.Errorf("%d of %d commands are left, want %d; greeted: %v", len(l.unacked), sent, left, l.view.greeted)
		}
	})
}
