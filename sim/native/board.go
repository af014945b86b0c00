// Package native runs the core of our own firmware on the host, wired to the
// gantry as an Uno's thin layer wires it. It runs on its own clock; pacing that
// clock to real time is left to the caller.
package native

/*
#cgo CFLAGS: -I${SRCDIR}/../../firmware/mcu/core -Wall
#include <stdlib.h>
#include "board.h"

struct chip {
	struct board board;
	struct spared spared;
};

// Go pads packed structs differently, so only C can find a field that follows the queue.
static void start(struct chip *c)
{
	board_start(&c->board, &c->spared);
}

static struct slice tick(struct chip *c, uint8_t inputs)
{
	struct slice out;

	board_tick(&c->board, inputs, &out);
	return out;
}
*/
import "C"

import (
	"math/rand/v2"
	"time"
	"unsafe"

	// Go's build cache does not watch C files in another folder, but it does watch the package that embeds them.
	_ "github.com/robothand/robothand/firmware/mcu"
	"github.com/robothand/robothand/sim/gantry"
	"github.com/robothand/robothand/sim/uart"
)

const beat = time.Millisecond / C.BEATS

// Board is the firmware on a chip. It is not safe for concurrent use.
type Board struct {
	pins  *gantry.Gantry
	cable *uart.Cable
	chip  *C.struct_chip

	// now is the end of the last beat.
	now     time.Duration
	bootsAt time.Duration
	running bool
	// ahead holds the slice being put out, and then those computed ahead.
	ahead [1 + C.SLICES_AHEAD]C.struct_slice
	phase [gantry.Axes]int
	// highBeats is the length so far of a pulse on the stylus pin.
	highBeats int
}

// New powers a board up. Its RAM holds noise.
func New(pins *gantry.Gantry, cable *uart.Cable) *Board {
	b := &Board{pins: pins, cable: cable, chip: (*C.struct_chip)(C.malloc(C.sizeof_struct_chip))}
	b.LosePower(0)
	return b
}

// LosePower is a reset that spares nothing.
func (b *Board) LosePower(bootloader time.Duration) {
	_, _ = rand.NewChaCha8([32]byte{}).Read(unsafe.Slice((*byte)(unsafe.Pointer(b.chip)), C.sizeof_struct_chip)) // never fails
	b.Reset(bootloader)
}

// Reset pulls the reset pin. The firmware starts again after the bootloader's
// delay, in which bytes are lost.
func (b *Board) Reset(bootloader time.Duration) {
	b.cable.ToHost.Cut(b.now)
	*b = Board{pins: b.pins, cable: b.cable, chip: b.chip, now: b.now, bootsAt: b.now + bootloader}
	b.pins.Energise(0)
	b.pins.Servo(0)
	b.pins.Enable(false)
}

// Run advances the board and the gantry to a time on the board's clock. The
// error is always nil: it is there for boards that live in another process.
func (b *Board) Run(until time.Duration) error {
	for ; b.now+beat <= until; b.now += beat {
		index := int(b.now % time.Millisecond / beat)
		b.pins.Advance(b.now)
		if index == 0 {
			b.beginSlice()
		}
		b.serve()
		b.putOut(index)
	}
	b.pins.Advance(b.now)
	return nil
}

func (b *Board) beginSlice() {
	if !b.running && b.now >= b.bootsAt {
		C.start(b.chip)
		b.running = true
	}
	if !b.running {
		return
	}
	copy(b.ahead[:], b.ahead[1:])
	b.ahead[C.SLICES_AHEAD] = C.tick(b.chip, C.uint8_t(b.pins.Inputs()))
	b.pins.Enable(b.ahead[0].motors_on != 0)
	b.pins.Energise(float64(b.ahead[0].level) / 255)
}

func (b *Board) serve() {
	for _, received := range b.cable.ToBoard.Take(b.now) {
		if b.running {
			C.board_receive(&b.chip.board, C.uint8_t(received))
		}
	}
	// A UART holds one byte while it sends another.
	core := &b.chip.board
	if b.running && b.cable.ToHost.Free() <= b.now+uart.ByteTime && bool(core.writer.open || core.status_due || core.record_due) {
		if next := C.board_transmit(core); next != C.NO_BYTE {
			b.cable.ToHost.Send(b.now, byte(next))
		}
	}
}

func (b *Board) putOut(index int) {
	out := &b.ahead[0]
	for motor, steps := range out.steps {
		direction := 1
		if steps < 0 {
			direction = -1
		}
		if b.phase[motor] += direction * int(steps); b.phase[motor] >= C.BEATS {
			b.phase[motor] -= C.BEATS
			b.pins.Step(motor, direction)
		}
	}
	if index < int(out.high_beats) {
		b.highBeats++
	} else if b.highBeats > 0 {
		b.pins.Servo(time.Duration(b.highBeats) * beat)
		b.highBeats = 0
	}
}

// Idle is always false: the board's clock matters even while it rests.
func (b *Board) Idle() bool { return false }

// Close frees the chip.
func (b *Board) Close() error {
	C.free(unsafe.Pointer(b.chip))
	b.chip, b.running = nil, false
	return nil
}
