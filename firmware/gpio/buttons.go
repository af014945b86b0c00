package gpio

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"periph.io/x/conn/v3/gpio"

	"github.com/robothand/robothand/firmware"
)

// Button is one of the phone's buttons, named as its key in the config.
type Button string

// The buttons.
const (
	Power      Button = "power"
	VolumeUp   Button = "volume_up"
	VolumeDown Button = "volume_down"
)

// leastPress is long enough for an actuator to travel, and a phone to debounce it.
const leastPress = 100 * time.Millisecond

type buttons struct {
	pins    map[Button]gpio.PinIO
	longest time.Duration
	// open ends when the pins are closed.
	open context.Context
	// pressing is held for the whole of a press.
	pressing sync.Mutex
}

// Buttons lists those that have an actuator.
func (p *Pins) Buttons() []Button { return slices.Sorted(maps.Keys(p.buttons.pins)) }

// Press holds a button for a time, at least 100 ms, and returns with its
// actuator off. Cancelling, the stop switch and Close each cut it short. sent
// is false only when the actuator was never on; nothing senses the button itself.
func (p *Pins) Press(ctx context.Context, button Button, hold time.Duration) (sent bool, err error) {
	b := &p.buttons
	pin, fitted := b.pins[button]
	switch {
	case !fitted:
		return false, fmt.Errorf("%w: no actuator is fitted for %q; wire one, and name its pin in the config's gpio section", firmware.ErrUnsupported, button)
	case hold > b.longest:
		return false, fmt.Errorf("%w: a button may be held for at most %v; ask for less, or raise gpio.max_press_ms", firmware.ErrUnsupported, b.longest)
	}
	b.pressing.Lock()
	defer b.pressing.Unlock()
	ctx, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	defer p.OnStop(func() { cut(firmware.ErrStopped) })()
	if err := errors.Join(context.Cause(ctx), b.closed()); err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, pin.Out(gpio.Low)) }()
	if err := pin.Out(gpio.High); err != nil {
		return true, fmt.Errorf("gpio.%s: %w", button, err)
	}
	select {
	case <-time.After(max(hold, leastPress)):
		return true, nil
	case <-ctx.Done():
		return true, context.Cause(ctx)
	case <-b.open.Done():
		return true, b.closed()
	}
}

func (b *buttons) closed() error {
	if b.open.Err() == nil {
		return nil
	}
	return fmt.Errorf("%w: its pins have been closed", firmware.ErrNotReady)
}

func (b *buttons) releaseAll() (err error) {
	b.pressing.Lock()
	defer b.pressing.Unlock()
	for _, pin := range b.pins {
		err = errors.Join(err, pin.Out(gpio.Low))
	}
	return err
}
