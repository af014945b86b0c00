// Package probe finds out which firmware a serial port leads to, and whether
// its link is sound. It moves nothing and writes no setting, though opening the
// port restarts most boards. Driving the board is left to the drivers.
package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware/grbl"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/firmware/serialport"
)

const (
	// greetWithin allows for an ESP32, which takes seconds to start.
	greetWithin = 8 * time.Second
	knockEvery  = 100 * time.Millisecond
	wakeAfter   = 3 * time.Second
	// answerWithin is how late an answer may be before it counts as lost.
	answerWithin = 1500 * time.Millisecond
	// exchanges carry over 3,000 bytes, among which a link that damages one in 200 is all but sure to show it.
	exchanges = 100
	// maxHeard bounds what is kept from a device that talks unasked.
	maxHeard = 64 << 10
)

// ErrUnknown means that nothing on the port speaks either protocol.
var ErrUnknown = errors.New("nothing answers as robothand's firmware or as GRBL 1.1; " +
	"check the port, the baud rate and the board's power, or put our firmware on an Uno with `robothand flash --serial PORT`")

// Board is what answered.
type Board struct {
	// Kind is a value of board.kind.
	Kind string
	// Exchanges is how many questions in a row got a sound answer.
	Exchanges int
}

// Firmware names the board's firmware for a person.
func (b Board) Firmware() string {
	if b.Kind == configs.Native {
		return "robothand's firmware"
	}
	return "GRBL"
}

type dialect struct {
	kind  string
	knock []byte
	tally func(heard []byte) (sound, damaged int)
}

var dialects = []dialect{{configs.Native, native.Knock(), native.Tally}, {configs.GRBL, grbl.Knock(), grbl.Tally}}

// Port asks the board's port. The error is serialport.ErrDamaged for a board that is identified over a bad link.
func Port(ctx context.Context, board configs.Board) (Board, error) {
	port, err := serialport.Open(board)
	if err != nil {
		return Board{}, err
	}
	defer port.Close()
	if err := port.SetReadTimeout(knockEvery); err != nil {
		return Board{}, err
	}
	found, err := (&line{port: port}).probe(ctx)
	if err != nil {
		err = fmt.Errorf("the board on %s: %w", board.Port, err)
	}
	return found, err
}

// line is a port whose reads give up after a while, with no error.
type line struct {
	port  io.ReadWriter
	heard []byte
}

func (l *line) probe(ctx context.Context) (Board, error) {
	d, err := l.identify(ctx)
	found := Board{Kind: d.kind}
	for err == nil && found.Exchanges < exchanges {
		if err = l.exchange(ctx, d); err == nil {
			found.Exchanges++
		}
	}
	return found, err
}

// identify knocks in every dialect at once. Each is noise to the other.
func (l *line) identify(ctx context.Context) (found dialect, err error) {
	var knocks []byte
	for _, d := range dialects {
		knocks = append(knocks, d.knock...)
	}
	answered := func() bool {
		i := slices.IndexFunc(dialects, func(d dialect) bool { sound, _ := d.tally(l.heard); return sound > 0 })
		if i >= 0 {
			found = dialects[i]
		}
		return i >= 0
	}
	for waited := time.Duration(0); waited < greetWithin; waited += knockEvery {
		question := knocks
		if waited == wakeAfter {
			question = grbl.Wake()
		}
		if ok, err := l.ask(ctx, question, knockEvery, answered); ok || err != nil {
			return found, err
		}
	}
	return found, ErrUnknown
}

func (l *line) exchange(ctx context.Context, d dialect) error {
	before, _ := d.tally(l.heard)
	sound, damaged := 0, 0
	answered := func() bool {
		sound, damaged = d.tally(l.heard)
		return sound > before || damaged > 0
	}
	// GRBL drops a question that comes while it still writes its last answer, so one silence proves nothing.
	for range 2 {
		if ok, err := l.ask(ctx, d.knock, answerWithin/2, answered); err != nil || ok && damaged == 0 {
			return err
		} else if ok {
			return serialport.ErrDamaged
		}
	}
	return serialport.ErrSilent
}

// ask writes a question, and listens until it is answered or the time is up.
func (l *line) ask(ctx context.Context, question []byte, patience time.Duration, answered func() bool) (bool, error) {
	if _, err := l.port.Write(question); err != nil {
		return false, serialport.ErrUnplugged
	}
	buffer := make([]byte, 512)
	for until := time.Now().Add(patience); time.Now().Before(until) && ctx.Err() == nil; {
		n, err := l.port.Read(buffer)
		if err != nil {
			return false, serialport.ErrUnplugged
		}
		if l.heard = append(l.heard, buffer[:n]...); len(l.heard) > maxHeard {
			return false, ErrUnknown
		}
		if answered() {
			return true, nil
		}
	}
	return false, ctx.Err()
}
