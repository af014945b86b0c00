package doctor

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision"
)

const (
	// unknownDelay stands for the delay of a camera that is not calibrated, and delayMargin is added to any.
	unknownDelay, delayMargin = 300 * time.Millisecond, 60 * time.Millisecond
	// explainWithin is how long a camera that has stopped takes to say why.
	explainWithin = 600 * time.Millisecond
	mostStalls    = 3
	countFor      = time.Second
	// leastRateShare of camera.fps passes for the full rate.
	leastRateShare = 0.7
	// steadyPx is how far the marker may seem to move while the head rests.
	steadyPx = 0.7
)

// lens is the rig's camera, for as long as it works.
type lens struct {
	camera *vision.Camera
	delay  time.Duration
	// first is the screen as the checks began.
	first vision.Shot
	err   error
}

func (e *exam) openCamera(ctx context.Context) *lens {
	l := &lens{delay: unknownDelay}
	if l.camera, l.err = vision.OpenCamera(ctx, vision.Options(e.Config.Camera)); l.err != nil {
		return l
	}
	l.first, _ = l.camera.Last(time.Now())
	if e.model != nil {
		l.delay, l.err = e.model.Camera.Delay(), l.camera.Restore(ctx, e.model.Camera.Controls)
	}
	l.recheck(ctx)
	return l
}

func (l *lens) close() {
	if l.camera != nil {
		l.camera.Close()
	}
}

func (l *lens) recheck(ctx context.Context) { _, _ = l.look(ctx) } // l.err has the result

// look gives a shot that was exposed after now.
func (l *lens) look(ctx context.Context) (shot vision.Shot, err error) {
	// A camera that delivers again was only held up by a busy host.
	for tries := 1; l.err == nil; tries++ {
		if shot, err = l.camera.Next(ctx, time.Now().Add(l.delay+delayMargin)); err == nil {
			break
		}
		pause(ctx, explainWithin)
		if l.err = l.camera.Check(); tries == mostStalls {
			l.err = cmp.Or(l.err, err)
		}
	}
	return shot, l.err
}

// marker gives the marker's place once two looks agree, since a busy host can pass an old frame off as new.
func (l *lens) marker(ctx context.Context) (at space.CameraPx, seen bool) {
	const mostLooks = 5
	for range mostLooks {
		shot, err := l.look(ctx)
		if err != nil {
			return at, false
		}
		before, seenBefore := at, seen
		if at, seen = vision.FindMarker(shot); seen && seenBefore && space.Distance(before, at) < steadyPx {
			break
		}
	}
	return at, seen
}

// rate counts the frames of the last second or so, which the camera still remembers.
func (l *lens) rate(ctx context.Context, last vision.Shot) (perSecond float64) {
	for at := last.Arrived.Add(-countFor); at.Before(last.Arrived); perSecond++ {
		shot, err := l.camera.Next(ctx, at)
		if err != nil {
			break
		}
		at = shot.Arrived
	}
	return perSecond / countFor.Seconds()
}

// checkSight checks the camera, and what it shows of the screen and of the calibration.
func (e *exam) checkSight(ctx context.Context, eye *lens, head headSights) {
	pause(ctx, time.Until(eye.first.Arrived.Add(countFor)))
	shot, err := eye.look(ctx)
	if err != nil {
		e.Tell(explainCamera(err))
		e.checkCalibration(nil)
		return
	}
	e.tellFormat(shot.Size, eye.rate(ctx, shot))
	if covered(shot) {
		e.Tell(CameraCovered.finding())
		e.checkCalibration(nil)
		return
	}
	found, placing := e.locate(shot, head)
	if s, ok := findScreen(shot, found); ok {
		defer s.close()
		for _, f := range s.judge(shot) {
			e.Tell(f)
		}
		e.watchForBanner(ctx, s, eye.first, shot, func() (vision.Shot, error) { return eye.look(ctx) })
	} else {
		e.Tell(PhoneUnseen.finding())
	}
	e.checkCalibration(placing)
}

func explainCamera(err error) Finding {
	f := explain(err, CameraUnavailable)
	if f.Cause == CameraUnavailable {
		f.Found = CameraUnavailable.finding().saying("%s", f.Found).Found
	}
	return f
}

// tellFormat need not doubt a device's format, since one that refuses MJPG does not open.
func (e *exam) tellFormat(size image.Point, rate float64) {
	e.ok(Camera, "%d × %d pixels, at %.0f frames/s", size.X, size.Y, rate)
	if want := float64(e.Config.Camera.FPS); rate < leastRateShare*want {
		e.Tell(CameraSlow.finding().saying("%.0f of %.0f a second", rate, want))
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
