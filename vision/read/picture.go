package read

import (
	"fmt"
	"image"
	"runtime"

	"gocv.io/x/gocv"
)

// The limits of a picture, checked before OpenCV sees it.
const (
	minSidePx = 32
	maxPixels = 40_000_000
	maxAspect = 8
)

// Picture is an image in OpenCV's order: rows from the top with no padding, and
// a blue, a green and a red byte for each pixel. Nothing here changes or keeps BGR.
type Picture struct {
	Width, Height int
	BGR           []byte
	// Page, when set, is read in place of BGR: the picture's brightness, at PageSize.
	Page *image.Gray
}

// PageSize is the scale at which all reading is done.
func (p Picture) PageSize() image.Point {
	return image.Pt(p.Width, p.Height).Mul(pageWidth).Div(min(p.Width, p.Height))
}

func checkSize(width, height int) error {
	short, long := min(width, height), max(width, height)
	switch {
	case short < minSidePx:
		return fmt.Errorf("the picture is %d × %d pixels, too small to be a screen; give one of at least %d a side", width, height, minSidePx)
	case long > maxPixels/short:
		return fmt.Errorf("the picture is %d × %d pixels; scale it down to %d million or fewer", width, height, maxPixels/1_000_000)
	case long > maxAspect*short:
		return fmt.Errorf("the picture is %d × %d pixels, more than %d times as long as it is wide; crop it to one screen", width, height, maxAspect)
	}
	return nil
}

// grey is the picture's brightness, at PageSize.
func (p Picture) grey() (*image.Gray, error) {
	if err := checkSize(p.Width, p.Height); err != nil {
		return nil, err
	}
	if p.Page != nil {
		return p.Page, nil
	}
	if want := 3 * p.Width * p.Height; len(p.BGR) != want {
		return nil, fmt.Errorf("a picture of %d × %d pixels needs %d bytes of BGR, not %d", p.Width, p.Height, want, len(p.BGR))
	}
	colour, err := gocv.NewMatFromBytes(p.Height, p.Width, gocv.MatTypeCV8UC3, p.BGR)
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(p.BGR)
	defer colour.Close()
	full := gocv.NewMat()
	defer full.Close()
	gocv.CvtColor(colour, &full, gocv.ColorBGRToGray)
	return resized(fromMat(full), p.PageSize()), nil
}
