package vision

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"time"

	"gocv.io/x/gocv"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/calibration/model"
)

// Shot is one frame from the camera, still compressed.
type Shot struct {
	Arrived time.Time
	// Read is later than Arrived for a frame that a busy host may have held up. Only Read bounds the camera's delay.
	Read time.Time
	Size image.Point
	jpeg []byte
}

// maxShotBytes is several times what a 4K camera sends.
const maxShotBytes = 16 << 20

var errDamaged = errors.New("camera: a frame is damaged; check the cable")

// NewShot checks a JPEG's header, because OpenCV aborts the process on an empty or huge picture.
func NewShot(data []byte, arrived time.Time) (Shot, error) {
	size, err := bounded.ImageSize(data)
	if err != nil || !bounded.IsJPEG(data) || len(data) > maxShotBytes || min(size.X, size.Y) < model.MinSidePx || max(size.X, size.Y) > model.MaxSidePx {
		return Shot{}, errDamaged
	}
	return Shot{Arrived: arrived, Read: arrived, Size: size, jpeg: data}, nil
}

// JPEG is the frame as the camera sent it. The caller must not change it.
func (s Shot) JPEG() []byte { return s.jpeg }

// Shrink is how many times smaller than the frame a decoded picture is.
type Shrink int

// A JPEG decodes three times faster at a quarter of its size.
const (
	FullSize    Shrink = 1
	QuarterSize Shrink = 4
)

// Grey decodes the shot's brightness.
func (s Shot) Grey(shrink Shrink) (*image.Gray, error) {
	if shrink == QuarterSize {
		return s.grey(gocv.IMReadReducedGrayscale4)
	}
	return s.grey(gocv.IMReadGrayScale)
}

func (s Shot) grey(flags gocv.IMReadFlag) (*image.Gray, error) {
	picture, err := s.decode(flags)
	if err != nil {
		return nil, err
	}
	defer picture.Close()
	return greyOf(picture), nil
}

func greyOf(picture gocv.Mat) *image.Gray {
	return &image.Gray{Pix: picture.ToBytes(), Stride: picture.Cols(), Rect: image.Rect(0, 0, picture.Cols(), picture.Rows())}
}

func (s Shot) decode(flags gocv.IMReadFlag) (gocv.Mat, error) {
	picture, err := gocv.IMDecode(s.jpeg, flags|gocv.IMReadIgnoreOrientation)
	if err != nil {
		return picture, errDamaged
	}
	if picture.Empty() {
		_ = picture.Close()
		return picture, errDamaged
	}
	return picture, nil
}

const stillQuality = 90

func encode(picture gocv.Mat) ([]byte, error) { return encodeAt(picture, stillQuality) }

func encodeAt(picture gocv.Mat, quality int) ([]byte, error) {
	buffer, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, picture, []int{gocv.IMWriteJpegQuality, quality})
	if err != nil {
		return nil, fmt.Errorf("encoding a picture: %w", err)
	}
	defer buffer.Close()
	return bytes.Clone(buffer.GetBytes()), nil
}
