package native

import (
	"fmt"
	"time"

	"github.com/robothand/robothand/firmware/serialport"
)

// write is the only writer of the port, and closes it when the session ends.
func (l *link) write() {
	defer l.port.Close()
	timer := time.NewTimer(0)
	defer timer.Stop()
	var period time.Duration
	for {
		var waited time.Duration
		select {
		case <-l.ended:
			// The board may still hear. If not, it halts by itself on the silence.
			_, _ = l.port.Write(appendFrame(nil, pack(kindPing, ping{Halt: true})))
			return
		case <-timer.C:
			waited = period
		case <-l.wake:
		}
		var wire []byte
		wire, period = l.compose(waited)
		timer.Reset(period)
		if _, err := l.port.Write(wire); err != nil {
			l.update(func() { l.fail(serialport.ErrUnplugged) })
		}
	}
}

// compose returns what to write now, and how long the next write may wait.
func (l *link) compose(waited time.Duration) (wire []byte, period time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.view.silent += waited
	if !l.view.greeted {
		if l.view.silent > greetWithin {
			l.fail(errNoGreeting)
		}
		// Nothing else may go first: it would pass for a sign of life from the last host.
		return appendFrame(nil, pack(kindHello, hello{version, l.session})), helloEvery
	}
	if l.view.silent > deadAfter {
		l.fail(serialport.ErrSilent)
	}
	if l.halting {
		wire = l.appendPing(wire)
	}
	for i := range l.unacked {
		if c := &l.unacked[i]; c.ping == 0 {
			wire, c.ping = appendFrame(wire, c.message), l.pings+1
		}
	}
	if l.asking != nil {
		wire = appendFrame(wire, pack(kindRecall, *l.asking))
	}
	switch {
	case len(l.unacked) > 0 || l.asking != nil || !l.view.fresh:
		period = urgentPing
	case l.view.busy():
		period = busyPing
	default:
		period = idlePing
	}
	return l.appendPing(wire), period
}

func (l *link) appendPing(wire []byte) []byte {
	l.pings++
	l.pingedAt[uint8(l.pings)] = time.Now()
	return appendFrame(wire, pack(kindPing, ping{Tag: uint16(l.pings), Halt: l.halting}))
}

func (l *link) read() {
	var frames frameReader
	buffer := make([]byte, 512)
	for {
		n, err := l.port.Read(buffer)
		heard := time.Now()
		l.mu.Lock()
		for _, b := range buffer[:n] {
			if message := frames.read(b); message != nil && l.view.err == nil {
				l.receive(kind(message[0]), message[1:], heard)
				nudge(l.changed)
			}
		}
		if l.view.damaged = frames.damaged; err != nil {
			l.fail(serialport.ErrUnplugged)
		}
		l.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (l *link) receive(k kind, body []byte, heard time.Time) {
	var (
		s status
		r record
	)
	switch {
	case k == kindStatus && len(body) > 0 && body[0] != version:
		l.fail(fmt.Errorf("its firmware speaks version %d of the protocol, and this program version %d; run robothand flash", body[0], version))
	case k == kindStatus && unpack(body, &s):
		if s.Session == l.session {
			l.accept(s, heard)
		} else if l.view.greeted {
			l.fail(serialport.ErrRestarted)
		}
	case k == kindRecord && unpack(body, &r):
		l.records[r.ID] = r
	}
}

func (l *link) accept(s status, heard time.Time) {
	if acked := len(l.unacked) - int(l.sequence-s.Expects); acked > 0 {
		l.unacked = l.unacked[acked:]
	}
	// The line keeps order, so a command that a later ping has overtaken is lost, and the board has ignored all after it.
	echoed := l.pings - int(uint16(l.pings)-s.Tag)
	if len(l.unacked) > 0 && l.unacked[0].ping != 0 && l.unacked[0].ping <= echoed {
		for i := range l.unacked {
			l.unacked[i].ping = 0
		}
		nudge(l.wake)
	}
	v := &l.view
	v.status, v.greeted, v.silent = s, true, 0
	v.settled, v.fresh = len(l.unacked) == 0, echoed >= l.freshFrom
	l.halting = l.halting && !v.fresh
	asked := l.began
	if l.pings-echoed < len(l.pingedAt) {
		asked = l.pingedAt[uint8(echoed)]
	}
	v.clock.observe(s.Now, asked, heard)
}
