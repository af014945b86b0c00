package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/action"
)

func open(t *testing.T, path string) *Journal {
	t.Helper()
	j, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = j.Close() })
	return j
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func soon(j *Journal) action.Clock {
	return action.Clock{BootID: j.Now().BootID, Ms: j.Now().Ms + 1000}
}

func commit(t *testing.T, j *Journal, id string, deadline action.Clock) {
	must(t, j.Begin(id, deadline, nil))
	j.End(action.Outcome{CommandID: id, Status: action.Committed}, deadline)
}

// status is what a rig would answer, where failed means that the command never began.
func status(j *Journal, id string, deadline action.Clock) action.Status {
	if outcome, ok := j.Lookup(id); ok {
		return outcome.Status
	}
	if outcome, forgotten := j.Forgotten(id, deadline); forgotten {
		return outcome.Status
	}
	return action.Failed
}

func TestRestartKeepsOutcomesAndDoubtsWhatWasBegun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := open(t, path)
	deadline := soon(j)
	commit(t, j, "done", deadline)
	commit(t, j, "acked", deadline)
	j.Acknowledge("acked", action.Committed)
	must(t, j.Begin("begun", deadline, nil))
	if _, err := Open(path); err == nil {
		t.Error("a second rig opened the same journal")
	}
	must(t, j.Close())

	j = open(t, path)
	for id, want := range map[string]action.Status{"done": action.Committed, "acked": action.Committed, "begun": action.Unknown, "unseen": action.Failed} {
		if got := status(j, id, deadline); got != want {
			t.Errorf("%s is %s, want %s", id, got, want)
		}
	}
	if len(j.Unacknowledged()) != 2 || j.Begin("late", deadline, nil) == nil {
		t.Errorf("%v are unacknowledged, or an earlier boot's command began", j.Unacknowledged())
	}
}

func TestDamageNeverMakesABegunCommandReadAsNotBegun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	j := open(t, path)
	deadline := soon(j)
	commit(t, j, "first", deadline)
	must(t, j.Begin("last", deadline, nil))
	must(t, j.Close())
	sound, err := os.ReadFile(path)
	must(t, err)

	for at := range sound {
		flipped := []byte(string(sound))
		flipped[at] ^= 0x04
		damages := [][]byte{flipped}
		if at == 0 || sound[at-1] != '\n' { // a synced line is never lost whole
			damages = append(damages, sound[:at])
		}
		for _, damaged := range damages {
			must(t, os.WriteFile(path, damaged, 0o600))
			j := open(t, path)
			if first, last := status(j, "first", deadline), status(j, "last", deadline); first == action.Failed || last != action.Unknown {
				t.Fatalf("first is %s and last is %s in:\n%s", first, last, damaged)
			}
			must(t, j.Close())
		}
	}
}

func TestPruningWaitsForBothAckAndDeadline(t *testing.T) {
	j := open(t, filepath.Join(t.TempDir(), "journal"))
	early, late := soon(j), action.Clock{BootID: j.Now().BootID, Ms: 10 * time.Hour.Milliseconds()}
	commit(t, j, "pruned", early)
	commit(t, j, "unacked", early)
	commit(t, j, "alive", late)
	j.Acknowledge("pruned", action.Committed)
	j.Acknowledge("alive", action.Committed)
	j.started = j.started.Add(-time.Hour)
	must(t, j.rewrite())
	got := fmt.Sprint(status(j, "pruned", early), " ", status(j, "unacked", early), " ", status(j, "alive", late), " ", status(j, "new", soon(j)))
	if got != "unknown committed committed failed" {
		t.Errorf("got %s", got)
	}
}

func TestFailedWriteKillsTheBootAndMends(t *testing.T) {
	j := open(t, filepath.Join(t.TempDir(), "journal"))
	deadline := soon(j)
	must(t, j.file.Close())
	if j.Begin("a", deadline, nil) == nil || j.Now().BootID == deadline.BootID {
		t.Fatal("a command began, or the boot lived on, with no journal")
	}
	during := soon(j)
	must(t, j.Mend())
	if j.Begin("b", during, nil) == nil {
		t.Error("a command began whose refusal may not have been stored")
	}
	commit(t, j, "c", soon(j))
}

func TestCommandSentWhileTheDiskWasFullIsKnownNotToHaveRun(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "rig")
	must(t, os.Mkdir(dir, 0o700))
	j := open(t, filepath.Join(dir, "journal"))
	deadlines := []action.Clock{soon(j)}
	must(t, os.Rename(dir, dir+".away"))
	j.appended = compactEvery
	for range 2 * maxBoots {
		if j.Mend() == nil {
			t.Fatal("the journal was written with no directory")
		}
		deadlines = append(deadlines, soon(j))
	}
	must(t, os.Rename(dir+".away", dir))
	must(t, j.Mend())
	for _, deadline := range deadlines {
		if got := status(j, "unseen", deadline); got != action.Failed || j.Begin("unseen", deadline, nil) == nil {
			t.Fatalf("a command from before the mend is %s, or could begin", got)
		}
	}
}

func TestLateAckOfAnUnknownOutcomeKeepsItsResolutionOwed(t *testing.T) {
	j := open(t, filepath.Join(t.TempDir(), "journal"))
	deadline := soon(j)
	must(t, j.Begin("pay", deadline, &Stroke{ID: 1}))
	j.End(*unknown("pay", "The link died."), deadline)
	j.Settle("pay", &action.Outcome{CommandID: "pay", Status: action.Committed})
	if j.Acknowledge("pay", action.Unknown); len(j.Unacknowledged()) != 1 {
		t.Fatal("the resolution will never be delivered")
	}
	if j.Acknowledge("pay", action.Committed); len(j.Unacknowledged()) != 0 {
		t.Error("the resolution is still owed after its own ack")
	}
}

func TestNewerFormatIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path, record{Version: formatVersion + 1}.line(), 0o600))
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(append(record{Version: 1, Boots: []boot{{ID: "b"}}}.line(), record{ID: "a"}.line()...))
	f.Fuzz(func(t *testing.T, file []byte) {
		records, intact := parse(file)
		if lines := len(strings.SplitAfter(strings.TrimSuffix(string(file), "\n"), "\n")); intact && len(file) > 0 && len(records) != lines {
			t.Errorf("%d lines are called intact with %d records", lines, len(records))
		}
	})
}
