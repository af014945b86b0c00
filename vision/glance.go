package vision

import (
	"context"
	"image"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/space"
)

// Glance is a shot decoded cheaply, in grey at half its size. That is enough to
// tell whether the screen is lit, and where the phone and the head are.
type Glance struct {
	Exposed time.Time
	grey    *image.Gray
}

func glanceAt(shot Shot) (Glance, error) {
	grey, err := shot.grey(gocv.IMReadReducedGrayscale2)
	return Glance{grey: grey}, err
}

// Glance takes the newest shot, waiting for one that was exposed after since.
func (e *Eye) Glance(ctx context.Context, since time.Time) (Glance, error) {
	shot, err := e.Newest(ctx, since)
	if err != nil {
		return Glance{}, err
	}
	return e.GlanceAt(shot)
}

// NextGlance takes the first shot that was exposed after t.
func (e *Eye) NextGlance(ctx context.Context, t time.Time) (Glance, error) {
	shot, err := e.after(ctx, t)
	if err != nil {
		return Glance{}, err
	}
	return e.GlanceAt(shot)
}

// GlanceAt decodes a shot.
func (e *Eye) GlanceAt(shot Shot) (Glance, error) {
	if err := e.fits(shot); err != nil {
		return Glance{}, err
	}
	g, err := glanceAt(shot)
	g.Exposed = shot.Arrived.Add(-e.model.Camera.Delay())
	return g, err
}

// halved and doubled convert between the camera's pixels and a glance's.
func halved(p space.CameraPx) space.XY  { return space.XY{X: (p.X - 0.5) / 2, Y: (p.Y - 0.5) / 2} }
func doubled(p space.XY) space.CameraPx { return space.CameraPx{X: 2*p.X + 0.5, Y: 2*p.Y + 0.5} }

// level is the brightness at a point of the camera's picture. Its border stands for all beyond.
func (g Glance) level(at space.CameraPx) float64 {
	p, size := halved(at), g.grey.Rect.Max
	if !(p.X > 0) {
		p.X = 0
	}
	if !(p.Y > 0) {
		p.Y = 0
	}
	p.X, p.Y = min(p.X, float64(size.X)-1.001), min(p.Y, float64(size.Y)-1.001)
	x, y := int(p.X), int(p.Y)
	top := g.grey.Pix[y*g.grey.Stride+x:]
	bottom, right, down := top[g.grey.Stride:], p.X-float64(x), p.Y-float64(y)
	return (float64(top[0])*(1-right)+float64(top[1])*right)*(1-down) + (float64(bottom[0])*(1-right)+float64(bottom[1])*right)*down
}
