package bridge

import (
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

const (
	maxRigs   = 10_000
	newsDepth = 1024
	// DefaultPatience suits a broker on the same site.
	DefaultPatience = 2 * time.Second
	// EveryOrg stands for an organisation in ConnectLedger.
	EveryOrg = "+"
)

// LedgerEnd drives the rigs of one organisation, or of all.
type LedgerEnd struct {
	link
	patience time.Duration
	news     chan action.News

	commits waiters[action.Outcome]
	replies waiters[reply]
	frames  waiters[frame]
	feeds   feeds

	mu    sync.Mutex
	peers map[action.Device]*peer
}

// ConnectLedger connects to the broker. patience is how long a rig may take to
// answer a question that needs no work before it counts as out of reach.
func ConnectLedger(broker Broker, org string, patience time.Duration, log *slog.Logger) (*LedgerEnd, error) {
	if err := action.CheckID("organisation id", org); err != nil && org != EveryOrg {
		return nil, err
	}
	e := &LedgerEnd{patience: patience, news: make(chan action.News, newsDepth), peers: map[action.Device]*peer{}}
	e.feeds.all = map[address]*feed{}
	heard := topics.FromRig(action.Device{Org: org, ID: "+"})
	err := e.open(broker, session{clientID: "robothand-ledger-" + rand.Text(), topics: heard, receive: e.receive}, log)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Close disconnects.
func (e *LedgerEnd) Close() { e.close() }

// News carries presences, and commits that no Dispatch is waiting for. Rigs
// repeat both, so what a slow reader misses comes again.
func (e *LedgerEnd) News() <-chan action.News { return e.news }

// Rigs gives the last that was heard from each rig, without asking any.
func (e *LedgerEnd) Rigs() map[action.Device]action.RigStatus {
	e.mu.Lock()
	defer e.mu.Unlock()
	rigs, now := make(map[action.Device]action.RigStatus, len(e.peers)), time.Now()
	for device, p := range e.peers {
		rigs[device] = p.hearsay(now)
	}
	return rigs
}

func (e *LedgerEnd) receive(name string, payload []byte, retained bool) {
	device, leaf, ok := topics.Parse(name)
	if !ok {
		return
	}
	switch leaf {
	case topics.Presence:
		var m presence
		if decodeAnswer(payload, &m, &m.V) {
			e.withPeer(device, func(p *peer) { p.hear(m, retained, time.Now()) })
			if m.State != action.Offline {
				offer(e.news, action.News{Device: device})
			}
		}
	case topics.Commit:
		var m commit
		if decodeAnswer(payload, &m, &m.V) && m.Status != action.Pending && !e.commits.deliver(device, m.CommandID, m.Outcome) {
			offer(e.news, action.News{Device: device, Outcome: &m.Outcome})
		}
	case topics.Reply:
		var m reply
		if decodeAnswer(payload, &m, &m.V) {
			if seen := m.Observation; seen != nil && seen.FrameID != "" {
				e.withPeer(device, func(p *peer) { p.see(seen.Screen) })
			}
			e.replies.deliver(device, m.ID, m)
		}
	case topics.Live:
		e.feeds.hear(device, payload)
	case topics.Frame:
		if len(payload) <= MaxFrameBytes {
			e.frames.deliver(device, "", frame{payload, sync.OnceValue(func() string { return digest(payload) })})
		}
	}
}

// withPeer runs use under the lock. Beyond maxRigs a rig is not remembered, and
// so is asked for its clock before each action.
func (e *LedgerEnd) withPeer(device action.Device, use func(*peer)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	p, known := e.peers[device]
	if !known {
		p = &peer{}
		if len(e.peers) < maxRigs {
			e.peers[device] = p
		}
	}
	use(p)
}

func (e *LedgerEnd) peer(device action.Device) (p peer, heard bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if known := e.peers[device]; known != nil {
		return *known, true
	}
	return peer{}, false
}
