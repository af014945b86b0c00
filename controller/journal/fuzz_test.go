package journal

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
)

func openOn(t *testing.T, file []byte) (*Journal, error) {
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path, file, 0o600))
	j, err := Open(path)
	if err == nil {
		t.Cleanup(func() { _ = j.Close() })
	}
	return j, err
}

// Bytes are overwritten or added, and the end is torn off. Only a cut at a line's end is left out: a synced line is never lost whole.
func FuzzDamageNeverChangesAnOutcomeToAnotherKnownOne(f *testing.F) {
	deadline := action.Clock{BootID: "boot", Ms: 1000}
	truth := map[string]action.Status{"done": action.Committed, "refused": action.Failed, "begun": action.Unknown}
	sound := slices.Concat(
		record{Version: formatVersion, Boots: []boot{{ID: deadline.BootID, PrunedMs: -1}}}.line(),
		record{ID: "done", Deadline: deadline}.line(),
		record{ID: "done", Deadline: deadline, Outcome: &action.Outcome{CommandID: "done", Status: action.Committed}}.line(),
		record{ID: "refused", Deadline: deadline, Outcome: &action.Outcome{CommandID: "refused", Status: action.Failed}}.line(),
		record{ID: "begun", Deadline: deadline, Stroke: &Stroke{ID: 1}}.line(),
	)
	f.Add(uint16(0), []byte{}, uint16(0))
	f.Add(uint16(70), make([]byte, 200), uint16(0))
	f.Add(uint16(len(sound)), []byte("\n\n"), uint16(9))
	f.Fuzz(func(t *testing.T, at uint16, damage []byte, torn uint16) {
		from := min(int(at), len(sound))
		file := slices.Concat(sound[:from], damage, sound[min(from+len(damage), len(sound)):])
		file = file[:max(len(file)-int(torn), 0)]
		if len(file) < len(sound) && bytes.HasPrefix(sound, file) && bytes.HasSuffix(file, []byte("\n")) {
			t.Skip("whole lines are lost")
		}
		j, err := openOn(t, file)
		must(t, err)
		for id, want := range truth {
			if got := status(j, id, deadline); got != want && (got != action.Unknown || bytes.Equal(file, sound)) {
				t.Errorf("%s is %s in:\n%s", id, got, file)
			}
		}
	})
}

// Each line gets its true CRC, which a fuzzer would never guess.
func FuzzAnyRecordsGiveTheSameAnswersAfterARestart(f *testing.F) {
	f.Add(`{"version":1,"boots":[{"id":"b","prunedMs":-1}],"fence":3}` + "\n" + `{"id":"a","deadline":{"bootId":"b","ms":5},"stroke":{"id":1}}`)
	f.Add(`{"id":"a","outcome":{"commandId":"a","status":"failed","error":{"code":"x","details":{"partial":true}}},"acknowledged":true}` + "\nnull")
	f.Fuzz(func(t *testing.T, lines string) {
		var file []byte
		for body := range strings.SplitSeq(lines, "\n") {
			file = fmt.Appendf(file, "%08x %s\n", crc32.ChecksumIEEE([]byte(body)), body)
		}
		first, err := openOn(t, file)
		if err != nil && strings.Contains(err.Error(), "upgrade") {
			return
		}
		must(t, err)
		must(t, first.Close())
		second := open(t, first.path)
		if second.Fence() != first.Fence() || len(second.commands) != len(first.commands) {
			t.Fatalf("fence %d became %d, and %d commands %d", first.Fence(), second.Fence(), len(first.commands), len(second.commands))
		}
		for id, before := range first.commands {
			if after := second.commands[id]; before.Outcome == nil || !bytes.Equal(before.line(), after.line()) {
				t.Errorf("%s became %s", before.line(), after.line())
			}
		}
	})
}
