// Package camera is the virtual bench's webcam: it pictures the phone and the
// arm through a tilted, distorting, noisy lens, and streams that late, as MJPEG.
// It renders only while someone watches.
package camera

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/robothand/robothand/sim/desk"
	"github.com/robothand/robothand/sim/phone"
)

const (
	framePeriod = time.Second / 30
	// delay runs from the moment that a frame shows until it is sent.
	delay = 60 * time.Millisecond
)

var errUnplugged = errors.New("the camera is unplugged; DELETE /faults plugs it in again")

// frame is a picture on its way to the viewers.
type frame struct {
	jpeg  []byte
	shows time.Time
}

// viewer holds the newest frame that a client has not taken. It is closed when the camera goes.
type viewer chan frame

// Camera is safe for concurrent use.
type Camera struct {
	phone   *phone.Phone
	pose    func() desk.Pose
	started time.Time
	stop    context.CancelFunc
	running sync.WaitGroup

	mu                sync.Mutex
	optics            optics
	viewers           map[viewer]bool
	frozen, unplugged bool
	light             light
}

// setUp draws a seed's camera, for a phone that lies where it does.
func setUp(seed uint64, placement phone.Placement) (optics, flaws, *rand.Rand) {
	const stream = 0x63616d657261
	rng := rand.New(rand.NewPCG(seed, stream))
	return mount(rng, placement.Centre), drawFlaws(rng, placement.Centre), rng
}

// Start mounts a camera above a phone. pose says where the robot is.
func Start(seed uint64, p *phone.Phone, pose func() desk.Pose) *Camera {
	ctx, stop := context.WithCancel(context.Background())
	o, f, rng := setUp(seed, p.Placement())
	c := &Camera{phone: p, pose: pose, started: time.Now(), stop: stop, optics: o, viewers: map[viewer]bool{}}
	inFlight := make(chan frame, delay/framePeriod+1)
	c.running.Go(func() {
		defer close(inFlight)
		r := newRenderer(f, rng)
		defer r.close()
		c.film(ctx, r, inFlight)
	})
	c.running.Go(func() {
		for f := range inFlight {
			time.Sleep(time.Until(f.shows.Add(delay)))
			c.deliver(f)
		}
	})
	return c
}

// Close ends all streams and frees the camera.
func (c *Camera) Close() {
	c.Unplug()
	c.stop()
	c.running.Wait()
}

// film takes a frame at each tick. On a busy host it misses ticks, and never catches up on them.
func (c *Camera) film(ctx context.Context, r *renderer, out chan<- frame) {
	ticker := time.NewTicker(framePeriod)
	defer ticker.Stop()
	var last []byte
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		c.mu.Lock()
		o, lit, watched, frozen := c.optics, c.light, len(c.viewers) > 0, c.frozen
		c.mu.Unlock()
		if !watched {
			continue
		}
		now := time.Now()
		if !frozen || last == nil {
			s, pose := stage{o, c.phone.Placement(), lit}, c.pose()
			timely := r.ready(s)
			last = r.render(moment{s, c.phone.View(), pose.Tip, pose.Figure, now.Sub(c.started)})
			if !timely {
				// A new backdrop takes longer than the delay, and a late frame would mislead.
				continue
			}
		}
		out <- frame{last, now}
	}
}

func (c *Camera) deliver(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for v := range c.viewers {
		select {
		case <-v:
		default:
		}
		v <- f
	}
}

func (c *Camera) watch() (viewer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unplugged {
		return nil, errUnplugged
	}
	v := make(viewer, 1)
	c.viewers[v] = true
	return v, nil
}

func (c *Camera) unwatch(v viewer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.viewers, v)
}

// Freeze makes the camera repeat its last frame.
func (c *Camera) Freeze() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen = true
}

// Unplug ends all streams, and refuses new ones.
func (c *Camera) Unplug() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unplugged = true
	for v := range c.viewers {
		close(v)
	}
	clear(c.viewers)
}

// Cover puts a cap on the lens.
func (c *Camera) Cover() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.light.covered = true
}

// Dazzle turns the glare spot into a wide, white reflection.
func (c *Camera) Dazzle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.light.dazzled = true
}

// PeelMarker takes the marker off the head.
func (c *Camera) PeelMarker() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.light.unmarked = true
}

// Mend undoes all but a bump.
func (c *Camera) Mend() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen, c.unplugged, c.light = false, false, light{}
}

// Bump slides the camera over the bed and turns it anticlockwise, seen from above.
func (c *Camera) Bump(by desk.MM, degrees float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.optics.bump(by, degrees)
}
