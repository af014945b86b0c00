package vision

import (
	"image"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/vision/read"
)

// Screenshot is the view as a JPEG, width pixels wide or else in device pixels.
func (e *Eye) Screenshot(v *View, width int) (*action.Screenshot, error) {
	flat, err := e.print(v, width)
	if err != nil {
		return nil, err
	}
	defer flat.Close()
	data, err := encode(flat)
	return &action.Screenshot{Format: "jpeg", Width: flat.Cols(), Height: flat.Rows(), Data: data}, err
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

func (e *Eye) print(v *View, width int) (gocv.Mat, error) {
	screen := e.model.Screen
	if width <= 0 || width > screen.Width {
		width = screen.Width
	}
	w := e.prints[width]
	if w == nil {
		if len(e.prints) >= 2 { // callers use two sizes, and a map takes up to 16 MB
			e.dropPrints()
		}
		w = newWarp(e.model, image.Pt(width, max(1, (screen.Height*width+screen.Width/2)/screen.Width)), gocv.IMReadColor)
		e.prints[width] = w
	}
	return w.apply(v.Shot)
}

func (e *Eye) dropPrints() {
	for _, w := range e.prints {
		w.close()
	}
	clear(e.prints)
}
