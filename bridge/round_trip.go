package bridge

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

const roundTrips = 9

// RoundTrip logs in to a broker, and gives the median time that it takes to
// answer. It publishes nothing, and needs no more rights than the rig's own
// login. It asks twice at once, since only a second answer shows a broker that holds small packets back.
func RoundTrip(broker Broker, rig action.Device) (time.Duration, error) {
	var l link
	acks := topics.Of(rig, topics.Ack)
	probe := session{clientID: "robothand-probe-" + rand.Text(), topics: []string{acks}, receive: func(string, []byte, bool) {}}
	if err := l.open(broker, probe, slog.New(slog.DiscardHandler)); err != nil {
		return 0, err
	}
	defer l.close()
	var times []time.Duration
	for range roundTrips {
		asked := time.Now()
		for _, token := range []mqtt.Token{l.client.Subscribe(acks, l.qos, nil), l.client.Subscribe(acks, l.qos, nil)} {
			if !token.WaitTimeout(brokerTimeout) || token.Error() != nil {
				return 0, errors.New("the broker stopped answering; check its log, and the network")
			}
		}
		times = append(times, time.Since(asked))
	}
	slices.Sort(times)
	return times[roundTrips/2], nil
}
