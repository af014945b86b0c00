package native

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func readAll(wire []byte) (messages [][]byte) {
	var r frameReader
	for _, b := range wire {
		if m := r.read(b); m != nil {
			messages = append(messages, m)
		}
	}
	return messages
}

var anyMessage = rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte{frameEnd, escape, escapedEnd, escapedEscape})), 1, longestMessage)

func TestDamageLosesItsOwnFrameAndNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, damaged, last := anyMessage.Draw(t, "first"), anyMessage.Draw(t, "damaged"), anyMessage.Draw(t, "last")
		frame := appendFrame(nil, damaged)
		at := rapid.IntRange(1, len(frame)-2).Draw(t, "at")
		if rapid.Bool().Draw(t, "dropped") {
			frame = slices.Delete(frame, at, at+1)
		} else {
			frame[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		}
		got := readAll(appendFrame(append(appendFrame(nil, first), frame...), last))
		if !slices.EqualFunc(got, [][]byte{first, last}, bytes.Equal) {
			t.Fatalf("read %x", got)
		}
	})
}

func FuzzHostReadsOnlyWhatWasFramed(f *testing.F) {
	f.Add(appendFrame([]byte{escape}, pack(kindStatus, status{Version: version})))
	f.Add(appendFrame(bytes.Repeat([]byte{escape, escapedEnd}, 200), pack(kindRecord, record{})))
	f.Fuzz(func(t *testing.T, noise []byte) {
		sound := pack(kindRecord, record{ID: frameEnd<<8 | escape})
		wire := appendFrame(slices.Clone(noise), sound)
		messages := readAll(wire)
		for _, m := range messages {
			if frame := appendFrame(nil, m); !bytes.Contains(wire, frame[1:]) {
				t.Errorf("read %x, which was never framed", m)
			}
		}
		if len(messages) == 0 || !bytes.Equal(messages[len(messages)-1], sound) {
			t.Errorf("the noise cost the next frame: read %x", messages)
		}
	})
}
