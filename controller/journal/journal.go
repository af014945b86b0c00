// Package journal is the rig's durable memory of commands: which ones may have
// touched the glass, and what came of them. It also keeps the boot clock, since
// a deadline means something only while the journal can vouch for its boot.
// Deciding outcomes is left to the controller.
package journal

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/robothand/robothand/action"
)

const (
	// keptFor is how long past its deadline an acknowledged command is still
	// answered, so that a late duplicate hears its true outcome.
	keptFor = 10 * time.Minute
	// maxCommands and maxBoots bound the file, at about 6 MB.
	maxCommands = 20000
	maxBoots    = 64
	// compactEvery is how many appended records make it worth writing the file afresh.
	compactEvery = 6000
)

// ErrInUse begins the error for a journal that another process holds.
var ErrInUse = errors.New("another robothand is using")

// Journal is one rig's file. It is not safe for concurrent use.
type Journal struct {
	path     string
	lock     *flock.Flock
	file     *os.File // nil after a failed write
	appended int
	started  time.Time
	bootID   string
	boots    []boot
	fence    uint64
	commands map[string]record
	doubtful map[string]Stroke
}

// Open reads the journal, closes as unknown whatever was begun and not ended,
// and starts a new boot.
func Open(path string) (*Journal, error) {
	j := &Journal{path: path, lock: flock.New(path + ".lock"), started: time.Now(), commands: map[string]record{}, doubtful: map[string]Stroke{}}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking the journal: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%w %s; stop it, or give this rig its own data directory", ErrInUse, path)
	}
	err := j.load()
	if err == nil {
		j.newBoot()
		err = j.rewrite()
	}
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Journal) load() error {
	file, err := os.ReadFile(j.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("reading the journal: %w", err)
	}
	records, intact := parse(file)
	for _, r := range records {
		j.RaiseFence(r.Fence)
		switch {
		case r.Version > formatVersion:
			return fmt.Errorf("%s has version %d, and this robothand reads up to %d; upgrade robothand", j.path, r.Version, formatVersion)
		case r.Version > 0 && intact: // a lost line could have been any boot's begun command
			j.boots = r.Boots
		case r.ID != "":
			if r.Outcome == nil {
				r.Outcome = unknown(r.ID, "The rig restarted after the stylus was sent down.")
			}
			j.commands[r.ID] = r
		}
	}
	for id, r := range j.commands {
		// After damage, a stroke that was settled could look doubtful again.
		if r.Stroke != nil && intact {
			j.doubtful[id] = *r.Stroke
		}
	}
	return nil
}

func unknown(id, why string) *action.Outcome {
	return &action.Outcome{CommandID: id, Status: action.Unknown, Error: action.Errorf(action.OutcomeUnknown, "%s", why)}
}

func (j *Journal) newBoot() {
	j.bootID = "boot_" + strings.ToLower(rand.Text())
	j.boots = append(j.boots[max(len(j.boots)+1-maxBoots, 0):], boot{ID: j.bootID, PrunedMs: -1})
}

// Now reads the boot clock.
func (j *Journal) Now() action.Clock {
	return action.Clock{BootID: j.bootID, Ms: time.Since(j.started).Milliseconds()}
}

// Fence is the highest fencing token that the rig has taken, in any boot.
func (j *Journal) Fence() uint64 { return j.fence }

// RaiseFence takes a token. It is durable with the next Begin or End, and so costs no sync of its own.
func (j *Journal) RaiseFence(token uint64) { j.fence = max(j.fence, token) }

// Lookup gives a command's outcome, which is pending if it has only begun.
func (j *Journal) Lookup(id string) (action.Outcome, bool) {
	r, ok := j.commands[id]
	if r.Outcome == nil {
		return action.Outcome{CommandID: id, Status: action.Pending}, ok
	}
	return *r.Outcome, true
}

// Forgotten gives an unknown outcome for a command that Lookup does not find,
// if it could have run even so: its boot's records are lost, or pruned past it.
func (j *Journal) Forgotten(id string, deadline action.Clock) (action.Outcome, bool) {
	vouched := slices.ContainsFunc(j.boots, func(b boot) bool { return b.ID == deadline.BootID && (b.PrunedMs < 0 || deadline.Ms > b.PrunedMs) })
	return *unknown(id, "The rig's journal does not reach back to this command's boot id and deadline, so it was not started now, and may have run before."), !vouched
}

// Begin durably marks a command whose stylus is about to descend.
// With a stroke, the board can be asked about it if the outcome is lost.
func (j *Journal) Begin(id string, deadline action.Clock, stroke *Stroke) error {
	if deadline.BootID != j.bootID {
		return errors.New("the journal has started a new boot")
	}
	return j.put(record{ID: id, Deadline: deadline, Stroke: stroke}, true)
}

