package ledger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/rigtest"
)

func (l *lab) sql(statement string) {
	l.t.Helper()
	l.must(l.store.write(func(tx session) error { return exec(tx, statement) }))
}

// jam makes each write of a receipt fail, until it is undone.
func (l *lab) jam() (undo func()) {
	if l.store.shared {
		l.sql(`ALTER TABLE receipts ADD CONSTRAINT jam CHECK (false) NOT VALID`)
		return func() { l.sql(`ALTER TABLE receipts DROP CONSTRAINT jam`) }
	}
	for _, write := range []string{"INSERT", "UPDATE"} {
		l.sql(`CREATE TRIGGER jam_` + write + ` BEFORE ` + write + ` ON receipts BEGIN SELECT raise(ABORT, 'jammed'); END`)
	}
	return func() { l.sql(`DROP TRIGGER jam_insert`); l.sql(`DROP TRIGGER jam_update`) }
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
	l.sql(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99990000000000, 1)`)
	l.stop()
	refuses("upgrade robothand")
	l.must(os.WriteFile(l.path, bytes.Repeat([]byte("junk"), 2000), 0o600))
	refuses("restore it")
}

func TestReceiptsAreWrittenThroughASyncedLog(t *testing.T) {
	var settings string
	l := newLab(t)
	l.must(l.store.write(func(tx session) error {
		_, err := all(tx, func(*string) []any { return []any{&settings} }, `SELECT journal_mode || synchronous FROM pragma_journal_mode, pragma_synchronous`)
		return err
	}))
	if settings != "wal2" {
		t.Errorf("got %s, want WAL and FULL (2)", settings)
	}
}

func TestSecretsStayOffTheDisk(t *testing.T) {
	l := newLab(t)
	l.must(l.store.Admin("org").SetOwnerKey("local", "first-api-key"))
	l.must(l.store.Admin("org").SetOwnerKey("local", "second-api-key"))
	if _, err := l.Authenticate("first-api-key"); err == nil {
		t.Error("a replaced key still works")
	}
	if caller, err := l.Authenticate("second-api-key"); err != nil || caller.Org != "org" {
		t.Error(caller, err)
	}
	lease, err := l.Acquire(t.Context(), agent, device.ID, "", 0)
	if l.want(err, ""); l.onDisk(lease.LeaseID) {
		t.Error("the lease's id is on the disk")
	}
	_, err = l.Release(agent, device.ID, lease.LeaseID)
	l.want(err, "")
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
	onEachStore(t, func(t *testing.T, l *lab) {
		undo := l.jam()
		l.refused(request("k", tap(100)), action.InternalError)
		undo()

		l.rig.Script(func(ctx context.Context, cmd action.Command) action.Outcome {
			l.jam()
			return rigtest.Commit(ctx, cmd)
		})
		if result, err := l.Act(t.Context(), request("k", tap(100), tap(200))); err == nil || len(l.rig.Unacknowledged()) != 1 {
			t.Fatalf("an outcome that is not stored was reported or acknowledged: %+v", result)
		}
		undo()
		if result := l.act(request("k", tap(100), tap(200))); result.Completed != 1 || !result.Deduplicated {
			t.Errorf("%+v", result)
		}
		l.wantStrokes(1)
	})
}

func TestOnlyTheLatestFramesAreHeld(t *testing.T) {
	onEachStore(t, func(t *testing.T, l *lab) {
		for _, frame := range []string{"a", "b", "c", "a", "d", "d", "d", "d"} {
			l.must(l.store.issueFrame(device, frame, agent.Name, 0, 3))
		}
		for frame, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
			if _, _, err := l.checkFrame(tapBy(agent, "k", naming(l.seal(device, frame), nil))); want != (err == nil) || !want && err.Code != action.FrameExpired {
				t.Errorf("%s: %v", frame, err)
			}
		}
	})
}

func TestBackupOfALiveStoreReplaysItsKeys(t *testing.T) {
	l := newLab(t)
	l.act(request("k", tap(100)))
	l.hold(request("running", tap(200)))
	other, err := AttachStore(t.Context(), l.path)
	l.must(err)
	path := filepath.Join(t.TempDir(), "it's a copy.db")
	l.must(other.Backup(t.Context(), path))
	if other.Backup(t.Context(), path) == nil {
		t.Error("a backup replaced a file")
	}
	l.must(other.Close())
	if restored := labAt(t, path); !restored.act(request("k", tap(100))).Deduplicated || restored.receipt("running").Reason != action.ReasonInterrupted {
		t.Error("the copy has lost a key")
	}
}

func TestChangesThatShareACommitFailAlone(t *testing.T) {
	l := newLab(t)
	l.sql(`CREATE TABLE numbers (n INTEGER)`)
	var writers sync.WaitGroup
	for n := range 300 {
		writers.Go(func() {
			fate := []error{nil, errors.New("broken"), errChanged}[n%3]
			err := l.store.write(func(tx session) error {
				if errors.Is(fate, errChanged) {
					return fate
				}
				return cmp.Or(exec(tx, `INSERT INTO numbers VALUES ($1)`, n), fate)
			})
			stored, readErr := all(l.store.read, itself[int], `SELECT n FROM numbers WHERE n = $1`, n)
			if !errors.Is(err, fate) || readErr != nil || int64(len(stored)) != bit(fate == nil) {
				t.Errorf("change %d gave %v, and stored %v, %v", n, err, stored, readErr)
			}
		})
	}
	writers.Wait()
}
