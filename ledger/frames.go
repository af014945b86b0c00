package ledger

import (
	"cmp"
	"context"
	"encoding/hex"
	"strings"
	"time"

	"github.com/robothand/robothand/action"
)

const (
	// framesHeld is how many of a device's latest frames can be named.
	framesHeld = 10_000
	// batchScreenshotWidth is the width of the picture in a batch's answer.
	batchScreenshotWidth = 720
	sealBytes            = 5
)

// Observe gives a view of the screen, and issues its frame. It renews a lease, but needs none.
func (l *Ledger) Observe(ctx context.Context, caller Caller, phone, leaseID string, request action.ObserveRequest) (action.Observation, *action.Error) {
	device, err := l.reach(caller, action.ScopeRead, phone)
	if err == nil {
		err = l.renew(device, leaseID)
	}
	if err != nil {
		return action.Observation{}, err
	}
	return l.observe(ctx, device, caller.Name, request)
}

func (l *Ledger) observe(ctx context.Context, device action.Device, actor string, request action.ObserveRequest) (action.Observation, *action.Error) {
	// Taken first, so that an action which overlaps the look counts as later than it.
	mark, err := l.store.lastFinished(device)
	if err != nil {
		return action.Observation{}, l.storeFailed(err)
	}
	seen, refusal := l.rigs.Observe(ctx, device, request)
	if refusal != nil {
		return action.Observation{}, l.explainAbsence(device, refusal)
	}
	if err := l.store.issueFrame(device, seen.FrameID, actor, mark, framesHeld); err != nil {
		return action.Observation{}, l.storeFailed(err)
	}
	seen.FrameID = l.seal(device, seen.FrameID)
	return seen, nil
}

// seal signs a rig's frame id, so that one which was issued long ago can be told from one that never was.
func (l *Ledger) seal(device action.Device, rigFrame string) string {
	return rigFrame + "_" + hex.EncodeToString(l.mac("frame", device.String(), rigFrame)[:sealBytes])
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
	seen, err := l.observe(ctx, request.device(), request.Caller.Name, look)
	if err != nil {
		return nil
	}
	if request.OnGrid {
		seen = seen.OnGrid()
	}
	return &seen
}

// checkFrame refuses a frame that the ledger cannot vouch for, and says what others
// have done since. Whether the screen still shows it is for the rig to say.
func (l *Ledger) checkFrame(request Request) (rigFrame string, others action.Others, refusal *action.Error) {
	device, named := request.device(), request.Batch.ObservedFrame
	if rigFrame = named[:max(0, strings.LastIndexByte(named, '_'))]; l.seal(device, rigFrame) != named {
		return "", others, action.Errorf(action.UnknownFrame, "The frame %q was never issued for this phone.", named)
	}
	mark, err := l.store.frameMark(device, rigFrame, request.Caller.Name)
	if err != nil {
		return "", others, l.storeFailed(err)
	}
	if mark == nil {
		return "", others, action.Errorf(action.FrameExpired, "The frame %q is not among this phone's last %d.", named, framesHeld)
	}
	others, err = l.store.othersSince(device, request.Caller.Name, *mark)
	if others.Count > 0 && *cmp.Or(request.Batch.RefuseIfOthersActed, new(request.Caller.Kind == action.Agent)) {
		return "", others, action.Errorf(action.OthersActed, "Others have acted on the phone since that frame.").With("others", others)
	}
	return rigFrame, others, l.storeFailed(err)
}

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
