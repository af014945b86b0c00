package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/robothand/robothand/action"
)

const (
	putEntrySQL = `INSERT INTO receipts (org_id, device_id, key, command_id, open, entry) VALUES (?, ?, ?, nullif(?, ''), ?, ?)
		ON CONFLICT (org_id, device_id, key) DO UPDATE SET open = excluded.open, entry = excluded.entry`
	putSeqSQL = `INSERT INTO devices (org_id, device_id, last_seq) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET last_seq = excluded.last_seq`
	entryByKeySQL     = `SELECT entry FROM receipts WHERE org_id = ? AND device_id = ? AND key = ?`
	entryByCommandSQL = `SELECT entry FROM receipts WHERE org_id = ? AND device_id = ? AND command_id = ?`
)

// save stores a batch in one durable commit. Only its last two actions can have
// changed since it was last saved: the one that has ended and the one that begins.
func (s *Store) save(r *record) error {
	r.refresh()
	return s.write(s.durable, func(tx *sql.Tx) error {
		for _, e := range append([]*entry{r.head}, r.steps[max(0, len(r.steps)-2):]...) {
			text, err := json.Marshal(e)
			if err != nil {
				return err
			}
			open := e.Status == action.Pending || e.Unanswered
			if _, err := tx.Stmt(s.putEntry).Exec(e.OrgID, e.DeviceID, e.IdempotencyKey, e.CommandID, open, string(text)); err != nil {
				return err
			}
		}
		if last := r.last(); last.Status == action.Pending && last.CommandID != "" {
			_, err := tx.Stmt(s.putSeq).Exec(last.OrgID, last.DeviceID, int64(last.Seq))
			return err
		}
		return nil
	})
}

type scanner interface{ Scan(...any) error }

// scanEntry returns nil when there is no row.
func scanEntry(row scanner) (*entry, error) {
	var text []byte
	switch err := row.Scan(&text); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	}
	e := &entry{}
	return e, json.Unmarshal(text, e)
}

func (s *Store) entry(device action.Device, key string) (*entry, error) {
	return scanEntry(s.entryByKey.QueryRow(device.Org, device.ID, key))
}

func (s *Store) entryOfCommand(device action.Device, commandID string) (*entry, error) {
	return scanEntry(s.entryByCommand.QueryRow(device.Org, device.ID, commandID))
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

// recordOf loads the batch that step belongs to.
func (s *Store) recordOf(step *entry) (*record, error) {
	key, _, _ := action.SplitStepKey(step.IdempotencyKey)
	head, err := s.required(step.device(), key)
	if err != nil {
		return nil, err
	}
	return s.record(head)
}

func (s *Store) required(device action.Device, key string) (*entry, error) {
	e, err := s.entry(device, key)
	if e == nil && err == nil {
		err = fmt.Errorf("the receipt %q of %s is missing from its batch", key, device)
	}
	return e, err
}

// openSteps lists the actions that are pending or that a rig has yet to answer for.
func (s *Store) openSteps() ([]*entry, error) {
	rows, err := s.quick.Query(`SELECT entry FROM receipts WHERE open = 1`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var steps []*entry
	for rows.Next() {
		e, err := scanEntry(rows)
		if err != nil {
			return nil, err
		}
		if e.Batch == nil {
			steps = append(steps, e)
		}
	}
	return steps, rows.Err()
}

// sequences gives the last sequence number of each device that has had a command.
func (s *Store) sequences() (map[action.Device]uint64, error) {
	rows, err := s.quick.Query(`SELECT org_id, device_id, last_seq FROM devices`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	sequences := map[action.Device]uint64{}
	for rows.Next() {
		var (
			device action.Device
			seq    int64
		)
		if err := rows.Scan(&device.Org, &device.ID, &seq); err != nil {
			return nil, err
		}
		sequences[device] = uint64(seq)
	}
	return sequences, rows.Err()
}
