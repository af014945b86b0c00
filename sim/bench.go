// Package sim assembles the virtual bench: a robot on a serial port, a phone,
// a camera stream, and the control API through which tests stage faults and
// read what the phone felt. Only cmd and tests may import it.
package sim

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/robothand/robothand/sim/camera"
	"github.com/robothand/robothand/sim/loopback"
	"github.com/robothand/robothand/sim/phone"
	"github.com/robothand/robothand/sim/robot"
)

// sendBufferBytes is less than a frame, so the kernel queues none for a slow viewer.
const sendBufferBytes = 128 << 10

// Options chooses a bench. The zero value is the reference bench with seed 0.
type Options struct {
	// Seed draws every error of placement, mechanics and optics.
	Seed uint64
	// These are as in robot.Options.
	Machine, Stylus, Board, Firmware, Dialect string
	NoSwitches, NoSensor                      bool
	// Listen is a loopback host:port. Empty picks a free port.
	Listen string
}

// Endpoints says where a bench is reached.
type Endpoints struct {
	Sim    string `json:"sim"`
	Serial string `json:"serial"`
	Camera string `json:"camera"`
}

// Parts is a bench's parts list: what its owner would know without measuring.
type Parts struct {
	Endpoints
	Machine  string `json:"machine"`
	Stylus   string `json:"stylus"`
	Board    string `json:"board"`
	Switches bool   `json:"switches"`
	Sensor   bool   `json:"sensor"`
}

// Bench is a running virtual bench.
type Bench struct {
	parts  Parts
	phone  *phone.Phone
	robot  *robot.Robot
	camera *camera.Camera
	server *http.Server
	// dir holds the serial port's link.
	dir string
}

// Start builds a bench and serves it.
func Start(o Options) (*Bench, error) {
	address := cmp.Or(o.Listen, "127.0.0.1:0")
	if err := loopback.CheckAddress(address); err != nil {
		return nil, fmt.Errorf("bench: %w", err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("bench: %w; choose another port, or 0 for a free one", err)
	}
	dir, err := os.MkdirTemp("", "robothand-bench-")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("bench: %w; set TMPDIR to a writable directory", err), listener.Close())
	}
	b := &Bench{dir: dir, phone: phone.New(o.Seed)}
	b.robot, err = robot.Start(robot.Options{
		Seed: o.Seed, Machine: o.Machine, Stylus: o.Stylus, Board: o.Board, Firmware: o.Firmware, Dialect: o.Dialect,
		NoSwitches: o.NoSwitches, NoSensor: o.NoSensor, Glass: b.phone, Dir: dir,
	})
	if err != nil {
		return nil, errors.Join(err, listener.Close(), os.RemoveAll(dir))
	}
	b.camera = camera.Start(o.Seed, b.phone, b.robot.Pose)
	url := "http://" + listener.Addr().String()
	b.parts = Parts{
		Endpoints: Endpoints{Sim: url, Serial: b.robot.Serial(), Camera: url + streamPath},
		Machine:   cmp.Or(o.Machine, "cartesian"), Stylus: cmp.Or(o.Stylus, "solenoid"), Board: cmp.Or(o.Board, "grbl"),
		Switches: !o.NoSwitches, Sensor: !o.NoSensor,
	}
	b.server = &http.Server{Handler: b.routes(), ReadHeaderTimeout: 10 * time.Second, ConnState: limitSendBuffer}
	go func() { _ = b.server.Serve(listener) }() // It returns only when Close is called.
	return b, nil
}

func limitSendBuffer(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		_ = conn.(*net.TCPConn).SetWriteBuffer(sendBufferBytes) // It fails only if the client has gone.
	}
}

// Endpoints says where the bench is reached.
func (b *Bench) Endpoints() Endpoints { return b.parts.Endpoints }

// Client is a client of this bench's control API.
func (b *Bench) Client() Client { return Client{URL: b.parts.Sim} }

// Close stops the bench. It also returns whatever stopped the robot earlier.
func (b *Bench) Close() error {
	err := b.server.Close()
	b.camera.Close()
	b.phone.Close()
	return errors.Join(err, b.robot.Close(), os.RemoveAll(b.dir))
}
