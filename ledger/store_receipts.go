package ledger

import (
	"encoding/json"
	"fmt"

	"github.com/robothand/robothand/action"
)

const (
	selectEntries = `SELECT id, entry FROM receipts WHERE `
	ofDevice      = `org_id = $1 AND device_id = $2`
)

func entryFields(e *entry) []any { return []any{&e.id, (*storedEntry)(e)} }

// storedEntry reads an entry from its column, and remembers the text for amend.
type storedEntry entry

func (e *storedEntry) Scan(column any) error {
	e.stored, _ = column.(string) // anything else fails as empty JSON
	return json.Unmarshal([]byte(e.stored), (*entry)(e))
}

// row is an entry made ready to write, so that the writer has only to bind it.
type row struct {
	entry *entry
	text  string
}

// changedRows refreshes a record. Only its last two actions can have changed
// since it was last saved: the one that has ended and the one that begins.
func (r *record) changedRows() ([]row, error) {
	r.refresh()
	var rows []row
	for _, e := range append([]*entry{r.head}, r.steps[max(0, len(r.steps)-2):]...) {
		text, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		if string(text) != e.stored {
			rows = append(rows, row{e, string(text)})
		}
	}
	return rows, nil
}

func (r row) put(tx session) error {
	e := r.entry
	args := append(make([]any, 0, 14), e.OrgID, e.DeviceID, e.IdempotencyKey, string(e.Status), bit(e.felt()), bit(e.RequiresManualReview), bit(e.Unanswered), r.text)
	if e.stored != "" {
		return exec(tx, `UPDATE receipts SET status = $4, felt = $5, review = $6, unanswered = $7, entry = $8 WHERE `+ofDevice+` AND key = $3`, args...)
	}
	return exec(tx, `INSERT INTO receipts (org_id, device_id, key, status, felt, review, unanswered, entry, step, command_id, action, actor, by_person, requested_ms)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, nullif($10, ''), $11, $12, $13, $14)`,
		append(args, bit(e.Batch == nil), e.CommandID, string(e.Action), e.Actor.Name, bit(e.Actor.Kind == action.Person), e.RequestedAt.UnixMilli())...)
}

// save stores a record in one durable commit, if guard finds that it is still the caller's to write.
func (s *Store) save(r *record, guard func(session) error) error {
	rows, err := r.changedRows()
	if err != nil {
		return err
	}
	err = s.write(func(tx session) error {
		err := guard(tx)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = rows[i].put(tx)
		}
		return err
	})
	if err == nil {
		for _, row := range rows {
			row.entry.stored = row.text
		}
	}
	return err
}

// amend stores a change to a finished batch's last action, unless that has changed since it was read.
func (s *Store) amend(step *entry) error {
	r, err := s.recordOf(step)
	if err != nil {
		return err
	}
	r.steps[len(r.steps)-1] = step // an unknown outcome ends its batch
	return s.save(r, func(tx session) error {
		return swap(tx, `UPDATE receipts SET status = status WHERE id = $1 AND entry = $2`, step.id, step.stored)
	})
}

// dropStep removes an action that never began, which a write that was reported as failed may have stored.
func dropStep(tx session, device action.Device, key string) error {
	return exec(tx, `DELETE FROM receipts WHERE `+ofDevice+` AND key = $3 AND status = 'pending'`, device.Org, device.ID, key)
}

func (s *Store) entry(device action.Device, key string) (*entry, error) {
	return first(all(s.read, entryFields, selectEntries+ofDevice+` AND key = $3`, device.Org, device.ID, key))
}

func (s *Store) entryOfCommand(device action.Device, commandID string) (*entry, error) {
	if action.CheckID("command id", commandID) != nil {
		return nil, nil //nolint:nilerr // no command of ours has such an id
	}
	return first(all(s.read, entryFields, selectEntries+ofDevice+` AND command_id = $3`, device.Org, device.ID, commandID))
}

// record loads the batch with the given head.
func (s *Store) record(head *entry) (*record, error) {
	r := &record{head: head}
	for _, key := range head.Receipts {
		step, err := s.required(head.device(), key)
		if err != nil {
			return nil, err
		}
		r.steps = append(r.steps, step)
	}
	return r, nil
}

func (s *Store) recordAt(device action.Device, key string) (*record, error) {
	head, err := s.required(device, key)
	if err != nil {
		return nil, err
	}
	return s.record(head)
}

// recordOf loads the batch that step belongs to.
func (s *Store) recordOf(step *entry) (*record, error) {
	key, _, _ := action.SplitStepKey(step.IdempotencyKey)
	return s.recordAt(step.device(), key)
}

func (s *Store) required(device action.Device, key string) (*entry, error) {
	e, err := s.entry(device, key)
	if e == nil && err == nil {
		err = fmt.Errorf("the receipt %q of %s is missing from its batch", key, device)
	}
	return e, err
}

// unansweredBy lists the actions that were closed with no word from the device's rig.
func (s *Store) unansweredBy(device action.Device) ([]entry, error) {
	return all(s.read, entryFields, selectEntries+ofDevice+` AND unanswered = 1`, device.Org, device.ID)
}

func deviceFields(d *action.Device) []any { return []any{&d.Org, &d.ID} }

func (s *Store) devicesThatOweAnswers() ([]action.Device, error) {
	return all(s.read, deviceFields, `SELECT DISTINCT org_id, device_id FROM receipts WHERE unanswered = 1`)
}
