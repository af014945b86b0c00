// Package robot is the robot half of the virtual bench: a board and the gantry
// that it drives, behind a pty, on a clock paced to real time. The phone and
// the camera are left to others, who meet it in package desk.
package robot

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

// Options choose a robot.
type Options struct {
	Seed uint64
	// Machine, Stylus and NoSwitches are as in gantry.Options.
	Machine, Stylus string
	NoSwitches      bool
	// Board is "grbl", the default, or "native".
	Board string
	// Firmware is the path of an ATmega328P image, to run under simavr in place of the model.
	Firmware string
	// Dialect is what the model speaks: "grbl", the default, "grblhal" or "fluidnc".
	Dialect  string
	NoSensor bool
	// BlankSettings leaves the EEPROM as it comes from the factory.
	BlankSettings bool
	// Glass feels the tip. It may be nil.
	Glass desk.Glass
	// Dir is an existing directory for the stable link to the pty.
	Dir string
}

// Robot is a running robot. Its methods are safe for concurrent use.
type Robot struct {
	link    string
	pose    atomic.Pointer[desk.Pose]
	stopped chan struct{}

	mu           sync.Mutex
	gantry       *gantry.Gantry
	board        board
	cable        uart.Cable
	port         *port // nil while unplugged
	resetsOnOpen bool
	random       *rand.Rand
	corrupt      bool
	epoch        time.Time     // when the board's clock read 0
	clock        time.Duration // how far the board has run
	closed       bool
	err          error
}

// Start powers a robot up and plugs it in.
func Start(o Options) (*Robot, error) {
	machine := gantry.Options{Seed: o.Seed, Machine: o.Machine, Stylus: o.Stylus, NoSwitches: o.NoSwitches, NoSensor: o.NoSensor, Glass: o.Glass}
	if err := machine.Check(); err != nil {
		return nil, err
	}
	if o.Dir == "" {
		return nil, errors.New("the robot has no directory for its serial port; set Dir")
	}
	r := &Robot{
		link:    filepath.Join(o.Dir, "serial"),
		stopped: make(chan struct{}),
		gantry:  gantry.New(machine),
		random:  rand.New(rand.NewPCG(o.Seed, 0)),
	}
	err := r.powerUp(o)
	if err != nil {
		return nil, err
	}
	if r.port, err = plugIn(r.link); err != nil {
		return nil, errors.Join(err, r.board.Close())
	}
	r.epoch = time.Now().Add(-r.clock)
	r.publishPose()
	go r.keepPace()
	return r, nil
}

// Serial is the path of the serial port. It is the same after a replug.
func (r *Robot) Serial() string { return r.link }

// Pose is where the tip truly is, to within a millisecond.
func (r *Robot) Pose() desk.Pose { return *r.pose.Load() }

// BedAt is where a homed gantry puts the tip for machine coordinates in mm,
// which run from minus the travel to 0. Backlash adds up to 0.05 mm an axis,
// and a contact scatters by 0.05 mm more.
func (r *Robot) BedAt(x, y float64) desk.MM { return r.gantry.BedAt(x, y) }

// BedAtJoints is the same for any machine, from the joints' values on its drawing.
func (r *Robot) BedAtJoints(joints [gantry.Axes]float64) desk.MM { return r.gantry.BedAtJoints(joints) }

// Wear is the harm that the machine has been put to.
func (r *Robot) Wear() desk.Wear {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.gantry.Wear()
}

// Close unplugs the robot and stops it. It also returns whatever stopped it earlier.
func (r *Robot) Close() error {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	<-r.stopped
	return r.err
}

func (r *Robot) publishPose() {
	pose := r.gantry.Pose()
	r.pose.Store(&pose)
}
