// Package vision is the rig's eye: it captures frames, rectifies the screen,
// and says what has changed on it. It is the only product code that touches
// OpenCV. Moving the arm out of the way is left to its callers.
package vision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/robothand/robothand/calibration/model"
)

const (
	// remembered is how far back a caller can look.
	remembered = 3 * time.Second
	// maxShots bounds the memory of a source that delivers very fast.
	maxShots = 200
	// silence is how long a camera may go without a new frame before it counts as lost.
	silence     = 1500 * time.Millisecond
	reopenEvery = 300 * time.Millisecond
	// pacedFrames in a row must each have been waited for before a long backlog counts as drained.
	pacedFrames = 3
)

// ErrFrozen means that the camera still answers, but with nothing new.
var ErrFrozen = errors.New("camera: it repeats one frame, or sends damaged ones; plug it in again")

// Camera drains a source without pause, so that no frame is old when it is
// read, and reopens it when it fails. Frames stay compressed until someone looks.
type Camera struct {
	options Options
	stop    context.CancelFunc
	stopped chan struct{}
	// adjustments run on the goroutine that reads the source, which alone uses locked.
	adjustments chan func(properties)
	locked      model.Controls

	mu       sync.Mutex
	shots    []Shot
	lastRead time.Time
	paced    int
	arrived  chan struct{} // closed and replaced at each new shot
	fault    error         // why the source last failed
}

// OpenCamera returns once the camera has given a frame.
func OpenCamera(ctx context.Context, options Options) (*Camera, error) {
	src, err := openSource(options)
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(context.Background())
	c := &Camera{options: options, stop: stop, stopped: make(chan struct{}), arrived: make(chan struct{}), adjustments: make(chan func(properties))}
	go c.run(running, src)
	if _, err := c.await(ctx, time.Time{}, 5*time.Second); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close stops the camera. Closing a source during a read crashes OpenCV, so a
// read that is stuck is left to finish and clean up by itself.
func (c *Camera) Close() {
	c.stop()
	select {
	case <-c.stopped:
	case <-time.After(time.Second):
	}
}

func (c *Camera) run(ctx context.Context, src *source) {
	defer close(c.stopped)
	for {
		err := c.drain(ctx, src)
		for err != nil {
			c.mu.Lock()
			c.fault = err
			c.mu.Unlock()
			select {
			case <-ctx.Done():
				return
			case <-time.After(reopenEvery):
			}
			src, err = openSource(c.options)
		}
	}
}

// drain reads until the source fails or freezes, and closes it.
func (c *Camera) drain(ctx context.Context, src *source) error {
	defer src.close()
	restore(src.capture, c.locked)
	lastNew := time.Now()
	for ctx.Err() == nil {
		select {
		case adjust := <-c.adjustments:
			adjust(src.capture)
		default:
		}
		jpeg, err := src.read()
		if err != nil {
			return err
		}
		if c.keep(jpeg) {
			lastNew = time.Now()
		} else if time.Since(lastNew) > silence {
			return ErrFrozen
		}
	}
	return ctx.Err()
}

// keep stores a frame unless it is damaged or the last one again. A live sensor
// always has noise, and a frozen camera must not pass for a still screen.
func (c *Camera) keep(jpeg []byte) bool {
	shot, err := NewShot(jpeg, time.Now())
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil || len(c.shots) > 0 && bytes.Equal(c.shots[len(c.shots)-1].jpeg, jpeg) {
		return false
	}
	shot.Arrived = c.due(shot.Read)
	old := max(c.firstAfter(shot.Arrived.Add(-remembered)), len(c.shots)-maxShots)
	c.shots, c.fault = append(slices.Delete(c.shots, 0, old), shot), nil
	close(c.arrived)
	c.arrived = make(chan struct{})
	return true
}

// due is when a frame would have arrived on a host that kept up. One that ends a
// stall, or is in the burst after it, may be old, and must not pass for the present.
func (c *Camera) due(now time.Time) time.Time {
	period, previous := time.Second/time.Duration(max(c.options.FPS, 1)), c.lastRead
	c.lastRead = now
	if len(c.shots) == 0 {
		return now
	}
	last, due := c.shots[len(c.shots)-1].Arrived, previous.Add(2*period)
	burst, behind := now.Sub(previous) < period/4, previous.Sub(last) > 4*period
	if c.paced++; burst || !behind {
		c.paced = 0
	}
	// A busy host also pauses within a backlog, so one pause does not show that it has ended.
	if burst || behind && c.paced < pacedFrames {
		due = last.Add(period)
	}
	if due.After(now) {
		return now
	}
	return due
}

func (c *Camera) firstAfter(t time.Time) int {
	if i := slices.IndexFunc(c.shots, func(s Shot) bool { return s.Arrived.After(t) }); i >= 0 {
		return i
	}
	return len(c.shots)
}

// Check says why the camera is not delivering, or nil.
func (c *Camera) Check() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fault != nil {
		return c.fault
	}
	if c.firstAfter(time.Now().Add(-silence)) == len(c.shots) {
		return c.silent()
	}
	return nil
}

func (c *Camera) silent() error {
	return fmt.Errorf("camera: no new frame comes from %s; check its cable, and that no other program holds it", c.options.name())
}

// Next is the first remembered shot that arrived after t. It waits if there is none yet.
func (c *Camera) Next(ctx context.Context, t time.Time) (Shot, error) {
	return c.await(ctx, t, max(time.Until(t), 0)+silence)
}

func (c *Camera) await(ctx context.Context, t time.Time, patience time.Duration) (Shot, error) {
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		c.mu.Lock()
		if i := c.firstAfter(t); i < len(c.shots) {
			defer c.mu.Unlock()
			return c.shots[i], nil
		}
		arrived := c.arrived
		c.mu.Unlock()
		select {
		case <-arrived:
		case <-timeout.C:
			return Shot{}, c.silent()
		case <-ctx.Done():
			return Shot{}, ctx.Err()
		}
	}
}

// Last is the last remembered shot that had arrived by t.
func (c *Camera) Last(t time.Time) (Shot, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, shot := range slices.Backward(c.shots) {
		if !shot.Read.After(t) {
			return shot, true
		}
	}
	return Shot{}, false
}
