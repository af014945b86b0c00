package vision

import (
	"errors"
	"fmt"
	"image"
	"math"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/calibration/model"
	"github.com/robothand/robothand/space"
)

const (
	leastBoards = 3
	// OpenCV needs three inner corners each way.
	leastCorners, mostCorners = 3, 50
	// leastTilt is the spread of foreshortening, among the photos, that fixes a focal length.
	leastTilt = 0.03
)

// ErrNoChessboard means that a photo does not show every inner corner of the board.
var ErrNoChessboard = errors.New("it does not show the whole chessboard")

// Chessboard gathers photos of one flat board, and fits a lens to them.
type Chessboard struct {
	inner, picture image.Point
	views          [][]gocv.Point2f
}

// NewChessboard takes the number of inner corners along each side.
func NewChessboard(inner image.Point) (*Chessboard, error) {
	if min(inner.X, inner.Y) < leastCorners || max(inner.X, inner.Y) > mostCorners {
		return nil, fmt.Errorf("a chessboard has %d to %d inner corners a side; count the corners where four squares meet", leastCorners, mostCorners)
	}
	return &Chessboard{inner: inner}, nil
}

// Add finds the board in a JPEG or PNG. It ignores the photo's orientation tag, as the lens does.
func (c *Chessboard) Add(photo []byte) error {
	size, err := bounded.ImageSize(photo)
	switch {
	case err != nil:
		return err
	case min(size.X, size.Y) < model.MinSidePx || max(size.X, size.Y) > model.MaxSidePx:
		return fmt.Errorf("it is %dx%d; each side must be from %d to %d pixels", size.X, size.Y, model.MinSidePx, model.MaxSidePx)
	case len(c.views) > 0 && size != c.picture:
		return fmt.Errorf("it is %dx%d, and the others are %dx%d; take them all at the size that the rig uses", size.X, size.Y, c.picture.X, c.picture.Y)
	}
	grey, err := Shot{jpeg: photo}.decode(gocv.IMReadGrayScale)
	if err != nil {
		return errors.New("it is damaged; copy it again")
	}
	defer grey.Close()
	corners := gocv.NewMat()
	defer corners.Close()
	if !gocv.FindChessboardCorners(grey, c.inner, &corners, gocv.CalibCBAdaptiveThresh|gocv.CalibCBNormalizeImage|gocv.CalibCBFastCheck) {
		return ErrNoChessboard
	}
	// A window that reached the next corner would be drawn towards it.
	reach := max(2, int(c.closest(pointsOf(corners))/3))
	reach = min(reach, (min(size.X, size.Y)-5)/2)
	gocv.CornerSubPix(grey, &corners, image.Pt(reach, reach), image.Pt(-1, -1), gocv.NewTermCriteria(gocv.Count|gocv.EPS, 40, 1e-3))
	c.picture, c.views = size, append(c.views, pointsOf(corners))
	return nil
}

func pointsOf(corners gocv.Mat) []gocv.Point2f {
	vector := gocv.NewPoint2fVectorFromMat(corners)
	defer vector.Close()
	return vector.ToPoints()
}

func apart(a, b gocv.Point2f) float64 {
	return space.Distance(space.CameraPx{X: float64(a.X), Y: float64(a.Y)}, space.CameraPx{X: float64(b.X), Y: float64(b.Y)})
}

// closest is the least distance between neighbouring corners.
func (c *Chessboard) closest(view []gocv.Point2f) float64 {
	least := math.Inf(1)
	for i := c.inner.X; i < len(view); i++ {
		least = min(least, apart(view[i], view[i-1]), apart(view[i], view[i-c.inner.X]))
	}
	return least
}

// tilted reports whether the photos show the board at different slants, which makes its opposite sides differ in length.
func (c *Chessboard) tilted() bool {
	slant := func(v []gocv.Point2f) (along, across float64) {
		a, b, p, q := v[0], v[c.inner.X-1], v[len(v)-c.inner.X], v[len(v)-1]
		return apart(a, b) / apart(p, q), apart(a, p) / apart(b, q)
	}
	firstAlong, firstAcross := slant(c.views[0])
	for _, view := range c.views {
		if along, across := slant(view); math.Hypot(along-firstAlong, across-firstAcross) > leastTilt {
			return true
		}
	}
	return false
}

// Fit solves for the camera's matrix and distortion.
func (c *Chessboard) Fit() (model.Intrinsics, error) {
	if len(c.views) < leastBoards {
		return model.Intrinsics{}, fmt.Errorf("%d of the photos show a chessboard of %dx%d inner corners, and it takes %d; "+
			"count the corners where four squares meet, and keep the whole board in the picture", len(c.views), c.inner.X, c.inner.Y, leastBoards)
	}
	if !c.tilted() {
		return model.Intrinsics{}, errors.New("the board has the same slant in every photo, which does not fix the focal length; tilt it by about 30° in several directions")
	}
	var flat []gocv.Point3f
	for i := range c.inner.X * c.inner.Y {
		flat = append(flat, gocv.Point3f{X: float32(i % c.inner.X), Y: float32(i / c.inner.X)})
	}
	board, boards, seen := gocv.NewPoint3fVectorFromPoints(flat), gocv.NewPoints3fVector(), gocv.NewPoints2fVectorFromPoints(c.views)
	defer board.Close()
	defer boards.Close()
	defer seen.Close()
	for range c.views {
		boards.Append(board)
	}
	matrix, distortion, turns, shifts := gocv.NewMat(), gocv.NewMat(), gocv.NewMat(), gocv.NewMat()
	for _, m := range []*gocv.Mat{&matrix, &distortion, &turns, &shifts} {
		defer m.Close()
	}
	in := model.Intrinsics{Width: c.picture.X, Height: c.picture.Y}
	in.RMS = gocv.CalibrateCamera(boards, seen, c.picture, &matrix, &distortion, &turns, &shifts, 0)
	in.FX, in.FY, in.CX, in.CY = matrix.GetDoubleAt(0, 0), matrix.GetDoubleAt(1, 1), matrix.GetDoubleAt(0, 2), matrix.GetDoubleAt(1, 2)
	for i := range in.Distortion {
		in.Distortion[i] = distortion.GetDoubleAt(0, i)
	}
	if !(in.RMS < float64(c.picture.X)/400 && in.FX > 0 && in.FY > 0) {
		return model.Intrinsics{}, fmt.Errorf("the corners fit a lens only to %.1f px; glue the board to something flat, and keep the focus fixed and the photos sharp", in.RMS)
	}
	return in, nil
}
