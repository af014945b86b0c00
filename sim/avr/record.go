package avr

import (
	"bufio"
	"encoding/binary"
	"time"
)

// record is one message to or from the emulator, in the machine's byte order.
type record struct {
	Cycle uint64
	Kind  kind
	Value uint32
}

// readRecord avoids reflection, as there are two records for each step.
func readRecord(from *bufio.Reader) (record, error) {
	const size = 16
	b, err := from.Peek(size)
	if err != nil {
		return record{}, err
	}
	order := binary.NativeEndian
	r := record{Cycle: order.Uint64(b), Kind: kind(order.Uint32(b[8:])), Value: order.Uint32(b[12:])}
	_, err = from.Discard(size)
	return r, err
}

// kind matches the enum in emulator/emulator.h.
type kind uint32

const (
	kindSync    kind = iota // asks for all that happened; ends the answer
	kindByte                // on the UART, either way
	kindInputs              // gantry.Inputs
	kindOutputs             // the bits below
	kindReset               // the bootloader's delay in cycles
	kindFlash               // address<<8 | byte
	kindEEPROM              // address<<8 | byte
	kindCrash               // ends the answer when the program has left its memory
)

// The bits of kindOutputs. Steps and directions are for X, followed by Y and Z.
const (
	outEnabled   = 1 << 0
	outStep      = 1 << 2
	outBackward  = 1 << 5
	outDutyShift = 8
	fullDuty     = 255
)

// A cycle at 16 MHz is 62.5 ns.
func toCycles(d time.Duration) uint64 { return uint64(d) * 2 / 125 }

func toTime(cycles uint64) time.Duration { return time.Duration(cycles * 125 / 2) }
