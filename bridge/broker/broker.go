// Package broker runs an MQTT broker inside the process: nats-server with only
// its MQTT listener open. Delivery is left to the bridge's own resends, so
// nothing that the broker stores outlives it.
package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/robothand/robothand/bridge"
)

// Options set a broker up.
type Options struct {
	// Listen is HOST:PORT, where port 0 picks a free one.
	Listen string
	// Dir holds retained messages while the broker runs. No other broker may share it.
	Dir string
	// Username and Password are asked of every client. Only a loopback listener may go without.
	Username string
	Password string
	// Logins, when set, also lets each rig in under its own login, to its own topics.
	Logins Logins
	// TLS, when set, is asked of every client.
	TLS *tls.Config
}

// Broker is a running broker.
type Broker struct {
	server  *server.Server
	access  bridge.Broker
	stop    context.CancelFunc
	evictor sync.WaitGroup
}

const (
	// topicRoom is the part of a packet that is not payload.
	topicRoom        = 1 << 10
	handshakeSeconds = 10
)

// Start returns once the broker takes connections.
func Start(options Options, log *slog.Logger) (*Broker, error) {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil {
		return nil, fmt.Errorf("broker: cannot listen on %q: %w; write it as HOST:PORT", options.Listen, err)
	}
	if (options.Username == "") != (options.Password == "") || options.Password == "" && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("broker: listening on %q needs both a username and a password; set them, or use 127.0.0.1 with neither", options.Listen)
	}
	if options.Dir == "" {
		return nil, errors.New("broker: it needs a directory of its own")
	}
	// What a killed broker left behind is at best an old presence, and at worst damaged.
	if err := os.RemoveAll(filepath.Join(options.Dir, server.JetStreamStoreDir)); err != nil {
		return nil, fmt.Errorf("broker: %w; check who owns the data directory", err)
	}
	mqtt := server.MQTTOpts{Host: "0.0.0.0", Port: address.Port, Username: options.Username, Password: options.Password, TLSConfig: options.TLS, TLSTimeout: handshakeSeconds}
	if address.IP != nil {
		mqtt.Host = address.IP.String()
	}
	if mqtt.Port == 0 {
		mqtt.Port = server.RANDOM_PORT
	}
	settings := &server.Options{
		ServerName: "robothand", DontListen: true, NoSigs: true,
		JetStream: true, StoreDir: options.Dir, MaxPayload: bridge.MaxFrameBytes + topicRoom, MQTT: mqtt,
	}
	door := doorkeeper{options, log}
	if options.Logins != nil {
		settings.CustomClientAuthentication = door
	}
	nats, err := server.NewServer(settings)
	if err != nil {
		return nil, fmt.Errorf("broker: %w", err)
	}
	logger := &logger{log: log, fatal: make(chan string, 1)}
	nats.SetLogger(logger, false, false)
	// With no NATS listener, Start opens the MQTT one and returns, having written its port into settings.
	nats.Start()
	running, stop := context.WithCancel(context.Background())
	b := &Broker{server: nats, stop: stop}
	select {
	case reason := <-logger.fatal:
		b.Close()
		return nil, fmt.Errorf("broker: %s; stop what is using the port, or change broker.listen", reason)
	default:
	}
	if options.Logins != nil {
		b.evictor.Go(func() { door.evict(running, nats) })
	}
	scheme, host := "tcp://", mqtt.Host
	if options.TLS != nil {
		scheme = "ssl://"
	}
	if address.IP == nil || address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	b.access = bridge.Broker{
		URL:      scheme + net.JoinHostPort(host, strconv.Itoa(settings.MQTT.Port)),
		Username: options.Username, Password: options.Password,
	}
	return b, nil
}

// Access says how a client on this machine connects.
func (b *Broker) Access() bridge.Broker { return b.access }

// Close drops every client and stops.
func (b *Broker) Close() {
	b.stop()
	b.evictor.Wait()
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// logger passes on the server's errors. The server reports a failed start only through Fatalf.
type logger struct {
	log   *slog.Logger
	fatal chan string
}

func (l *logger) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Sprintf(format, args...):
	default:
		l.Errorf(format, args...)
	}
}

func (l *logger) Errorf(format string, args ...any) {
	l.log.Warn("broker: " + fmt.Sprintf(format, args...))
}

func (l *logger) Warnf(format string, args ...any) {
	l.log.Debug("broker: " + fmt.Sprintf(format, args...))
}

func (*logger) Noticef(string, ...any) {}
func (*logger) Debugf(string, ...any)  {}
func (*logger) Tracef(string, ...any)  {}