// End durably records an outcome. If it can't be written, the boot ends, which
// kills every command in flight: so a refusal is safe to publish either way.
func (j *Journal) End(outcome action.Outcome, deadline action.Clock) {
	r := record{ID: outcome.CommandID, Deadline: deadline, Outcome: &outcome}
	if outcome.Status == action.Unknown {
		r.Stroke = j.commands[r.ID].Stroke
	}
	if r.Stroke != nil {
		j.doubtful[r.ID] = *r.Stroke
	}
	_ = j.put(r, true) // Mend reports it
}

// Doubtful gives the strokes of unknown outcomes that the board has not been asked about, by command.
func (j *Journal) Doubtful() map[string]Stroke { return maps.Clone(j.doubtful) }

// Settle ends the doubt about a command. A proven outcome replaces the unknown one, and is delivered afresh.
func (j *Journal) Settle(id string, proven *action.Outcome) {
	delete(j.doubtful, id)
	r, ok := j.commands[id]
	if !ok {
		return
	}
	if r.Stroke = nil; proven != nil {
		r.Outcome, r.Acknowledged = proven, false
	}
	_ = j.put(r, true) // Mend reports it
}

// Acknowledge notes that the ledger has stored an outcome. Losing the note costs only a resend.
func (j *Journal) Acknowledge(id string, stored action.Status) {
	if r := j.commands[id]; r.Outcome != nil && !r.Acknowledged && r.Outcome.AcknowledgedBy(stored) {
		r.Acknowledged = true
		_ = j.put(r, false) // Mend reports it
	}
}

// Unacknowledged lists the outcomes that the ledger has yet to confirm.
func (j *Journal) Unacknowledged() (outcomes []action.Outcome) {
	for _, r := range j.commands {
		if r.Outcome != nil && !r.Acknowledged {
			outcomes = append(outcomes, *r.Outcome)
		}
	}
	return outcomes
}

var errFull = fmt.Errorf("the journal is full with %d commands; publish an ack for each commit, and keep deadlines short", maxCommands)

func (j *Journal) put(r record, sync bool) error {
	err := errFull
	if _, known := j.commands[r.ID]; known || len(j.commands) < maxCommands {
		j.commands[r.ID] = r
		err = j.append(r, sync)
	}
	if err != nil && j.file != nil {
		_ = j.file.Close()
		j.file = nil
		j.newBoot()
	}
	return err
}

func (j *Journal) append(r record, sync bool) error {
	if j.file == nil {
		return errors.New("the journal cannot be written")
	}
	j.appended++
	r.Fence = j.fence
	if _, err := j.file.Write(r.line()); err != nil || !sync {
		return err
	}
	return j.file.Sync()
}

// Mend compacts a long journal, and tries to recover one that could not be
// written. While it gives an error, no command can begin.
func (j *Journal) Mend() error {
	if j.file != nil && j.appended < compactEvery {
		return nil
	}
	if j.file != nil {
		return j.rewrite()
	}
	// Refusals since the failure may not be stored, so their boot must end too.
	// Nothing began in it unrecorded, so the journal still vouches for it.
	failed := j.bootID
	j.newBoot()
	err := j.rewrite()
	if err != nil {
		j.bootID, j.boots = failed, j.boots[:len(j.boots)-1]
	}
	return err
}

// rewrite prunes, and replaces the file whole.
func (j *Journal) rewrite() error {
	now := j.Now()
	maps.DeleteFunc(j.commands, func(_ string, r record) bool {
		// The clock starts with the process, so for an earlier boot it is the least time since any deadline.
		past := now.Ms
		if r.Deadline.BootID == now.BootID {
			past -= max(r.Deadline.Ms, 0)
		}
		prune := r.Acknowledged && (past > keptFor.Milliseconds() || past > 0 && len(j.commands) > maxCommands/2)
		if i := slices.IndexFunc(j.boots, func(b boot) bool { return b.ID == r.Deadline.BootID }); prune && i >= 0 {
			j.boots[i].PrunedMs = max(j.boots[i].PrunedMs, r.Deadline.Ms, 0)
		}
		return prune
	})
	if j.file != nil {
		_ = j.file.Close()
		j.file = nil
	}
	if len(j.commands) >= maxCommands {
		return errFull
	}
	content := bytes.NewBuffer(record{Version: formatVersion, Boots: j.boots, Fence: j.fence}.line())
	for _, r := range j.commands {
		content.Write(r.line())
	}
	if err := j.replace(content.Bytes()); err != nil {
		return fmt.Errorf("writing the journal: %w; free some disk space, and check the data directory's permissions", err)
	}
	j.appended = 0
	return nil
}

func (j *Journal) replace(content []byte) error {
	if err := renameio.WriteFile(j.path, content, 0o600); err != nil {
		return err
	}
	// Until the rename is durable, a power cut could bring back the old file without later appends.
	dir, err := os.Open(filepath.Dir(j.path))
	if err != nil {
		return err
	}
	if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
		return err
	}
	j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// Close releases the file.
func (j *Journal) Close() (err error) {
	if j.file != nil {
		err = j.file.Close()
		j.file = nil
	}
	return errors.Join(err, j.lock.Unlock())
}
