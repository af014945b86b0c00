package ledger

import (
	"cmp"

	"github.com/robothand/robothand/action"
)

// hold is who is using a phone. It is read, judged and written back on condition
// that its version has not moved, so ledgers that share a store need no other lock.
type hold struct {
	action.Device
	version int64
	lastSeq int64
	// claim names the running batch, whose key is key. Both are empty while the phone is free.
	claim, key string
	// doubtful means that the last batch ended with no word from the rig.
	doubtful bool
	lease    lease
}

const holdColumns = `org_id, device_id, version, last_seq, claim, key, doubtful, lease_hash, lease_ms, lease_ends_ms, fence`

func holdFields(h *hold) []any {
	return []any{&h.Org, &h.ID, &h.version, &h.lastSeq, &h.claim, &h.key, &h.doubtful, &h.lease.hash, &h.lease.lengthMs, &h.lease.endsMs, &h.lease.fence}
}

// hold has version 0 for a phone that has never been used.
func (s *Store) hold(device action.Device) (hold, error) {
	h, err := first(all(s.read, holdFields, `SELECT `+holdColumns+` FROM devices WHERE `+ofDevice, device.Org, device.ID))
	return *cmp.Or(h, &hold{Device: device}), err
}

// holdAndKey also says, in the same read, whether key is fresh: neither it nor a key of its actions has a receipt.
// A fresh key may be reported as not fresh, when another sorts among those.
func (s *Store) holdAndKey(device action.Device, key string) (h hold, fresh bool, err error) {
	found, err := first(all(s.read, func(h *hold) []any { return append(holdFields(h), &fresh) },
		`SELECT `+holdColumns+`, NOT EXISTS (SELECT 1 FROM receipts WHERE `+ofDevice+` AND key >= $3 AND key < $4) FROM devices WHERE `+ofDevice,
		device.Org, device.ID, key, key+"/:")) // a colon follows the digits
	return *cmp.Or(found, &hold{Device: device}), fresh, err
}

func (s *Store) claimedHolds() ([]hold, error) {
	return all(s.read, holdFields, `SELECT `+holdColumns+` FROM devices WHERE claim <> ''`)
}

func (s *Store) devicesOf(org string) ([]action.Device, error) {
	return all(s.read, deviceFields, `SELECT org_id, device_id FROM devices WHERE org_id = $1`, org)
}

// put gives errChanged if anything has written the hold since it was read.
func (h hold) put(tx session) error {
	text := `UPDATE devices SET version = version + 1, last_seq = $4, claim = $5, key = $6, doubtful = $7,
		lease_hash = $8, lease_ms = $9, lease_ends_ms = $10, fence = $11 WHERE ` + ofDevice + ` AND version = $3`
	if h.version == 0 {
		text = `INSERT INTO devices (` + holdColumns + `) VALUES ($1, $2, CAST($3 AS BIGINT) + 1, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING`
	}
	return swap(tx, text, h.Org, h.ID, h.version, h.lastSeq, h.claim, h.key, bit(h.doubtful), h.lease.hash, h.lease.lengthMs, h.lease.endsMs, h.lease.fence)
}

// advance is a running batch's write. It gives errChanged once the claim has been
// taken away, and leaves alone a lease that has been released meanwhile.
func (h hold) advance(tx session, claim string) error {
	return swap(tx, `UPDATE devices SET version = version + 1, last_seq = $4, claim = $5, key = $6, doubtful = $7,
		lease_ends_ms = CASE WHEN lease_hash = $8 THEN $9 ELSE lease_ends_ms END WHERE `+ofDevice+` AND claim = $3`,
		h.Org, h.ID, claim, h.lastSeq, h.claim, h.key, bit(h.doubtful), h.lease.hash, h.lease.endsMs)
}

// free ends the claim of a batch whose last action is given.
func (h *hold) free(last *entry) { h.claim, h.key, h.doubtful = "", "", last.Unanswered }
