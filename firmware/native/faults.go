package native

import (
	"errors"
	"fmt"

	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/serialport"
)

var (
	errClosed     = errors.New("it has been closed")
	errNotHomed   = errors.New("it has not homed yet")
	errNoGreeting = errors.New("nothing answers in the protocol of robothand's firmware; check board.port, then run robothand flash, " +
		"or set board.kind to grbl for a board that runs GRBL")
	errSpentID = errors.New("a stroke with this id has run or was recalled, and none runs twice; give each stroke its own id")
)

func notReady(cause error) error { return fmt.Errorf("%w: %w", firmware.ErrNotReady, cause) }

// halt is why the board takes no jobs.
type halt uint8

const (
	haltNone halt = iota
	haltAsked
	haltStopInput
	haltSilence
	haltHeldTooLong
	haltExpired
	haltTooHot
	haltSensor
	haltSpentID
	haltSoftLimit
	haltBadCommand
	haltNoSwitch
	haltLate
	haltReset
)

const reportIt = "this is a fault in robothand, so please report it"

// haltFaults wrap firmware.ErrNotReady where the board's position can't be trusted any more.
var haltFaults = map[halt]error{
	haltStopInput:   firmware.ErrStopped,
	haltSilence:     errors.New("the board lifted the stylus, as it heard nothing from the host; lighten the host's load, and " + serialport.CheckCable),
	haltHeldTooLong: errors.New("the board lifted the stylus at stylus.max_hold_ms; ask for a shorter contact"),
	haltExpired:     firmware.ErrExpired,
	haltTooHot:      fmt.Errorf("%w, as the solenoid had to cool; wait a minute, or set stylus.hold_power", firmware.ErrExpired),
	haltSensor:      firmware.ErrSensorBroken,
	haltSpentID:     errSpentID,
	haltSoftLimit:   firmware.ErrUnreachable,
	haltBadCommand:  notReady(errors.New("it refused a command; " + reportIt)),
	haltNoSwitch: notReady(errors.New("a homing switch did not close or open when it should; " +
		"check the switches, the motors' power, machine.reverse and machine.home_low")),
	haltLate: notReady(errors.New("it fell behind with its steps; " + reportIt)),
}

func (h halt) fault() error {
	if err := haltFaults[h]; err != nil {
		return err
	}
	return notReady(errors.New("it halted unasked; stop any other program that uses its port"))
}
