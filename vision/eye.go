package vision

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	// cellPx is a cell's side in a view's pixels.
	cellPx = 8
	// gridCells makes a cell about a millimetre on a phone, and a view about as
	// sharp as a 1080p camera sees it.
	gridCells = 10200
)

// Shots is a camera, as an eye needs it.
type Shots interface {
	Next(ctx context.Context, after time.Time) (Shot, error)
	Last(by time.Time) (Shot, bool)
	Check() error
}

// Eye watches one screen through one calibration. Check may be called at any
// time. The other methods are for one goroutine at a time, and Picture may have another.
type Eye struct {
	shots Shots
	model *model.Model
	work  *warp
	// page and print are the warps for reading and for screenshots, made when they are first needed.
	page, print *warp

	grid  Mask // empty, and of the size of every mask of this eye
	cells []cell
	// inside leaves out the rim, where the bezel bleeds in. chrome is never
	// content: it is that rim and the status bar.
	inside, chrome Mask
	frames         []*Frame // oldest first
}

type cell struct {
	screen space.ScreenPx
	camera space.CameraPx
	// upended is where the camera would see the cell if the phone lay the other way round.
	upended space.CameraPx
	band    int
}

// View is the screen in one shot, rectified and lightly blurred for comparing.
type View struct {
	// Exposed is when the screen looked like this.
	Exposed time.Time
	Shot    Shot
	pix     []byte    // BGR
	means   []float32 // each cell's brightness
}

// NewEye needs the camera half of the model. It ignores changes in the top
// statusBarPx of the screen, where the clock is.
func NewEye(shots Shots, m *model.Model, statusBarPx float64) *Eye {
	w, h := float64(m.Screen.Width), float64(m.Screen.Height)
	cols := int(math.Round(math.Sqrt(gridCells * w / h)))
	rows := gridCells / cols
	e := &Eye{
		shots: shots, model: m,
		work: newWarp(m, image.Pt(cols*cellPx, rows*cellPx), gocv.IMReadColor),
		grid: Mask{cols: cols, set: make([]bool, cols*rows)},
	}
	body, _ := m.BodyCentre()
	for i := range cols * rows {
		screen := space.ScreenPx{X: (float64(i%cols) + 0.5) * w / float64(cols), Y: (float64(i/cols) + 0.5) * h / float64(rows)}
		seen := m.ScreenToCamera(screen)
		e.cells = append(e.cells, cell{
			screen: screen, camera: seen, upended: m.ScreenToCamera(space.Between(screen, body, 2)),
			band: min(max(int(seen.Y), 0), m.Camera.Height-1) / bandRows,
		})
	}
	inner := action.Screen{Width: m.Screen.Width - 2*m.Screen.Width/cols, Height: m.Screen.Height - 2*m.Screen.Height/rows, CornerRadius: m.Screen.CornerRadius}
	e.inside = e.Where(func(p space.ScreenPx) bool {
		return inner.Contains(action.Point{X: p.X - w/float64(cols), Y: p.Y - h/float64(rows)})
	})
	e.chrome = e.grid.where(func(cell int) bool { return !e.inside.Has(cell) || e.cells[cell].screen.Y < statusBarPx })
	return e
}

// Inherit takes over the frames of an eye on the same screen through another map.
func (e *Eye) Inherit(earlier *Eye) {
	if earlier.model.Screen == e.model.Screen {
		e.frames = earlier.frames
	}
}

// Close frees the eye's maps, and leaves the camera open.
func (e *Eye) Close() {
	e.work.close()
	e.page.close()
	e.print.close()
}

// Check says why the eye cannot see, or nil.
func (e *Eye) Check() error {
	if err := e.shots.Check(); err != nil {
		return err
	}
	if shot, ok := e.shots.Last(time.Now()); ok {
		return e.fits(shot)
	}
	return nil
}

func (e *Eye) fits(shot Shot) error {
	if c := e.model.Camera; shot.Size != image.Pt(c.Width, c.Height) {
		return fmt.Errorf("camera: its frames are %dx%d, but it was calibrated at %dx%d; set that size again, or run `robothand calibrate`",
			shot.Size.X, shot.Size.Y, c.Width, c.Height)
	}
	return nil
}

// Where is the mask of the cells whose middles pass the test.
func (e *Eye) Where(test func(space.ScreenPx) bool) Mask {
	return e.grid.where(func(cell int) bool { return test(e.cells[cell].screen) })
}

// Place is the middle of a cell.
func (e *Eye) Place(cell int) space.ScreenPx { return e.cells[cell].screen }

// Content is the part of the screen on which changes count.
func (e *Eye) Content() Mask {
	return e.grid.where(func(cell int) bool { return !e.chrome.Has(cell) })
}

// Look gives the newest view, waiting for one that was exposed after since.
func (e *Eye) Look(ctx context.Context, since time.Time) (*View, error) {
	shot, err := e.Newest(ctx, since)
	if err != nil {
		return nil, err
	}
	return e.ViewOf(shot)
}

// Newest is the shot of that view.
func (e *Eye) Newest(ctx context.Context, since time.Time) (Shot, error) {
	first, err := e.after(ctx, since)
	if last, ok := e.shots.Last(time.Now()); ok && err == nil {
		return last, nil
	}
	return first, err
}

// after is the first shot that was exposed after t.
func (e *Eye) after(ctx context.Context, t time.Time) (Shot, error) {
	return e.shots.Next(ctx, t.Add(e.model.Camera.Delay()))
}

// next is the view of that shot.
func (e *Eye) next(ctx context.Context, t time.Time) (*View, error) {
	shot, err := e.after(ctx, t)
	if err != nil {
		return nil, err
	}
	return e.ViewOf(shot)
}

// past is the last view that was exposed by t, or nil when it is forgotten.
func (e *Eye) past(t time.Time) (*View, error) {
	shot, ok := e.shots.Last(t.Add(e.model.Camera.Delay()))
	if !ok {
		return nil, nil
	}
	return e.ViewOf(shot)
}

// ViewOf rectifies a shot.
func (e *Eye) ViewOf(shot Shot) (*View, error) {
	if err := e.fits(shot); err != nil {
		return nil, err
	}
	flat, err := e.work.apply(shot)
	if err != nil {
		return nil, err
	}
	defer flat.Close()
	soft, small := gocv.NewMat(), gocv.NewMat()
	defer soft.Close()
	defer small.Close()
	gocv.GaussianBlur(flat, &soft, image.Pt(3, 3), 0, 0, gocv.BorderReplicate)
	gocv.Resize(soft, &small, e.work.size.Div(cellPx), 0, 0, gocv.InterpolationArea)
	v := &View{Exposed: shot.Arrived.Add(-e.model.Camera.Delay()), Shot: shot, pix: soft.ToBytes(), means: make([]float32, len(e.cells))}
	bgr := small.ToBytes()
	for cell := range v.means {
		v.means[cell] = (float32(bgr[3*cell]) + float32(bgr[3*cell+1]) + float32(bgr[3*cell+2])) / 3
	}
	return v, nil
}
