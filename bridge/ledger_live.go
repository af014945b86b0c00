package bridge

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

const (
	// liveFor is how long a frame serves a viewer who has not had it, which is a little over a camera's period.
	liveFor = 40 * time.Millisecond
	// feedLingers is how long a feed outlasts the last request for it.
	feedLingers = time.Minute
)

// feeds holds the newest frame of each view that is being watched, and no older one.
type feeds struct {
	mu  sync.Mutex
	all map[address]*feed
}

type feed struct {
	newest liveHeader
	// heard is when that came, and asked when the next was asked for, or zero.
	heard, asked time.Time
	// arrived is closed and replaced at each frame.
	arrived chan struct{}
	expiry  *time.Timer
}

// look gives a fresh frame other than seenMs. Failing that it gives what to wait
// for, and says whether it falls to this viewer to ask the rig.
func (f *feeds) look(at address, seenMs int64) (fresh liveHeader, arrived <-chan struct{}, ask bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	one := f.all[at]
	if one == nil {
		one = &feed{arrived: make(chan struct{}), expiry: time.AfterFunc(feedLingers, func() { f.drop(at) })}
		f.all[at] = one
	}
	one.expiry.Reset(feedLingers)
	if time.Since(one.heard) < liveFor && (one.newest.TakenMs != seenMs || one.newest.Error != nil) {
		return one.newest, nil, false
	}
	if ask = time.Since(one.asked) >= repeatEvery; ask {
		one.asked = time.Now()
	}
	return liveHeader{}, one.arrived, ask
}

func (f *feeds) newest(at address) (newest liveHeader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if one := f.all[at]; one != nil {
		newest = one.newest
	}
	return newest
}

func (f *feeds) drop(at address) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.all, at)
}

// hear keeps a frame, unless nobody is watching or the broker has repeated or reordered it.
func (f *feeds) hear(device action.Device, payload []byte) {
	var m liveHeader
	line, jpeg, _ := bytes.Cut(payload, []byte{'\n'})
	if len(payload) > MaxFrameBytes || !decodeAnswer(line, &m, &m.V) {
		return
	}
	m.JPEG = jpeg
	f.mu.Lock()
	defer f.mu.Unlock()
	one := f.all[address{device, string(m.View)}]
	// Only after a long silence is an earlier time believed, since the rig's clock may have been set back.
	if one == nil || m.Error == nil && m.TakenMs <= one.newest.TakenMs && time.Since(one.heard) < silenceLimit {
		return
	}
	one.newest, one.heard, one.asked = m, time.Now(), time.Time{}
	close(one.arrived)
	one.arrived = make(chan struct{})
}

// Live gives a view's newest frame, waiting for one other than seenMs. All who
// wait share one request to the rig, and with nobody waiting the rig sends nothing.
func (e *LedgerEnd) Live(ctx context.Context, device action.Device, view action.View, seenMs int64) (action.LiveFrame, *action.Error) {
	if known, _ := e.peer(device); known.hearsay(time.Now()).State == action.Offline {
		if _, err := e.Status(ctx, device); err != nil {
			return action.LiveFrame{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, e.patience)
	defer cancel()
	for at := (address{device, string(view)}); ; {
		fresh, arrived, ask := e.feeds.look(at, seenMs)
		if arrived == nil {
			return fresh.LiveFrame, fresh.Error
		}
		if ask {
			e.publish(topics.Of(device, topics.Query), 0, false, e.encode(query{V: version, ID: kindLive, Kind: kindLive, View: view}))
		}
		select {
		case <-arrived:
			if fresh = e.feeds.newest(at); fresh.V == version {
				return fresh.LiveFrame, fresh.Error
			}
		case <-time.After(repeatEvery):
		case <-ctx.Done():
			return action.LiveFrame{}, action.Errorf(action.PhoneUnavailable, "The rig %q sent no live frame in time.", device.ID)
		}
	}
}
