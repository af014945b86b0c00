package vision

import (
	"image"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/space"
	"github.com/robothand/robothand/vision/read"
)

// oversampled is how much finer than the camera's picture a screenshot is rectified, which keeps it as sharp.
const oversampled = 1.2

// Screenshot is the view as a JPEG, width pixels wide or else in device pixels.
func (e *Eye) Screenshot(v *View, width int) (*action.Screenshot, error) {
	screen := e.model.Screen
	sized := func(width int) image.Point {
		if width <= 0 || width > screen.Width {
			width = screen.Width
		}
		return image.Pt(width, max(1, (screen.Height*width+screen.Width/2)/screen.Width))
	}
	if e.print == nil {
		// One map serves every size. In device pixels it would take three times the memory, and show no more.
		middle := e.model.Centre().Y
		across := space.Distance(e.model.ScreenToCamera(space.ScreenPx{Y: middle}), e.model.ScreenToCamera(space.ScreenPx{X: float64(screen.Width), Y: middle}))
		e.print = newWarp(e.model, sized(int(oversampled*across)), gocv.IMReadColor)
	}
	flat, err := e.print.apply(v.Shot)
	if err != nil {
		return nil, err
	}
	defer flat.Close()
	size, method := sized(width), gocv.InterpolationLinear
	if 2*size.X <= e.print.size.X {
		method = gocv.InterpolationArea
	}
	gocv.Resize(flat, &flat, size, 0, 0, method)
	data, err := encode(flat)
	return &action.Screenshot{Format: "jpeg", Width: size.X, Height: size.Y, Data: data}, err
}

// Picture is the screen for reading. It is rectified straight to the reader's own size and shade.
func (e *Eye) Picture(shot Shot) (read.Picture, error) {
	picture := read.Picture{Width: e.model.Screen.Width, Height: e.model.Screen.Height}
	if err := e.fits(shot); err != nil {
		return picture, err
	}
	if e.page == nil {
		e.page = newWarp(e.model, picture.PageSize(), gocv.IMReadGrayScale)
	}
	flat, err := e.page.apply(shot)
	if err != nil {
		return picture, err
	}
	defer flat.Close()
	picture.Page = greyOf(flat)
	return picture, nil
}
