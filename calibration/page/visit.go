package page

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Why a visit ends early.
var (
	ErrClosed  = errors.New("the calibration page was closed, or stopped answering; keep it open and the phone awake, and calibrate again")
	ErrChanged = errors.New("the calibration page was reloaded, or changed its size; lock the screen's rotation, leave the phone alone, and calibrate again")
)

// Visit is one opening of the page, at one size. It is for one goroutine.
type Visit struct {
	Hello
	server *Server
	// greeting is the server's hello for as long as the visit lasts.
	greeting *Hello
}

// Felt is a touch, with a time that is no earlier than its beginning.
type Felt struct {
	Touch
	Began time.Time
}

// Opened waits until a phone has the page open.
func (s *Server) Opened(ctx context.Context) (*Visit, error) {
	for {
		_, hello, changed := s.state()
		if hello != nil && hello.Version != Version {
			return nil, fmt.Errorf("the phone speaks version %d of the calibration page, not %d; reload the page", hello.Version, Version)
		}
		if hello != nil {
			return &Visit{Hello: *hello, server: s, greeting: hello}, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, fmt.Errorf("no phone opened the calibration page (%w); check that it is on the same network as this computer", ctx.Err())
		}
	}
}

// await gives the next message, unless the visit ends or the time runs out first.
func await[T any](ctx context.Context, v *Visit, messages <-chan T, timeout <-chan time.Time) (message T, came bool, err error) {
	for {
		_, hello, changed := v.server.state()
		if hello == nil {
			return message, false, ErrClosed
		}
		if hello != v.greeting {
			return message, false, ErrChanged
		}
		select {
		case message = <-messages:
			return message, true, nil
		case <-changed:
		case <-timeout:
			return message, false, nil
		case <-ctx.Done():
			return message, false, ctx.Err()
		}
	}
}

// Show returns when the phone has drawn the scene, which a hidden page never
// does. It gives a moment at which the scene was certainly not yet on the glass.
func (v *Visit) Show(ctx context.Context, scene Scene) (notBefore time.Time, err error) {
	sent := time.Now()
	v.server.change(func() {
		scene.Seq = v.server.scene.Seq + 1
		v.server.scene = scene
	})
	for timeout := time.After(showWithin); ; {
		shown, came, err := await(ctx, v, v.server.shown, timeout)
		switch {
		case err != nil:
			return sent, err
		case !came:
			return sent, ErrClosed
		case shown.Seq == scene.Seq:
			return sent.Add(min(max(duration(shown.DrawMs), 0), time.Since(sent))), nil
		}
	}
}

// Touched waits for a touch that began after since. An older one is a person's.
func (v *Visit) Touched(ctx context.Context, since time.Time, patience time.Duration) (felt Felt, came bool, err error) {
	for timeout := time.After(patience); ; {
		if felt, came, err = await(ctx, v, v.server.felt, timeout); !came || felt.Began.After(since) {
			return felt, came, err
		}
	}
}
