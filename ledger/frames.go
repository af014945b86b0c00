package ledger

import (
	"context"
	"database/sql"

	"github.com/robothand/robothand/action"
)

const (
	// framesHeld is how many of a device's latest frames can be named.
	framesHeld = 10_000
	// batchScreenshotWidth is the width of the picture in a batch's answer.
	batchScreenshotWidth = 720
)

// Observe gives a view of the screen, and issues its frame.
func (l *Ledger) Observe(ctx context.Context, device action.Device, request action.ObserveRequest) (action.Observation, *action.Error) {
	if err := device.Validate(); err != nil {
		return action.Observation{}, err
	}
	seen, refusal := l.rigs.Observe(ctx, device, request)
	if refusal != nil {
		return action.Observation{}, l.explainAbsence(device, refusal)
	}
	if err := l.store.issueFrame(device, seen.FrameID, framesHeld); err != nil {
		return action.Observation{}, l.storeFailed(err)
	}
	return seen, nil
}

// observeAfter shows where a batch left the screen. A batch that stopped early
// always looks, and one whose screen cannot be read is answered without.
func (l *Ledger) observeAfter(ctx context.Context, request Request, result action.BatchResult) *action.Observation {
	var look action.ObserveRequest
	switch request.Batch.Observe {
	case action.ObserveScreenshot, action.ObserveBoth:
		look = action.ObserveRequest{Screenshot: true, Width: batchScreenshotWidth}
		look.SkipElements = request.Batch.Observe == action.ObserveScreenshot && result.Failure() == nil
	case action.ObserveNone:
		if result.Failure() == nil {
			return nil
		}
	}
	seen, err := l.Observe(ctx, request.Device, look)
	if err != nil {
		return nil
	}
	return &seen
}

// checkFrame refuses a frame that no caller was given. Whether the screen still
// shows it is for the rig to say.
func (l *Ledger) checkFrame(device action.Device, frameID string) *action.Error {
	issued, err := l.store.frameIssued(device, frameID)
	if err != nil {
		return l.storeFailed(err)
	}
	if !issued {
		return action.Errorf(action.UnknownFrame, "The frame %q is not among the last %d that the ledger has on record for this phone.", frameID, framesHeld)
	}
	return nil
}

// issueFrame does not sync: a frame that a power cut takes is refused, which moves nothing.
func (s *Store) issueFrame(device action.Device, frameID string, held int) error {
	const newest = `(SELECT coalesce(max(serial), 0) FROM frames WHERE org_id = ?1 AND device_id = ?2)`
	return s.write(s.quick, func(tx *sql.Tx) error {
		if _, err := tx.Exec(`INSERT INTO frames (org_id, device_id, frame_id, serial) VALUES (?1, ?2, ?3, `+newest+` + 1)
			ON CONFLICT DO UPDATE SET serial = excluded.serial WHERE serial < excluded.serial - 1`,
			device.Org, device.ID, frameID); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM frames WHERE org_id = ?1 AND device_id = ?2 AND serial <= `+newest+` - ?3`,
			device.Org, device.ID, held)
		return err
	})
}

func (s *Store) frameIssued(device action.Device, frameID string) (issued bool, err error) {
	err = s.quick.QueryRow(`SELECT EXISTS (SELECT 1 FROM frames WHERE org_id = ? AND device_id = ? AND frame_id = ?)`,
		device.Org, device.ID, frameID).Scan(&issued)
	return issued, err
}
