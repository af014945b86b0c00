package native

import "encoding/binary"

// This file mirrors mcu/core/protocol.h. Times are milliseconds on the board's clock.

const (
	version = 1
	joints  = 3
	// ranges are the joints, and the sum and difference of the first two.
	ranges = joints + 2
	// beats divide a millisecond; a joint takes at most one step in each.
	beats          = 40
	wholeStep      = 1 << 24 // in a speed or an acceleration
	longestMessage = 96
	longestTouchMS = 64000
	// The board's queue holds this many.
	queueJobs   = 4
	queuePieces = 40
)

type kind uint8

const (
	kindHello kind = iota + 1
	kindPing
	kindRecall
	kindConfigure
	kindResume
	kindPlace
	kindSeek
	kindPieces
	kindMove
	kindTouch

	kindStatus kind = 0x41
	kindRecord kind = 0x42
)

// The low bits of the inputs are the joints' homing switches.
const (
	inputSensor = 1 << 3
	inputStop   = 1 << 4
)

const (
	flagBusy = 1 << iota
	flagTravelling
	flagPlaced
	flagRecordLost
)

const (
	stylusJoints = iota
	stylusSolenoid
	stylusServo
)

type fate uint8

const (
	fateAbsent fate = iota
	fateAnnounced
	fateCancelled
	fateStarted
	fateCut
	fateFinished
)

// steps is a place of the joints, or a move of them.
type steps [joints]int32

type hello struct {
	Version uint8
	Session uint32
}

type ping struct {
	Tag  uint16
	Halt bool
}

type settings struct {
	Stylus                         uint8
	Sensor                         bool
	StrikeLevel, HoldLevel         uint8
	ServoUpBeats, ServoDownBeats   uint8
	StrikeMS, MaxHoldMS, SilenceMS uint16
	HeatBudget                     uint32
	Accel                          [joints]int32
}

type place struct {
	At          steps
	Least, Most [ranges]int32
}

type seek struct {
	Speed     [joints]int32
	Switches  [joints]uint8
	Release   bool
	LongestMS uint32
}

type jobHead struct {
	ID     uint64
	EndsAt [joints]uint16
}

type timing struct {
	Expires             uint32
	LeadMS, Presses     uint8
	OnMS, GapMS, LiftMS uint16
	RetreatHalfMS       uint16
	RetreatHalfSteps    [joints]int16
}

type status struct {
	Version                uint8
	Session                uint32
	Tag                    uint16
	Expects                uint8
	Now                    uint32
	Halt                   halt
	Flags, Inputs          uint8
	JobsDone, TouchesBegun uint8
	TravelLeftMS           uint16
	At                     steps
}

func (s status) busy() bool { return s.Flags&flagBusy != 0 }

type record struct {
	ID           uint64
	Fate         fate
	Began        uint32
	OnMS, TookMS uint16
	ContactMS    [3]uint16
}

// pack joins values of fixed size.
func pack(values ...any) (message []byte) {
	for _, v := range values {
		var err error
		if message, err = binary.Append(message, binary.LittleEndian, v); err != nil {
			panic(err) // only a type with no fixed size fails, whatever its value
		}
	}
	return message
}

// unpack reports whether the body is exactly one value of its type.
func unpack(body []byte, into any) bool {
	n, err := binary.Decode(body, binary.LittleEndian, into)
	return err == nil && n == len(body)
}

// command is a message that runs once, in order. The link gives it its sequence number.
type command struct {
	kind kind
	body []byte
}

// longestBody leaves room for a command's kind and sequence number.
const longestBody = longestMessage - 2

// jobCommands spreads a job's pieces over as many commands as they need. The last one starts it.
func jobCommands(k kind, head []byte, pieces []piece) (commands []command) {
	var body []byte
	spill := func(room int) {
		if len(body)+room > longestBody {
			commands, body = append(commands, command{kindPieces, body}), nil
		}
	}
	for _, p := range pieces {
		packed := p.pack()
		spill(len(packed))
		body = append(body, packed...)
	}
	spill(len(head))
	return append(commands, command{k, append(head, body...)})
}
