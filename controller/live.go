package controller

import (
	"context"
	"sync"
	"time"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/vision"
)

const (
	// calibratingRest lengthens a view's rests during a calibration, which is timing the camera.
	calibratingRest = 4
	// cameraViewGap leaves every other frame out of the camera's view at 30 frames/s. Nobody aims by that view.
	cameraViewGap = 45 * time.Millisecond
)

// liveView makes one view's frames from the shots that the camera remembers, and so never needs the arm.
type liveView struct {
	mu      sync.Mutex
	monitor vision.Monitor
	// shown is the arrival of the last shot that was used, and rested is when the next may be.
	shown, rested time.Time
}

func (v *liveView) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.monitor.Close()
}

// Live waits for a frame that is newer than the last that it gave of this view.
func (c *Controller) Live(ctx context.Context, view action.View) (action.LiveFrame, *action.Error) {
	v, draw, gap := &c.photos.liveCamera, c.photos.liveCamera.monitor.Whole, cameraViewGap
	if view == action.ScreenView {
		v, draw, gap = &c.photos.liveScreen, c.drawScreen, 0
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	time.Sleep(time.Until(v.rested))
	shot, err := c.shotAfter(ctx, v.shown.Add(gap))
	if err != nil {
		return action.LiveFrame{}, refusal(err)
	}
	began := time.Now()
	frame := action.LiveFrame{TakenMs: shot.Arrived.UnixMilli()}
	if frame.Actor, frame.Secret = c.photos.album.Secret(shot.Arrived); !frame.Secret || frame.Actor != "" {
		frame.JPEG, err = draw(shot)
	}
	// A view rests for as long as it has worked, so a slow computer drops frames and keeps its time for taps.
	rest := time.Since(began)
	if c.calibratingError() != nil {
		rest *= calibratingRest
	}
	v.shown, v.rested = shot.Arrived, time.Now().Add(rest)
	if err != nil {
		return action.LiveFrame{}, refusal(err)
	}
	return frame, nil
}

// shotAfter is the newest shot, once that is later than t. A frozen camera has none.
func (c *Controller) shotAfter(ctx context.Context, t time.Time) (shot vision.Shot, err error) {
	if err = c.Camera.Check(); err == nil {
		shot, err = c.Camera.Next(ctx, t)
	}
	if last, ok := c.Camera.Last(time.Now()); ok && err == nil {
		return last, nil
	}
	return shot, err
}

func (c *Controller) drawScreen(shot vision.Shot) ([]byte, error) {
	c.mu.Lock()
	m := c.model
	c.mu.Unlock()
	return c.photos.liveScreen.monitor.Screen(shot, m)
}
