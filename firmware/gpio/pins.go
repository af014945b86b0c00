// Package gpio drives the host's own pins, as on a Raspberry Pi: a stop input, a
// contact sensor, a status light, and actuators for the phone's buttons. It
// reports a stop; latching it is left to the controller.
package gpio

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpioreg"
	"periph.io/x/host/v3"

	"github.com/robothand/robothand/configs"
)

// Pins are those that a config names. Every method is safe for concurrent use,
// and for a pin that is not fitted.
type Pins struct {
	stop    stopInput
	sensor  *sensor
	light   light
	buttons buttons

	end     context.CancelFunc
	running sync.WaitGroup
}

// Open claims the pins, with every output off. A config that names none touches no hardware.
func Open(config configs.GPIO) (*Pins, error) {
	if config != (configs.GPIO{MaxPressMS: config.MaxPressMS}) {
		if _, err := host.Init(); err != nil {
			return nil, fmt.Errorf("gpio: %w; join the gpio group, or leave the config's gpio section empty", err)
		}
	}
	return OpenFrom(config, gpioreg.ByName)
}

// OpenFrom is Open with another source of pins, which gives nil for an unknown name.
func OpenFrom(config configs.GPIO, find func(name string) gpio.PinIO) (*Pins, error) {
	var faults []error
	claim := func(key, name string, setUp func(gpio.PinIO) error) gpio.PinIO {
		if name == "" {
			return nil
		}
		pin := find(name)
		if pin == nil {
			faults = append(faults, fmt.Errorf("gpio.%s: this computer has no pin %q; gpioinfo lists the names, such as GPIO17", key, name))
		} else if err := setUp(pin); err != nil {
			faults = append(faults, fmt.Errorf("gpio.%s: %s can't be used (%w); join the gpio group, and stop whatever else holds it", key, name, err))
		}
		return pin
	}
	input := func(pin gpio.PinIO) error { return pin.In(gpio.PullUp, gpio.BothEdges) }
	output := func(pin gpio.PinIO) error { return pin.Out(gpio.Low) }

	// The buttons come first: a killed rig may have left one on.
	p := &Pins{buttons: buttons{longest: config.MaxPressMS.Duration(), pins: map[Button]gpio.PinIO{}}}
	for button, name := range map[Button]string{Power: config.Power, VolumeUp: config.VolumeUp, VolumeDown: config.VolumeDown} {
		if pin := claim(string(button), name, output); pin != nil {
			p.buttons.pins[button] = pin
		}
	}
	p.light.pin, p.stop.pin = claim("light", config.Light, output), claim("stop", config.Stop, input)
	if pin := claim("sensor", config.Sensor, input); pin != nil {
		p.sensor = &sensor{pin: pin}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	p.start()
	return p, nil
}

func (p *Pins) start() {
	ctx, end := context.WithCancel(context.Background())
	p.end, p.buttons.open = end, ctx
	if p.stop.pin != nil {
		p.running.Go(func() { p.stop.watch(ctx) })
	}
	if p.sensor != nil {
		p.running.Go(func() { p.sensor.watch(ctx) })
	}
	if p.light.pin != nil {
		p.running.Go(func() { p.light.shine(ctx) })
	}
}

// Close ends any press, and turns every output off.
func (p *Pins) Close() error {
	p.end()
	p.running.Wait()
	err := p.buttons.releaseAll()
	if p.light.pin != nil {
		err = errors.Join(err, p.light.pin.Out(gpio.Low))
	}
	return err
}
