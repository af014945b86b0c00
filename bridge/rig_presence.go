package bridge

import (
	"math/rand/v2"
	"reflect"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/robothand/robothand/action"
)

const (
	statusPoll    = 100 * time.Millisecond
	presenceEvery = 2 * time.Second
	resendEvery   = time.Second
	resendAtOnce  = 32

	offlineReason = "The rig is not connected to the broker."
)

func (e *RigEnd) presence() presence {
	return presence{version, e.rig.Status(), e.connection.Load()}
}

func (e *RigEnd) absence() []byte {
	gone := e.presence()
	gone.State, gone.Reason = action.Offline, offlineReason
	return e.encode(gone)
}

func (e *RigEnd) setWill(options *mqtt.ClientOptions) {
	e.connection.Add(1)
	options.SetBinaryWill(e.topic(topicPresence), e.absence(), e.qos, true)
}

// sayGoodbye stands in for the last will, which a clean disconnection discards.
func (e *RigEnd) sayGoodbye() {
	e.client.Publish(e.topic(topicPresence), e.qos, true, e.absence()).WaitTimeout(goodbyeTimeout)
}

// announce repeats the rig's presence and its unacknowledged outcomes.
func (e *RigEnd) announce() {
	poll := time.NewTicker(statusPoll)
	defer poll.Stop()
	var (
		said             presence
		saidAt, resentAt time.Time
	)
	for {
		select {
		case <-e.ctx.Done():
			return
		case <-e.connected:
			saidAt, resentAt = time.Time{}, time.Time{}
		case <-poll.C:
		}
		if now := e.presence(); differs(now, said) || time.Since(saidAt) >= presenceEvery {
			e.publish(e.topic(topicPresence), e.qos, true, e.encode(now))
			said, saidAt = now, time.Now()
		}
		if time.Since(resentAt) >= resendEvery {
			e.resend()
			resentAt = time.Now()
		}
	}
}

// differs ignores the fields that move with time and with each command: a
// retained message costs the broker a write.
func differs(a, b presence) bool {
	a.Clock.Ms, a.LastSeq = b.Clock.Ms, b.LastSeq
	return !reflect.DeepEqual(a, b)
}

// resend draws its share at random, so that outcomes which nobody will ever
// acknowledge cannot keep the others waiting.
func (e *RigEnd) resend() {
	outcomes := e.rig.Unacknowledged()
	for _, i := range rand.Perm(len(outcomes))[:min(len(outcomes), resendAtOnce)] {
		if outcomes[i].Status != action.Pending {
			e.send(e.topic(topicCommit), commit{version, outcomes[i]})
		}
	}
}
