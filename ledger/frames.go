package ledger

import (
	"cmp"
	"context"
	"encoding/hex"
	"strings"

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
