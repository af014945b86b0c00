package bridge

import (
	"math/rand/v2"
	"reflect"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

const (
	statusPoll    = 100 * time.Millisecond
	presenceEvery = 2 * time.Second
	resendEvery   = time.Second
	resendAtOnce  = 32

	offlineReason = "The rig is not connected to the broker."
)

func (e *RigEnd) presence() presence {
	status := e.rig.Status()
	status.Vitals.Unacknowledged, status.Vitals.BrokerReconnects = int(e.overdue.Load()), e.Reconnects()
	return presence{version, status, e.connection.Load()}
}

func (e *RigEnd) absence() []byte {
	gone := e.presence()
	gone.State, gone.Reason = action.Offline, offlineReason
	return e.encode(gone)
}

func (e *RigEnd) setWill(options *mqtt.ClientOptions) {
	e.connection.Add(1)
	options.SetBinaryWill(e.topic(topics.Presence), e.absence(), e.qos, true)
}

// sayGoodbye stands in for the last will, which a clean disconnection discards.
func (e *RigEnd) sayGoodbye() {
	e.client.Publish(e.topic(topics.Presence), e.qos, true, e.absence()).WaitTimeout(goodbyeTimeout)
}

// announce repeats the rig's presence and its unacknowledged outcomes.
func (e *RigEnd) announce() {
	poll := time.NewTicker(statusPoll)
	defer poll.Stop()
	var (
		said, now        presence
		saidAt, resentAt time.Time
		overdue          map[string]bool
	)
	for {
		select {
		case <-e.ctx.Done():
			return
		case <-e.connected:
			saidAt, resentAt, overdue = time.Time{}, time.Time{}, nil
		case <-poll.C:
		}
		if now = e.presence(); differs(&now, &said) || time.Since(saidAt) >= presenceEvery {
			e.publish(e.topic(topics.Presence), e.qos, true, e.encode(now))
			said, saidAt = now, time.Now()
		}
		if time.Since(resentAt) >= resendEvery {
			overdue, resentAt = e.resend(overdue), time.Now()
		}
	}
}

// differs ignores the fields that move with time and with each command: a
// retained message costs the broker a write.
func differs(now, said *presence) bool {
	said.Clock.Ms, said.LastSeq, said.Vitals = now.Clock.Ms, now.LastSeq, now.Vitals
	return !reflect.DeepEqual(now, said)
}

// resend draws its share at random, so that outcomes which nobody will ever
// acknowledge cannot keep the others waiting.
// It spares those that are not overdue, whose acks are probably on their way,
// unless overdue is nil. It returns those that will be overdue next time.
func (e *RigEnd) resend(overdue map[string]bool) map[string]bool {
	var outcomes []action.Outcome
	waiting := map[string]bool{}
	for _, outcome := range e.rig.Unacknowledged() {
		if waiting[outcome.CommandID] = true; overdue == nil || overdue[outcome.CommandID] {
			outcomes = append(outcomes, outcome)
		}
	}
	e.overdue.Store(int64(len(outcomes)))
	for _, i := range rand.Perm(len(outcomes))[:min(len(outcomes), resendAtOnce)] {
		if outcomes[i].Status != action.Pending {
			e.send(e.topic(topics.Commit), commit{version, outcomes[i]})
		}
	}
	return waiting
}
