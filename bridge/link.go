package bridge

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync/atomic"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

// Broker says how to reach an MQTT broker.
type Broker struct {
	// URL is tcp://HOST:PORT, or ssl://HOST:PORT for TLS.
	URL      string
	Username string
	Password string
	// QoS is 0 or 1. Frames always travel at 0, to stay off the broker's disk.
	QoS byte
	// TLS says whom to trust at an ssl:// URL; nil means the system's authorities.
	TLS *tls.Config
}

func (b Broker) validate() error {
	address, err := url.Parse(b.URL)
	if err != nil || address.Host == "" || address.User != nil {
		return errors.New("broker: write its URL as tcp://HOST:PORT, with the username and password set apart from it")
	}
	if b.QoS > 1 {
		return fmt.Errorf("broker: QoS %d is not supported; use 0 or 1", b.QoS)
	}
	return nil
}

const (
	brokerTimeout   = 10 * time.Second
	keepAlive       = 5 * time.Second
	reconnectWithin = time.Second
	goodbyeTimeout  = time.Second
	// subscribeRefused is the return code with which a broker denies a subscription.
	subscribeRefused = 0x80
)

// session is what one end wants of its connection.
type session struct {
	clientID string
	topics   []string
	// receive runs on the client's only dispatch goroutine, and must not block.
	receive func(topic string, payload []byte, retained bool)
	// beforeConnect may set the last will of each attempt to connect.
	beforeConnect func(*mqtt.ClientOptions)
	// subscribed runs each time that the connection is ready.
	subscribed func()
}

// link is a connection to the broker that mends itself.
type link struct {
	client mqtt.Client
	qos    byte
	log    *slog.Logger
	// connections counts those that were made.
	connections atomic.Uint64
}

// Connected reports whether the broker is within reach.
func (l *link) Connected() bool { return l.client.IsConnectionOpen() }

// Reconnects counts the connections after the first.
func (l *link) Reconnects() uint64 { return max(l.connections.Load(), 1) - 1 }

// open returns once the first connection has its subscriptions. A first
// attempt that fails is an error; later ones are retried for ever.
func (l *link) open(broker Broker, s session, log *slog.Logger) error {
	if err := broker.validate(); err != nil {
		return err
	}
	first := make(chan error, 1)
	options := mqtt.NewClientOptions().AddBroker(broker.URL).SetClientID(s.clientID).
		SetUsername(broker.Username).SetPassword(broker.Password).SetProtocolVersion(4).SetTLSConfig(broker.TLS).
		SetKeepAlive(keepAlive).SetConnectTimeout(brokerTimeout).SetWriteTimeout(brokerTimeout).
		SetMaxReconnectInterval(reconnectWithin).
		SetLogger(slog.New(slog.DiscardHandler)). // its default formats a line for each packet, and then drops it
		SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) { s.receive(m.Topic(), m.Payload(), m.Retained()) }).
		SetConnectionLostHandler(func(_ mqtt.Client, err error) { log.Warn("lost the broker; reconnecting", "error", err) }).
		SetOnConnectHandler(func(mqtt.Client) {
			l.connections.Add(1)
			err := l.subscribe(s.topics)
			if err != nil {
				log.Error("cannot subscribe", "error", err)
			} else if s.subscribed != nil {
				s.subscribed()
			}
			offer(first, err)
		})
	if s.beforeConnect != nil {
		s.beforeConnect(options)
		options.SetReconnectingHandler(func(_ mqtt.Client, next *mqtt.ClientOptions) { s.beforeConnect(next) })
	}
	l.client, l.qos, l.log = mqtt.NewClient(options), broker.QoS, log

	connecting := l.client.Connect()
	connecting.Wait()
	if err := connecting.Error(); err != nil {
		return fmt.Errorf("broker %s: %w; check that it is running, and the username and password", broker.URL, err)
	}
	if err := <-first; err != nil {
		l.close()
		return fmt.Errorf("broker %s: %w", broker.URL, err)
	}
	return nil
}

func (l *link) subscribe(topics []string) error {
	filters := map[string]byte{}
	for _, name := range topics {
		filters[name] = l.qos
	}
	token := l.client.SubscribeMultiple(filters, nil)
	token.Wait()
	if err := token.Error(); err != nil {
		return err
	}
	for name, code := range token.(*mqtt.SubscribeToken).Result() {
		if code == subscribeRefused {
			return fmt.Errorf("it refused a subscription to %s; allow that in its access list", name)
		}
	}
	return nil
}

// send publishes one message at most once. Only an answer proves delivery, so
// it reports nothing.
func (l *link) send(topic string, message any) { l.publish(topic, l.qos, false, l.encode(message)) }

func (l *link) encode(message any) []byte {
	payload, err := json.Marshal(message)
	if err != nil {
		l.log.Error("cannot encode a message", "error", err)
	}
	return payload
}

// publish drops the payload while the connection is down: at QoS 1 the client
// would otherwise queue every resend until it is back.
func (l *link) publish(topic string, qos byte, retained bool, payload []byte) {
	if payload != nil && l.Connected() {
		l.client.Publish(topic, qos, retained, payload)
	}
}

func (l *link) close() { l.client.Disconnect(uint(goodbyeTimeout.Milliseconds())) }

// offer puts item in the queue unless it is full. Whatever is dropped here is
// sent again by the other end.
func offer[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}
