package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// frame is a picture from a rig. Its digest is worked out by whoever waits for
// it, off the client's dispatch goroutine.
type frame struct {
	jpeg   []byte
	digest func() string
}

// Observe asks a rig for a view of its screen.
func (e *LedgerEnd) Observe(ctx context.Context, device action.Device, request action.ObserveRequest) (action.Observation, *action.Error) {
	return e.see(ctx, device, query{Kind: kindObserve, ObserveRequest: request})
}

// Picture fetches a JPEG that the rig has kept of a command.
func (e *LedgerEnd) Picture(ctx context.Context, device action.Device, commandID string, moment action.Moment) ([]byte, *action.Error) {
	return e.fetch(ctx, device, query{Kind: kindPicture, CommandID: commandID, Moment: moment})
}

func (e *LedgerEnd) fetch(ctx context.Context, device action.Device, q query) ([]byte, *action.Error) {
	seen, err := e.see(ctx, device, q)
	if seen.Screenshot == nil {
		return nil, cmp.Or(err, action.Errorf(action.NotFound, "The rig sent no picture."))
	}
	return seen.Screenshot.Data, nil
}

func (e *LedgerEnd) see(ctx context.Context, device action.Device, q query) (action.Observation, *action.Error) {
	if _, err := e.Status(ctx, device); err != nil {
		return action.Observation{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, observeWithin+e.patience)
	defer cancel()
	q.V, q.ID = version, rand.Text()
	replies, doneWithReplies := e.replies.expect(device, q.ID)
	defer doneWithReplies()
	frames, doneWithFrames := e.frames.expect(device, "")
	defer doneWithFrames()

	// Each repeat may cost a picture, so the pauses grow.
	pause := repeatEvery
	again := time.NewTimer(0)
	defer again.Stop()
	var (
		latest reply
		recent []frame
	)
	for {
		select {
		case <-again.C:
			e.send(topics.Of(device, topics.Query), q)
			pause = min(2*pause, e.patience)
			again.Reset(pause)
		case latest = <-replies:
		case f := <-frames:
			recent = append(recent[max(0, len(recent)+1-inboxDepth):], f)
		case <-ctx.Done():
			return action.Observation{}, action.Errorf(action.PhoneUnavailable, "The rig %q sent no view of the screen in time.", device.ID)
		}
		if latest.Error != nil {
			return action.Observation{}, latest.Error
		}
		if seen, whole := assemble(latest, recent); whole {
			return seen, nil
		}
	}
}

// assemble joins a reply to its picture, which may have come before or after it.
func assemble(answer reply, frames []frame) (seen action.Observation, whole bool) {
	if answer.Observation == nil {
		return seen, false
	}
	seen = *answer.Observation
	if seen.Screenshot == nil {
		return seen, true
	}
	for _, f := range frames {
		if f.digest() == answer.FrameSHA256 {
			seen.Screenshot.Data = f.jpeg
			return seen, true
		}
	}
	return seen, false
}
