package grbl

import (
	"fmt"
	"time"
)

// result is the answer to a line: ok, or the number of an error.
type result int

const (
	ok                result = 0
	errNoLetter       result = 1
	errBadNumber      result = 2
	errBadStatement   result = 3
	errNegative       result = 4
	errHomingOff      result = 5
	errPulseTooShort  result = 6
	errSettingsUnread result = 7
	errNotIdle        result = 8
	errLocked         result = 9
	errNeedsHoming    result = 10
	errLineTooLong    result = 11
	errJogTooFar      result = 15
	errBadJog         result = 16
	errUnsupported    result = 20
	errSameGroup      result = 21
	errNoFeed         result = 22
	errNotInteger     result = 23
	errAxesContested  result = 24
	errRepeatedWord   result = 25
	errNoAxes         result = 26
	errMissingWord    result = 28
	errNoSuchOffsets  result = 29
	errG53NeedsLine   result = 30
	errStrayAxes      result = 31
	errBadTarget      result = 33
	errUnusedWord     result = 36
	errMustHome       result = 46
	errReadOnly       result = 162
)

// meanings are for a dialect that explains its errors. A host must not rely on the words.
var meanings = map[result]string{
	errNoLetter:       "A word has no letter",
	errBadNumber:      "A word has no number",
	errBadStatement:   "No such $ command",
	errNegative:       "Value below zero",
	errHomingOff:      "Homing is off",
	errPulseTooShort:  "Step pulse too short",
	errSettingsUnread: "Settings could not be read",
	errNotIdle:        "Not idle",
	errLocked:         "Locked by an alarm or a jog",
	errNeedsHoming:    "Soft limits need homing",
	errLineTooLong:    "Line too long",
	errJogTooFar:      "Jog leaves the travel",
	errBadJog:         "Not a jog",
	errUnsupported:    "No such command",
	errSameGroup:      "Two commands of one group",
	errNoFeed:         "No feed rate",
	errNotInteger:     "Command is not a whole number",
	errAxesContested:  "Two commands want the axes",
	errRepeatedWord:   "Word given twice",
	errNoAxes:         "No axis given",
	errMissingWord:    "A word is missing",
	errNoSuchOffsets:  "No such coordinate system",
	errG53NeedsLine:   "G53 needs G0 or G1",
	errStrayAxes:      "No command wants the axes",
	errBadTarget:      "Already at the target",
	errUnusedWord:     "A word is left over",
	errReadOnly:       "Setting is read-only",
}

func (r result) String() string {
	if r == ok {
		return "ok"
	}
	return fmt.Sprintf("error:%d", int(r))
}

type alarm int

const (
	alarmHardLimit     alarm = 1
	alarmSoftLimit     alarm = 2
	alarmResetMoving   alarm = 3
	alarmProbeAtStart  alarm = 4
	alarmProbeMissed   alarm = 5
	alarmResetHoming   alarm = 6
	alarmDoorHoming    alarm = 7
	alarmStillOnSwitch alarm = 8
	alarmNoSwitch      alarm = 9
)

// What an Uno spends on each job, fitted to stock GRBL in the emulator.
const (
	costPerChar = 20 * time.Microsecond
	costOfBlock = 200 * time.Microsecond
	costOfPlan  = 600 * time.Microsecond
	costOfStart = 1800 * time.Microsecond
	costOfQuery = 200 * time.Microsecond
)
