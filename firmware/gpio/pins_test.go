package gpio

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpiotest"

	"github.com/robothand/robothand/configs"
	"github.com/robothand/robothand/firmware"
	"github.com/robothand/robothand/firmware/native"
	"github.com/robothand/robothand/space"
)

const ms = time.Millisecond

var wired = configs.GPIO{Stop: "GPIO17", Sensor: "GPIO27", Light: "GPIO22", Power: "GPIO23", MaxPressMS: 2000}

// header is a computer's pins. The tests run on a fake clock.
type header struct {
	*Pins
	stop, sensor, light, power *gpiotest.Pin
}

func newHeader() (*header, func(string) gpio.PinIO) {
	pin := func(name string) *gpiotest.Pin {
		return &gpiotest.Pin{N: name, L: gpio.High, EdgesChan: make(chan gpio.Level, 16)}
	}
	h := &header{stop: pin(wired.Stop), sensor: pin(wired.Sensor), light: pin(wired.Light), power: pin(wired.Power)}
	return h, func(name string) gpio.PinIO {
		for _, pin := range []*gpiotest.Pin{h.stop, h.sensor, h.light, h.power} {
			if pin.N == name {
				return pin
			}
		}
		return nil
	}
}

// onHeader runs a test with the stop switch closed.
func onHeader(t *testing.T, test func(*testing.T, *header)) {
	synctest.Test(t, func(t *testing.T) {
		h, find := newHeader()
		var err error
		if h.Pins, err = OpenFrom(wired, find); err != nil {
			t.Fatal(err)
		}
		defer h.Close()
		if !h.Stopped() || h.power.Read() == gpio.High {
			t.Fatal("an unwired stop input does not stop, or a button was left on")
		}
		time.Sleep(2 * idlePoll)
		set(h.stop, gpio.Low, ms)
		test(t, h)
	})
}

func set(pin *gpiotest.Pin, level gpio.Level, lasts time.Duration) {
	pin.EdgesChan <- level
	time.Sleep(lasts)
}

func TestUnknownPinIsNamedWithItsKey(t *testing.T) {
	_, find := newHeader()
	if _, err := OpenFrom(configs.GPIO{VolumeUp: "GPIO99"}, find); err == nil || !strings.HasPrefix(err.Error(), `gpio.volume_up: this computer has no pin "GPIO99"`) {
		t.Errorf("got %v", err)
	}
}

func TestRigWithNoPinsNeverStopsAndPressesNothing(t *testing.T) {
	p, err := Open(configs.Default().GPIO)
	if err != nil {
		t.Fatal(err)
	}
	p.OnStop(func() { t.Error("stopped") })
	p.Show(Ready)
	if sent, err := p.Press(t.Context(), Power, 0); sent || !errors.Is(err, firmware.ErrUnsupported) || p.Stopped() || len(p.Buttons()) > 0 || p.Close() != nil {
		t.Errorf("got %v, %v", sent, err)
	}
}

func TestEveryOpeningOfTheStopSwitchIsTold(t *testing.T) {
	onHeader(t, func(t *testing.T, h *header) {
		stops := make(chan bool, 10)
		h.OnStop(func() { stops <- true })
		for i, open := range []func(){
			func() { set(h.stop, gpio.High, time.Second); set(h.stop, gpio.Low, time.Second) },
			func() { set(h.stop, gpio.Low, time.Second) },                 // over before it was read
			func() { _ = h.stop.Out(gpio.High); time.Sleep(time.Second) }, // its edge was missed
			func() { h.OnStop(func() { stops <- true }) },
		} {
			if open(); len(stops) != i+1 {
				t.Fatalf("%d stops were told of %d", len(stops), i+1)
			}
		}
	})
}

func TestButtonIsNeverLeftOn(t *testing.T) {
	for name, c := range map[string]struct {
		interrupt func(*header, context.CancelFunc)
		want      error
	}{
		"runs out":  {func(*header, context.CancelFunc) {}, nil},
		"cancelled": {func(_ *header, cancel context.CancelFunc) { cancel() }, context.Canceled},
		"stopped":   {func(h *header, _ context.CancelFunc) { set(h.stop, gpio.High, 0) }, firmware.ErrStopped},
		"closed":    {func(h *header, _ context.CancelFunc) { h.Close() }, firmware.ErrNotReady},
	} {
		onHeader(t, func(t *testing.T, h *header) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			time.AfterFunc(300*ms, func() {
				if !h.power.Read() {
					t.Errorf("%s: the actuator is not on", name)
				}
				c.interrupt(h, cancel)
			})
			began := time.Now()
			sent, err := h.Press(ctx, Power, time.Second)
			if lasted := time.Since(began); !sent || !errors.Is(err, c.want) || bool(h.power.Read()) || (lasted == time.Second) != (c.want == nil) {
				t.Errorf("%s: got %v, %v after %v", name, sent, err, lasted)
			}
			if sent, err := h.Press(ctx, Power, 0); sent != (c.want == nil) || !errors.Is(err, c.want) {
				t.Errorf("%s: the next press got %v, %v", name, sent, err)
			}
			if sent, err := h.Press(ctx, Power, 3*time.Second); sent || !errors.Is(err, firmware.ErrUnsupported) {
				t.Errorf("%s: too long a press got %v, %v", name, sent, err)
			}
			time.Sleep(time.Second)
		})
	}
}

