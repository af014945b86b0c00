package bridge

import (
	"time"

	"github.com/robothand/robothand/action"
)

const (
	// silenceLimit is how long a rig is believed without a word from it.
	silenceLimit = 2*presenceEvery + time.Second
	// maxSkewMs is how far a presence may be from the expected clock and still count as current.
	maxSkewMs = 1000
)

// peer is what the ledger's end believes of one rig.
//
// A presence can be retained, late or repeated, so it never sets the clock and
// never shows that a rig is alive. Only a reply to our own query does that.
// A presence that agrees with that reply keeps the belief going, and any other
// ends it, which costs one query.
type peer struct {
	last presence
	// clock is a reading that the rig took no later than clockAt.
	clock   action.Clock
	clockAt time.Time
	// believedUntil is zero while nothing is believed.
	believedUntil time.Time
	// gone is set by a last will that is not known to be an old one.
	gone bool
	// announced is the latest word of any kind: good enough for a list, and never for a deadline.
	announced   action.RigStatus
	announcedAt time.Time
}

// confirm takes the reply to a clock query.
func (p *peer) confirm(m presence, now time.Time) {
	*p = peer{last: m, clock: m.Clock, clockAt: now, believedUntil: now.Add(silenceLimit), announced: m.RigStatus, announcedAt: now}
}

func (p *peer) hear(m presence, retained bool, now time.Time) {
	if m.State != action.Offline {
		p.announced, p.announcedAt = m.RigStatus, now
	}
	sameBoot := m.Clock.BootID == p.clock.BootID
	skewMs := m.Clock.Ms - p.clockMs(now)
	switch {
	case sameBoot && m.Connection < p.last.Connection:
	case m.State == action.Offline:
		p.believedUntil, p.gone = time.Time{}, sameBoot || p.clock.BootID == ""
	case sameBoot && m.Clock.Ms < p.last.Clock.Ms:
	case sameBoot && !retained && now.Before(p.believedUntil) && max(skewMs, -skewMs) <= maxSkewMs:
		p.last, p.believedUntil = m, now.Add(silenceLimit)
	default:
		p.believedUntil, p.gone = time.Time{}, false
	}
}

// see ends the belief when an observation shows another screen. The phone has
// turned, and a caller can act on that before the presence says so.
func (p *peer) see(screen action.Screen) {
	if screen != p.last.Capabilities.Screen {
		p.believedUntil = time.Time{}
	}
}

// clockMs errs on the early side by the reply's time in transit, so a deadline
// made from it has passed on the rig by the time that it has passed here.
func (p *peer) clockMs(now time.Time) int64 {
	return p.clock.Ms + now.Sub(p.clockAt).Milliseconds()
}

func (p *peer) status(now time.Time) (status action.RigStatus, believed bool) {
	status = p.last.RigStatus
	status.Clock.Ms = p.clockMs(now)
	return status, now.Before(p.believedUntil)
}

// hearsay is the rig's state as far as can be told without asking it.
func (p *peer) hearsay(now time.Time) action.RigStatus {
	if p.gone || now.Sub(p.announcedAt) > silenceLimit {
		return action.RigStatus{State: action.Offline, Reason: offlineReason, Capabilities: p.announced.Capabilities}
	}
	return p.announced
}
