// Package lossytest puts a bad network between an MQTT client and its broker.
package lossytest

import (
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/robothand/robothand/bridge"
)

// Faults are what befalls each published message, in either direction.
type Faults struct {
	// Drop and Repeat are chances, from 0 to 1.
	Drop, Repeat float64
	// Delay is the most that a copy is held back, which also reorders messages.
	Delay time.Duration
	// Echo, when set, adds one more copy of each message, up to this much later.
	Echo time.Duration
}

// Proxy forwards connections to a broker.
type Proxy struct {
	// Broker is what a client connects to.
	Broker bridge.Broker

	mu     sync.Mutex
	random *rand.Rand
	faults Faults
	conns  []net.Conn
}

// Start forwards to the broker, without faults at first, until the test ends.
func Start(t testing.TB, to bridge.Broker, seed uint64) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{Broker: to, random: rand.New(rand.NewPCG(seed, 0))}
	p.Broker.URL = "tcp://" + listener.Addr().String()
	t.Cleanup(func() { listener.Close(); p.Cut() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			broker, err := net.Dial("tcp", strings.TrimPrefix(to.URL, "tcp://"))
			if err != nil {
				client.Close()
				continue
			}
			p.mu.Lock()
			p.conns = append(p.conns, client, broker)
			p.mu.Unlock()
			go p.forward(client, broker)
			go p.forward(broker, client)
		}
	}()
	return p
}

// Set changes the faults from now on.
func (p *Proxy) Set(faults Faults) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = faults
}

// Cut breaks every connection, so the broker sends their last wills. Clients may connect again.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		conn.Close()
	}
	p.conns = nil
}

func (p *Proxy) forward(from, to net.Conn) {
	defer to.Close()
	var writing sync.Mutex
	for {
		packet, err := packets.ReadPacket(from)
		if err != nil {
			return
		}
		write := func() {
			writing.Lock()
			defer writing.Unlock()
			_ = packet.Write(to) // the other direction's read sees a broken connection
		}
		delays := []time.Duration{0}
		if _, published := packet.(*packets.PublishPacket); published {
			delays = p.fate()
		}
		for _, delay := range delays {
			if delay == 0 {
				write()
			} else {
				time.AfterFunc(delay, write)
			}
		}
	}
}

// fate gives the delay of each copy of a message that gets through.
func (p *Proxy) fate() (delays []time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, chance := range []float64{1 - p.faults.Drop, p.faults.Repeat} {
		if p.random.Float64() < chance {
			delays = append(delays, time.Duration(p.random.Float64()*float64(p.faults.Delay)))
		}
	}
	if p.faults.Echo > 0 {
		delays = append(delays, time.Duration(p.random.Int64N(int64(p.faults.Echo))))
	}
	return delays
}
