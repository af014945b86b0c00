package grbl

import (
	"fmt"
	"time"

	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

const (
	// uartHolds is how many bytes survive while interrupts are off.
	uartHolds = 3
	txBuffer  = 104
)

// state is the first word of a status report.
type state string

const (
	idle     state = "Idle"
	running  state = "Run"
	holding  state = "Hold"
	jogging  state = "Jog"
	homing   state = "Home"
	locked   state = "Alarm"
	checking state = "Check"
	doorOpen state = "Door"
	asleep   state = "Sleep"
)

// chip is the firmware from one hardware reset to the next.
type chip struct {
	*Board
	volatile
	main     *thread
	state    state
	motion   motion
	booted   bool
	stopHeld bool
	mustHome bool          // homing is on, and has not been done since the position was lost
	longest  int           // line so far
	limits   gantry.Inputs // as last seen, to catch a change
	stopped  time.Duration // the main program stands still until then
	deaf     time.Duration // interrupts are off until then
	held     []byte        // what the UART caught meanwhile
}

// volatile is what a soft reset clears.
type volatile struct {
	received  []byte
	asked     requests
	alarm     alarm
	aborted   bool
	pause     pause
	modes     modes
	overrides overrides
	spindle   spindle
	probe     probe
	// Status reports left until the next one with each of these fields.
	untilWCO, untilOv int
}

func startChip(b *Board, bootloader time.Duration) *chip {
	c := &chip{Board: b, state: idle, limits: b.pins.Inputs() & gantry.Limits}
	c.motion.nextStep = never
	c.main = newThread(b.now+bootloader, c.program)
	return c
}

func (c *chip) nextEvent() time.Duration {
	next := min(c.motion.nextStep, max(c.main.wakeAt, c.stopped))
	if at, ok := c.cable.ToBoard.Next(); ok {
		next = min(next, at)
	}
	for _, at := range []time.Duration{c.deaf, c.stopped} {
		if at > c.now {
			next = min(next, at)
		}
	}
	return next
}

// act does all that is due now: the interrupts first, then the main program.
func (c *chip) act() {
	c.listen()
	c.watchStop()
	if c.now >= c.motion.nextStep {
		c.step()
	}
	if c.now >= c.stopped {
		c.main.run(c.now)
	}
}

// watchStop is the reset input, A0. It acts when it closes, and not while it stays so.
func (c *chip) watchStop() {
	pressed := c.pins.Inputs()&gantry.Stop != 0
	if pressed && !c.stopHeld && c.booted {
		c.softReset()
	}
	c.stopHeld = pressed
}

func (c *chip) listen() {
	arrived := c.cable.ToBoard.Take(c.now)
	if !c.booted {
		return
	}
	c.held = append(c.held, arrived...)
	if c.now < c.deaf {
		c.held = c.held[:min(len(c.held), uartHolds)]
		return
	}
	for _, b := range c.held {
		if !c.request(b) && len(c.received) < c.dialect.rxBuffer {
			c.received = append(c.received, b)
		}
	}
	c.held = c.held[:0]
}

// spend keeps the main program busy, so that no request is served.
func (c *chip) spend(d time.Duration) {
	if d > 0 {
		c.main.wait(c.now+d, nil)
	}
}

// compute spends the time that an Uno needs for a job, or less on a faster chip.
func (c *chip) compute(onUno time.Duration) { c.spend(onUno / c.dialect.speedUp) }

// block waits for a condition, and serves no request meanwhile.
func (c *chip) block(until func() bool) {
	if !until() {
		c.main.wait(never, until)
	}
}

// await serves requests until a condition holds or a reset aborts the line.
func (c *chip) await(until func() bool) {
	for c.attend(); !c.aborted && !until(); c.attend() {
		c.block(func() bool { return c.wanted() || until() })
	}
}

// say sends a line, and waits while the transmit buffer is full.
func (c *chip) say(format string, args ...any) {
	c.cable.ToHost.Send(c.now, fmt.Appendf(nil, format+"\r\n", args...)...)
	c.spend(c.cable.ToHost.Free() - c.now - txBuffer*uart.ByteTime)
}