func TestLightShowsEachSignalAndGoesOut(t *testing.T) {
	onHeader(t, func(t *testing.T, h *header) {
		for signal, want := range map[Signal][2]int{Dark: {0, 0}, Ready: {8, 0}, Busy: {7, 2}, Fault: {4, 2}, Stopped: {4, 8}} {
			h.Show(signal)
			time.Sleep(2 * beat)
			var got [2]int // beats lit, and changes
			for range 8 {
				before := h.light.Read()
				if time.Sleep(beat); h.light.Read() != before {
					got[1]++
				}
				if before {
					got[0]++
				}
			}
			if got != want {
				t.Errorf("%08b: got %v, want %v", signal, got, want)
			}
		}
		h.Show(Ready)
		if time.Sleep(time.Second); h.Close() != nil || h.light.Read() == gpio.High {
			t.Error("the light is still on")
		}
	})
}

// plunger is a board whose stylus closes and opens the sensor in turn, for the given times.
type plunger struct {
	firmware.Board
	sensor *gpiotest.Pin
	times  []time.Duration
}

func (*plunger) Check() error { return nil }

func (p *plunger) Stroke(_ context.Context, s firmware.Stroke) (firmware.Report, error) {
	if err := s.Permit(); err != nil {
		return firmware.Report{}, err
	}
	for i, lasts := range p.times {
		set(p.sensor, i%2 == 1, lasts)
	}
	return firmware.Report{Sent: true, Finished: true}, nil
}

func TestSensorProvesEachContactAndNoMore(t *testing.T) {
	for name, c := range map[string]struct{ times, want []time.Duration }{
		"tap":         {[]time.Duration{41 * ms, 15 * ms}, []time.Duration{41 * ms}},
		"bounces":     {[]time.Duration{ms, ms, ms, ms, 41 * ms, ms, ms, 15 * ms}, []time.Duration{41 * ms}},
		"double tap":  {[]time.Duration{41 * ms, 80 * ms, 61 * ms, 15 * ms}, []time.Duration{41 * ms, 61 * ms}},
		"broken hold": {[]time.Duration{301 * ms, ms, 301 * ms, 15 * ms}, []time.Duration{301 * ms, 301 * ms}},
		"lost ground": {},
	} {
		onHeader(t, func(t *testing.T, h *header) {
			set(h.sensor, gpio.Low, 100*ms) // a finger, before the stroke
			set(h.sensor, gpio.High, ms)
			reports, err := h.Sensing(&plunger{sensor: h.sensor, times: c.times}).Strokes(t.Context(), make([]firmware.Stroke, 2))
			for _, report := range reports {
				if !report.Finished || !slices.EqualFunc(report.Contacts, c.want, func(got, want time.Duration) bool { return got <= want && got >= want-2*closedPoll }) {
					t.Errorf("%s: got %+v", name, report)
				}
			}
			if err != nil || len(reports) != 2 {
				t.Errorf("%s: got %d reports, %v", name, len(reports), err)
			}
		})
	}
}

func TestStuckSensorUnfinishesAStrokeAndRefusesTheNext(t *testing.T) {
	onHeader(t, func(t *testing.T, h *header) {
		board := h.Sensing(&plunger{sensor: h.sensor, times: []time.Duration{50 * ms}})
		for _, sent := range []bool{true, false} {
			report, err := board.Stroke(t.Context(), firmware.Stroke{})
			if report.Sent != sent || report.Finished || len(report.Contacts) > 0 || !errors.Is(err, firmware.ErrSensorBroken) || !errors.Is(board.Check(), firmware.ErrSensorBroken) {
				t.Errorf("got %+v, %v", report, err)
			}
		}
		if set(h.sensor, gpio.High, ms); board.Check() != nil {
			t.Errorf("a mended sensor gives %v", board.Check())
		}
	})
}

func TestSensedBoardStillKnowsWhereAFlingRests(t *testing.T) {
	config := configs.Default()
	driver := native.New(native.Options{Board: config.Board, Machine: config.Machine, Stylus: config.Stylus})
	from := config.Machine.Middle()
	fling := firmware.Stroke{At: from, To: &space.ArmMM{X: from.X + 30, Y: from.Y}, Hold: 150 * time.Millisecond}
	onHeader(t, func(t *testing.T, h *header) {
		if got, want := h.Sensing(driver).RestsAt(fling), driver.RestsAt(fling); got != want || got.X < fling.To.X+1 {
			t.Errorf("a fling to %v rests at %v, and the driver says %v", *fling.To, got, want)
		}
	})
}
