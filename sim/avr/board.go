// Package avr runs any ATmega328P image under simavr, wired to the gantry as
// an Uno with a CNC shield. simavr is under the GPL, so it lives in a child
// process, built from emulator/ on first use. The board runs on its own clock;
// pacing that clock to real time is left to the caller.
package avr

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

// switchPeriod is how often the chip learns of its switches. Its outputs are
// exact to the cycle.
const switchPeriod = time.Millisecond

// A servo goes limp when it has had no pulse for this long.
const servoPatience = 25 * time.Millisecond

// Board is an emulated Uno. It is not safe for concurrent use.
type Board struct {
	pins  *gantry.Gantry
	cable *uart.Cable

	child    *exec.Cmd
	toChild  io.WriteCloser
	answers  *bufio.Reader
	childLog bytes.Buffer

	unsent  []record
	now     time.Duration
	bootsAt time.Duration
	inputs  gantry.Inputs
	outputs uint32
	// raised is when the stylus pin last went high.
	raised time.Duration
}

// Start powers a board up with an image in .hex or .elf form.
func Start(imagePath string, pins *gantry.Gantry, cable *uart.Cable) (*Board, error) {
	im, err := readImage(imagePath)
	if err != nil {
		return nil, err
	}
	path, err := executable()
	if err != nil {
		return nil, err
	}
	b := &Board{pins: pins, cable: cable, child: exec.Command(path), unsent: im}
	b.child.Stderr = &b.childLog
	// Out of the terminal's reach, so that Ctrl-C leaves the parent to shut down in order.
	b.child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if b.toChild, err = b.child.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := b.child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	// Fd makes reads block. Through Go's poller, each of a thousand answers a second could wait 10 ms in a busy process.
	if pipe, isFile := answers.(*os.File); isFile {
		pipe.Fd()
	}
	b.answers = bufio.NewReader(answers)
	if err := b.child.Start(); err != nil {
		return nil, fmt.Errorf("start the emulator: %w; delete it to have it built again", err)
	}
	return b, nil
}

// Reset pulls the reset pin, which spares SRAM and EEPROM. The image starts
// again after the bootloader's delay, in which bytes are lost.
func (b *Board) Reset(bootloader time.Duration) {
	b.cable.ToHost.Cut(b.now)
	b.bootsAt = b.now + bootloader
	b.queue(b.now, kindReset, uint32(toCycles(bootloader)))
}

// Run advances the board and the gantry to a time on the board's clock.
func (b *Board) Run(until time.Duration) error {
	for b.now < until {
		if inputs := b.pins.Inputs(); b.now%switchPeriod == 0 && inputs != b.inputs {
			b.inputs = inputs
			b.queue(b.now, kindInputs, uint32(inputs))
		}
		// A chip in its bootloader reads no switch.
		b.now = min(until, max(b.now, b.bootsAt-switchPeriod).Truncate(switchPeriod)+switchPeriod)
		wire := &b.cable.ToBoard
		for at, ok := wire.Next(); ok && at <= b.now; at, ok = wire.Next() {
			b.queue(at, kindByte, uint32(wire.Take(at)[0]))
		}
		b.queue(b.now, kindSync, 0)
		if err := b.exchange(); err != nil {
			return fmt.Errorf("emulator at %v: %w", b.now, err)
		}
		b.pins.Advance(b.now)
		if b.now-b.raised > servoPatience {
			b.pins.Servo(0)
		}
	}
	return nil
}

// Idle is always false: nothing is known of what an image will do next.
func (b *Board) Idle() bool { return false }

// Close ends the child process.
func (b *Board) Close() error {
	b.toChild.Close()
	if err := b.child.Wait(); err != nil {
		return fmt.Errorf("emulator: %w: %s", err, &b.childLog)
	}
	return nil
}

func (b *Board) queue(at time.Duration, k kind, value uint32) {
	b.unsent = append(b.unsent, record{Cycle: toCycles(at), Kind: k, Value: value})
}

func (b *Board) exchange() error {
	if err := binary.Write(b.toChild, binary.NativeEndian, b.unsent); err != nil {
		return err
	}
	b.unsent = b.unsent[:0]
	for {
		r, err := readRecord(b.answers)
		if err != nil {
			return err
		}
		switch r.Kind {
		case kindSync:
			return nil
		case kindCrash:
			return errors.New("the firmware ran out of its memory; check that it is built for the ATmega328P")
		case kindByte:
			b.cable.ToHost.Send(toTime(r.Cycle), byte(r.Value))
		case kindOutputs:
			b.drive(toTime(r.Cycle), r.Value)
		}
	}
}

// drive passes a change of the outputs on. A driver steps on a rising edge.
func (b *Board) drive(at time.Duration, outputs uint32) {
	b.pins.Advance(at)
	b.pins.Enable(outputs&outEnabled != 0)
	duty, before := outputs>>outDutyShift, b.outputs>>outDutyShift
	b.pins.Energise(float64(duty) / fullDuty)
	if duty == fullDuty && before == 0 {
		b.raised = at
	} else if duty == 0 && before == fullDuty {
		b.pins.Servo(at - b.raised)
	}
	for motor := range gantry.Axes {
		if outputs&^b.outputs&(outStep<<motor) == 0 {
			continue
		}
		direction := 1
		if outputs&(outBackward<<motor) != 0 {
			direction = -1
		}
		b.pins.Step(motor, direction)
	}
	b.outputs = outputs
}
