package grbl

import (
	"errors"
	"fmt"

	"github.com/robothand/robothand/firmware/serialport"
)

// No fault quotes a line of the protocol, since lines hold positions.

var (
	errAlarm    = errors.New("its position is lost after an alarm")
	errMisplace = errors.New("it reports the head away from where it was sent; " + serialport.CheckCable)
	errLate     = errors.New("this computer stalled between the presses of a double tap, so the second was not made; lighten its load")
	errStarved  = errors.New("this computer stalled while it fed the board a fling, which may have lifted short of its end; lighten its load")
	errOverrun  = errors.New("the stylus stayed down longer than it was told to; " + serialport.CheckCable)
)

const (
	alarmOnSwitch = 8
	alarmNoSwitch = 9
)

// alarms are the codes that the three firmwares share. Some leave the position
// intact, but all lock the board, and homing is the only safe way to unlock it.
var alarms = map[int]string{
	1: "a limit switch closed during a move; check that nothing blocks the head, and shield the switch leads",
	2: "a move was beyond the soft limits; check machine.travel_mm and the cable",
	3: "it was reset during a move; " + serialport.CheckCable,
	4: "a probe cycle that the rig did not ask for failed; stop any other sender",
	5: "a probe cycle that the rig did not ask for failed; stop any other sender",
	6: "it was reset while homing; " + serialport.CheckCable,
	7: "the safety door opened while homing; close it",

	alarmOnSwitch: "a homing switch stayed closed after the pull-off; check its wiring and $5, or raise machine.margin_mm",
	alarmNoSwitch: "homing found no switch; check the switches, the motors' power and $23. A stock build homes Z first: see docs/grbl.md",
}

func alarmFault(code int) error {
	cause, known := alarms[code]
	if !known {
		cause = "look the code up in the firmware's manual"
	}
	return fmt.Errorf("%w (ALARM:%d): %s", errAlarm, code, cause)
}

// rejections are the error codes that an intact line can earn.
var rejections = map[int]string{
	5:  "homing is off; turn it on",
	7:  "its stored settings could not be read; write them again",
	8:  "it is busy; stop any other sender",
	9:  "an alarm has locked it, so its position is lost; " + serialport.CheckCable,
	12: "the step rate is too high; lower machine.speed_mm_s or machine.steps_per_mm",
	13: "the safety door is open; close it",
}

// rejection is the board's error:N.
type rejection int

func (r rejection) Error() string {
	cause, known := rejections[int(r)]
	if !known {
		cause = "the line was probably damaged; " + serialport.CheckCable
	}
	return fmt.Sprintf("it answered error:%d: %s", int(r), cause)
}

// fault is what a reply means when the link should be sound, or nil.
func (r reply) fault() error {
	switch r.kind {
	case replyGarbled:
		return serialport.ErrDamaged
	case replyError:
		return rejection(r.code)
	case replyAlarm:
		return alarmFault(r.code)
	case replyBanner:
		return serialport.ErrRestarted
	default:
		return nil
	}
}
