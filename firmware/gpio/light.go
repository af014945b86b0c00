package gpio

import (
	"context"
	"sync/atomic"
	"time"

	"periph.io/x/conn/v3/gpio"
)

// Signal is what the status light shows. Each bit is one beat of a repeating pattern.
type Signal uint8

// The signals.
const (
	Dark Signal = 0b00000000
	// Ready is steady.
	Ready Signal = 0b11111111
	// Busy winks, Fault blinks slowly, and Stopped blinks fast.
	Busy    Signal = 0b11111110
	Fault   Signal = 0b11110000
	Stopped Signal = 0b10101010
)

const beat = 125 * time.Millisecond

type light struct {
	pin    gpio.PinIO
	signal atomic.Uint32
}

// Show changes the light from its next beat.
func (p *Pins) Show(s Signal) { p.light.signal.Store(uint32(s)) }

func (l *light) shine(ctx context.Context) {
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for bit := 0; ; bit = (bit + 1) % 8 {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			_ = l.pin.Out(l.signal.Load()>>bit&1 != 0) // a dead light must not stop the rig
		}
	}
}
