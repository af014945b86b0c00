package ledger

import (
	"cmp"
	"time"

	"github.com/robothand/robothand/action"
)

// lastFinished is the id of the device's latest action that has ended, or 0.
func (s *Store) lastFinished(device action.Device) (int64, error) {
	id, err := first(all(s.read, itself[int64], `SELECT id FROM receipts WHERE `+ofDevice+` AND step = 1 AND status <> 'pending' ORDER BY id DESC LIMIT 1`, device.Org, device.ID))
	return *cmp.Or(id, new(int64)), err
}

func (s *Store) issueFrame(device action.Device, frameID, actor string, mark int64, held int) error {
	const newest = `(SELECT coalesce(max(serial), 0) FROM frames WHERE ` + ofDevice + `)`
	return s.write(func(tx session) error {
		// The newest frame, given again, pushes no other out.
		if err := exec(tx, `INSERT INTO frames (org_id, device_id, frame_id, actor, mark, serial) VALUES ($1, $2, $3, $4, $5, 1 + coalesce(
				(SELECT serial - 1 FROM frames WHERE `+ofDevice+` AND frame_id = $3 AND serial = `+newest+` LIMIT 1), `+newest+`))
			ON CONFLICT (org_id, device_id, frame_id, actor) DO UPDATE SET serial = excluded.serial, mark = excluded.mark
			WHERE frames.serial <> excluded.serial OR frames.mark <> excluded.mark`, device.Org, device.ID, frameID, actor, mark); err != nil {
			return err
		}
		return exec(tx, `DELETE FROM frames WHERE `+ofDevice+` AND serial <= `+newest+` - $3`, device.Org, device.ID, held)
	})
}

// frameMark is nil for a frame that is not held. An actor who was handed the frame by another counts from its earliest issue.
func (s *Store) frameMark(device action.Device, frameID, actor string) (*int64, error) {
	return first(all(s.read, itself[int64], `SELECT mark FROM frames WHERE `+ofDevice+` AND frame_id = $3 ORDER BY actor <> $4, mark LIMIT 1`,
		device.Org, device.ID, frameID, actor))
}

func (s *Store) othersSince(device action.Device, actor string, mark int64) (action.Others, error) {
	var firstMs, lastMs int64
	others, err := first(all(s.read, func(o *action.Others) []any { return []any{&o.Count, &o.ByPerson, &firstMs, &lastMs} },
		`SELECT count(*), count(*) FILTER (WHERE by_person = 1), coalesce(min(requested_ms), 0), coalesce(max(requested_ms), 0)
		FROM receipts WHERE `+ofDevice+` AND step = 1 AND id > $3 AND felt = 1 AND actor <> $4`, device.Org, device.ID, mark, actor))
	if err != nil || others.Count == 0 {
		return action.Others{}, err
	}
	others.ByAgent, others.FirstAt, others.LastAt = others.Count-others.ByPerson, time.UnixMilli(firstMs).UTC(), time.UnixMilli(lastMs).UTC()
	return *others, nil
}
