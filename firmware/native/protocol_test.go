package native

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/sim/gantry"
	hosted "github.com/robothand/robothand/sim/native"
	"github.com/robothand/robothand/sim/uart"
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

// bare is a board that a test talks to directly, placed in the middle of narrow limits.
type bare struct {
	uart.Terminal
	gantry   *gantry.Gantry
	sequence uint8
	frames   frameReader
}

const bareLimit = 2000

func newBare() (b *bare, end func() error) {
	b = &bare{gantry: gantry.New(gantry.Options{})}
	b.Cable = &uart.Cable{}
	chip := hosted.New(b.gantry, b.Cable)
	b.Run = chip.Run
	config := configs.Default()
	limits := place{}
	for i := range ranges {
		limits.Least[i], limits.Most[i] = -bareLimit, bareLimit
	}
	b.Send(string(appendFrame(nil, pack(kindHello, hello{version, 1}))))
	b.wait(10 * ms)
	b.command(command{kindConfigure, pack(newPlanner(config.Machine, config.Stylus, firmware.Tuning{}).settings())},
		command{kindResume, pack(true)}, command{kindPlace, pack(limits)})
	return b, chip.Close
}

func (b *bare) command(commands ...command) {
	for _, c := range commands {
		b.Send(string(appendFrame(nil, pack(c.kind, b.sequence, c.body))))
		b.sequence++
	}
}

// wait lets the line drain and more time pass, and returns the statuses that came meanwhile.
func (b *bare) wait(d time.Duration) (statuses []status) {
	b.Now = max(b.Now, b.Cable.ToBoard.Free()) + d
	b.Err = b.Run(b.Now)
	for _, said := range b.Cable.ToHost.Take(b.Now) {
		var s status
		if message := b.frames.read(said); message != nil && kind(message[0]) == kindStatus && unpack(message[1:], &s) {
			statuses = append(statuses, s)
		}
	}
	return statuses
}

func (b *bare) status(t interface{ Fatal(...any) }) status {
	b.Send(string(appendFrame(nil, pack(kindPing, ping{Tag: 77}))))
	statuses := b.wait(10 * ms)
	if len(statuses) == 0 || statuses[len(statuses)-1].Tag != 77 {
		t.Fatal("the board does not answer")
	}
	return statuses[len(statuses)-1]
}

func FuzzBoardIgnoresNoise(f *testing.F) {
	move := appendFrame(nil, pack(kindMove, uint8(3), jobHead{EndsAt: [joints]uint16{100}}, piece{ms: 50, steps: steps{100}}.pack()))
	f.Add(append(move[:5:5], move[6:]...))
	f.Add([]byte(strings.Repeat("\xdb\xdc$H\n", 100)))
	f.Fuzz(func(t *testing.T, noise []byte) {
		if len(readAll(append(noise[:len(noise):len(noise)], frameEnd))) > 0 {
			t.Skip("it holds a sound frame")
		}
		b, end := newBare()
		defer end()
		b.Send(string(noise))
		b.wait(10 * ms)
		if s := b.status(t); s.Expects != b.sequence || s.busy() || s.Halt != haltNone || s.At != (steps{}) {
			t.Errorf("noise left the board at %+v", s)
		}
	})
}

// Past the CRC, whatever a job holds, the joints keep their limits, and the stylus comes up when the host goes.
func FuzzBoardSurvivesAnyJob(f *testing.F) {
	out := piece{ms: 100, steps: steps{900}, bow: steps{900}}.pack()
	f.Add(true, out, pack(timing{Expires: 1000, Presses: 2, OnMS: 30_000, GapMS: 10, RetreatHalfMS: 90, RetreatHalfSteps: [joints]int16{1500}}), out)
	f.Add(false, out[:5], []byte{}, []byte{0xff, 0xff})
	f.Fuzz(func(t *testing.T, placed bool, travel, timing, touch []byte) {
		b, end := newBare()
		defer end()
		// Each job must claim its true end to be taken, so that is learnt from the pieces.
		var at steps
		job := func(k kind, extra, pieces []byte) {
			for rest := pieces; len(rest) >= 2 && placed; {
				mask := rest[1] >> (msBits - 8)
				rest = rest[2:]
				for j := 0; j < joints && len(rest) >= 4; j++ {
					if mask>>j&1 == 1 {
						at[j], rest = at[j]+int32(int16(rest[0])|int16(rest[1])<<8), rest[4:]
					}
				}
			}
			body := append(motion{end: at}.commands(k, 1, extra)[0].body, pieces...)
			b.command(command{k, body[:min(len(body), longestBody)]})
		}
		if len(timing) > longestBody/2 {
			t.Skip("it fits no frame")
		}
		job(kindMove, nil, travel)
		job(kindTouch, timing, touch)
		b.wait(500 * ms)
		if b.gantry.Pose().StylusDown {
			t.Error("the stylus is still down")
		}
		for range 10 {
			for j, at := range b.status(t).At {
				// A joint that is halted at a higher acceleration than it was given brakes beyond its limit.
				if braking := int32(beats * beats / 2 / 0.4); max(at, -at) > bareLimit+braking {
					t.Fatalf("joint %d went to %d", j, at)
				}
			}
			b.wait(90 * ms)
		}
	})
}

func TestBoardFollowsAnyFittedPathToTheStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		way := make(path, rapid.IntRange(2, 2500).Draw(t, "ms"))
		for j := range joints {
			size, period := rapid.Float64Range(-450, 450).Draw(t, "size"), rapid.Float64Range(400, 20_000).Draw(t, "period")
			for ms := range way {
				way[ms][j] = size * (1 - math.Cos(2*math.Pi*float64(ms)/period))
			}
		}
		move := motion{pieces: way.fit(tightestSteps), end: way.end()}
		if len(move.pieces) > queuePieces {
			t.Skip("too many pieces")
		}
		b, end := newBare()
		defer end()
		b.command(move.commands(kindMove, 0)...)
		for s := b.status(t); ; s = b.status(t) {
			gone := len(way) - 1 - int(s.TravelLeftMS)
			for j, at := range s.At {
				if off := math.Abs(float64(at) - way[gone][j]); s.Halt != haltNone || off > tightestSteps+1 || !s.busy() && at != move.end[j] {
					t.Fatalf("joint %d is %.2f steps off after %d ms: %+v", j, off, gone, s)
				}
			}
			if !s.busy() {
				return
			}
		}
	})
}
