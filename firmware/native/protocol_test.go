package native

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/sim/gantry"
)

// These tests go round the driver's own checks, to the board's.

func TestBoardKeepsItsLimitsAgainstAWrongHost(t *testing.T) {
	onBoth(t, build{Options: gantry.Options{Machine: configs.CoreXY}}, func(b *bench) {
		b.must(b.MoveTo(b.t.Context(), b.onScreen(0, 0.9)))
		rested := b.pose()
		for name, c := range map[string]struct {
			piece piece
			want  error
		}{
			"past a rail's end":           {piece{ms: 1000, steps: steps{1000, -1000}}, firmware.ErrUnreachable},
			"past it and back in a curve": {piece{ms: 1000, bow: steps{-4000, 4000}}, firmware.ErrUnreachable},
			"on a joint that is absent":   {piece{ms: 1000, steps: steps{2: 100}}, firmware.ErrUnreachable},
		} {
			move := motion{pieces: []piece{c.piece}}
			for j := range joints {
				move.end[j] = b.at[j] + c.piece.steps[j]
			}
			if err := b.travel(b.t.Context(), move); !errors.Is(err, c.want) || b.pose() != rested {
				b.t.Errorf("a move %s got %v", name, err)
			}
		}
		b.tap(b.onScreen(0, 0))
	})
}

func TestBoardRefusesAJobThatIsTooFastOrFromAnotherPlace(t *testing.T) {
	for _, c := range []struct {
		piece
		claimed int32
	}{{piece{ms: 10, steps: steps{-400}}, -400}, {piece{ms: 100, steps: steps{-400}}, -399}} {
		onBench(t, build{}, func(b *bench) {
			rested, move := b.pose(), motion{pieces: []piece{c.piece}, end: b.at}
			move.end[0] += c.claimed
			if err := b.travel(b.t.Context(), move); !errors.Is(err, firmware.ErrNotReady) || b.pose() != rested || b.Placed() {
				b.t.Errorf("%+v got %v", c, err)
			}
		})
	}
}

func TestBoardLiftsWhenAHoldRunsTooLong(t *testing.T) {
	onBoth(t, build{}, func(b *bench) {
		short := b.configured
		short.MaxHoldMS = 700
		b.link.send(command{kindConfigure, pack(short)})
		stayed, err := b.cutShort(b.t.Context(), longPress(b), func() {})
		if lasted := b.felt()[0].lasted(); (lasted-700*ms).Abs() > ms || !strings.Contains(err.Error(), "max_hold_ms") {
			b.t.Errorf("stayed down for %v more, %v in all, and got %v", stayed, lasted, err)
		}
	})
}

func TestPrepareSaysWhatToMend(t *testing.T) {
	for remedy, parts := range map[string]build{
		"use 115200":         {adjust: func(c *configs.Config) { c.Board.Baud = 250_000 }},
		"lower its speed to": {adjust: func(c *configs.Config) { c.Machine.StepsPerMM = 160 }},
		"check the switches": {Options: gantry.Options{NoSwitches: true}, adjust: func(c *configs.Config) { c.Machine.Homing = configs.Switches }},
		"machine.reverse":    {adjust: func(c *configs.Config) { c.Machine.Reverse = "x" }},
	} {
		powered(t, parts, func(b *bench) {
			if err := b.Prepare(b.t.Context()); !errors.Is(err, firmware.ErrNotReady) || !strings.Contains(err.Error(), remedy) || b.Placed() {
				b.t.Errorf("got %v, want it to say %q", err, remedy)
			}
		})
	}
}

func TestBoardWithOtherFirmwareIsToldToBeFlashed(t *testing.T) {
	for _, answer := range [][]byte{[]byte("Grbl 1.1h ['$' for help]\r\n"), appendFrame(nil, pack(kindStatus, uint8(version+1)))} {
		powered(t, build{}, func(b *bench) {
			time.AfterFunc(10*ms, func() { b.with(func() { b.mute = true; b.port.said <- answer }) })
			if err := b.Prepare(b.t.Context()); !errors.Is(err, firmware.ErrNotReady) || !strings.Contains(err.Error(), "robothand flash") {
				b.t.Errorf("got %v", err)
			}
		})
	}
}
