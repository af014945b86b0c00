package vision

import (
	"context"
	"math"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/calibration/model"
)

const (
	// adaptWithin is what a webcam's automatic focus and exposure need to settle.
	adaptWithin = 1500 * time.Millisecond
	// applyWithin is what a new setting needs to show in the frames.
	applyWithin = 400 * time.Millisecond
	// sameBrightness is the factor within which a locked exposure must match the automatic one.
	sameBrightness = 1.3
)

// properties are a V4L2 device's controls. One that it lacks reads -1, and Set hides failure.
type properties interface {
	Get(gocv.VideoCaptureProperties) float64
	Set(gocv.VideoCaptureProperties, float64)
}

// control is a setting that a camera can make by itself.
type control struct {
	value, mode       gocv.VideoCaptureProperties
	manual, automatic float64
}

var (
	focus = control{gocv.VideoCaptureFocus, gocv.VideoCaptureAutoFocus, 0, 1}
	// V4L2 calls these two modes manual and aperture priority.
	exposure = control{gocv.VideoCaptureExposure, gocv.VideoCaptureAutoExposure, 1, 3}
)

// set holds the control at a value, or frees it for nil. It reports whether the camera took that.
func (c control) set(p properties, value *float64) bool {
	if p.Get(c.mode) < 0 {
		return false
	}
	if value == nil {
		p.Set(c.mode, c.automatic)
		return p.Get(c.mode) == c.automatic
	}
	p.Set(c.mode, c.manual)
	p.Set(c.value, *value)
	return p.Get(c.mode) == c.manual && p.Get(c.value) == *value
}

// hold locks the control where it stands, and gives nil if the camera won't.
func (c control) hold(p properties) *float64 {
	if value := p.Get(c.value); value >= 0 && c.set(p, &value) {
		return &value
	}
	c.set(p, nil)
	return nil
}

func restore(p properties, locked model.Controls) {
	if locked.Focus != nil {
		focus.set(p, locked.Focus)
	}
	if locked.Exposure != nil {
		exposure.set(p, locked.Exposure)
	}
}

// adjust runs between two reads, on the goroutine that owns the device. A stream has no controls.
func (c *Camera) adjust(ctx context.Context, change func(properties)) error {
	if _, isStream := c.options.stream(); isStream {
		return nil
	}
	done := make(chan struct{})
	select {
	case c.adjustments <- func(p properties) { change(p); close(done) }:
		<-done
		return nil
	case <-time.After(silence):
		return c.silent()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Restore sets what an earlier Lock gave, now and whenever the camera is plugged in again.
func (c *Camera) Restore(ctx context.Context, locked model.Controls) error {
	return c.adjust(ctx, func(p properties) {
		c.locked = locked
		restore(p, locked)
	})
}

// Lock lets focus and exposure adapt to what is in view, and then holds those that the camera allows.
func (c *Camera) Lock(ctx context.Context) (locked model.Controls, err error) {
	adapts := false
	err = c.adjust(ctx, func(p properties) {
		focuses := focus.set(p, nil)
		c.locked, adapts = model.Controls{}, exposure.set(p, nil) || focuses
	})
	if err != nil || !adapts {
		return locked, err
	}
	before, err := c.brightness(ctx, adaptWithin)
	if err == nil {
		err = c.adjust(ctx, func(p properties) { locked = model.Controls{Focus: focus.hold(p), Exposure: exposure.hold(p)} })
	}
	if err != nil {
		return locked, err
	}
	after, err := c.brightness(ctx, applyWithin)
	if err != nil {
		return locked, err
	}
	return locked, c.adjust(ctx, func(p properties) {
		// Many cameras report a stale value while they choose the exposure themselves.
		if !(math.Abs(math.Log(after/before)) < math.Log(sameBrightness)) {
			locked.Exposure = nil
			exposure.set(p, nil)
		}
		c.locked = locked
	})
}

func (c *Camera) brightness(ctx context.Context, after time.Duration) (sum float64, err error) {
	shot, err := c.Next(ctx, time.Now().Add(after))
	if err != nil {
		return 0, err
	}
	grey, err := shot.Grey(QuarterSize)
	if err != nil {
		return 0, err
	}
	for _, level := range grey.Pix {
		sum += float64(level)
	}
	return sum, nil
}
