package native

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/kinematics"
	"github.com/robothand/robothand/sim/gantry"
	hosted "github.com/robothand/robothand/sim/native"
	"github.com/robothand/robothand/sim/uart"
)

// bare is a board that a test talks to directly, placed in the middle of narrow limits.
type bare struct {
	uart.Terminal
	gantry   *gantry.Gantry
	sequence uint8
	frames   frameReader
}

const bareLimit = 2000

func newBare(t interface{ Cleanup(func()) }) *bare {
	b := &bare{gantry: gantry.New(gantry.Options{})}
	b.Cable = &uart.Cable{}
	chip := hosted.New(b.gantry, b.Cable)
	t.Cleanup(func() { chip.Close() })
	b.Run = chip.Run
	config := configs.Default()
	limits := place{}
	for i := range ranges {
		limits.Least[i], limits.Most[i] = -bareLimit, bareLimit
	}
	b.Send(string(appendFrame(nil, pack(kindHello, hello{version, 1}))))
	b.wait(10 * ms)
	b.command(command{kindConfigure, pack(newPlanner(config.Machine, config.Stylus, kinematics.Tuning{}).settings())},
		command{kindResume, pack(true)}, command{kindPlace, pack(limits)})
	return b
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
		b := newBare(t)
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
		b := newBare(t)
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

func FuzzBoardAnswersAfterAnyCommand(f *testing.F) {
	f.Add(uint8(kindSeek), pack(seek{Speed: [joints]int32{math.MinInt32}, Switches: [joints]uint8{1}}))
	f.Add(uint8(kindPlace), pack(place{At: steps{math.MaxInt32, math.MaxInt32}}))
	f.Add(uint8(kindConfigure), pack(settings{Stylus: stylusServo, ServoUpBeats: 255, Accel: [joints]int32{1, 1, math.MaxInt32}}))
	f.Fuzz(func(t *testing.T, k uint8, body []byte) {
		b := newBare(t)
		b.command(command{kind(k), body}, command{kindMove, pack(jobHead{})})
		b.wait(20 * ms)
		if s := b.status(t); s.TouchesBegun > 0 || b.gantry.Pose().StylusDown {
			t.Errorf("a stroke that was never announced began: %+v", s)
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
		b := newBare(t)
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
