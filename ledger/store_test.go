package ledger

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

func (l *lab) sql(statement string) {
	l.t.Helper()
	_, err := l.store.durable.Exec(statement)
	l.must(err)
}

func (l *lab) onDisk(text string) bool {
	files, err := filepath.Glob(filepath.Join(filepath.Dir(l.path), "*"))
	l.must(err)
	for _, path := range files {
		data, err := os.ReadFile(path)
		l.must(err)
		if bytes.Contains(data, []byte(text)) {
			return true
		}
	}
	return false
}

func TestStoreRefusesASecondProcessANewerSchemaAndADamagedFile(t *testing.T) {
	l := newLab(t)
	refuses := func(says string) {
		t.Helper()
		if _, err := OpenStore(t.Context(), l.path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	refuses("another process")
	l.sql(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	l.stop()
	refuses("upgrade robothand")
	l.must(os.WriteFile(l.path, bytes.Repeat([]byte("junk"), 2000), 0o600))
	refuses("restore it")
}

func TestReceiptsAreWrittenThroughASyncedLog(t *testing.T) {
	var settings string
	l := newLab(t)
	l.must(l.store.durable.QueryRow(`SELECT journal_mode || synchronous FROM pragma_journal_mode, pragma_synchronous`).Scan(&settings))
	if settings != "wal2" {
		t.Errorf("got %s, want WAL and FULL (2)", settings)
	}
}

func TestSecretsStayOffTheDisk(t *testing.T) {
	l := newLab(t)
	l.must(l.store.SetAPIKey("local", "org", "first-api-key"))
	l.must(l.store.SetAPIKey("local", "org", "second-api-key"))
	if _, err := l.Authenticate("first-api-key"); err == nil {
		t.Error("a replaced key still works")
	}
	if caller, err := l.Authenticate("second-api-key"); err != nil || caller.Org != "org" {
		t.Error(caller, err)
	}
	l.act(request("plain", tap(123.625)))
	pin := tap(777.125)
	pin.Sensitive = true
	if result := l.act(request("pin", pin)); result.Results[0].Resolved != nil {
		t.Errorf("%+v", result)
	}
	l.rig.Script(answering(action.Outcome{Status: action.Failed, Error: action.Errorf(action.OutOfReach, "No way to 777.125.").With("x", 777.125)}))
	l.act(request("pin again", pin))
	if !l.onDisk("123.625") || l.onDisk("777.125") || l.onDisk("api-key") {
		t.Error("the database should hold the plain position, and neither the sensitive one nor an API key")
	}
	*pin.Target.X++
	l.refused(request("pin", pin), action.IdempotencyConflict)
}

func TestUnwritableStoreMovesNothingAndReportsNothingUnstored(t *testing.T) {
	l := newLab(t)
	l.sql(`PRAGMA query_only = 1`)
	l.refused(request("k", tap(100)), action.InternalError)
	l.sql(`PRAGMA query_only = 0`)

	l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
		l.sql(`PRAGMA query_only = 1`)
		return rigtest.Commit(ctx, cmd)
	})
	if result, err := l.Act(t.Context(), request("k", tap(100), tap(200))); err == nil || len(l.rig.Unacknowledged()) != 1 {
		t.Fatalf("an outcome that is not stored was reported or acknowledged: %+v", result)
	}
	l.sql(`PRAGMA query_only = 0`)
	if result := l.act(request("k", tap(100), tap(200))); result.Completed != 1 || !result.Deduplicated {
		t.Errorf("%+v", result)
	}
	l.wantStrokes(1)
}

func TestOnlyTheLatestFramesAreHeld(t *testing.T) {
	l := newLab(t)
	for _, frame := range []string{"a", "b", "c", "a", "d", "d", "d", "d"} {
		l.must(l.store.issueFrame(device, frame, 3))
	}
	for frame, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if held, err := l.store.frameIssued(device, frame); held != want || err != nil {
			t.Errorf("%s: %v, %v", frame, held, err)
		}
	}
}
