package model

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/space"
)

// Intrinsics are a camera and its lens as OpenCV describes them, in pixels.
type Intrinsics struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	FX     float64 `json:"fx"`
	FY     float64 `json:"fy"`
	CX     float64 `json:"cx"`
	CY     float64 `json:"cy"`
	// Distortion is k1, k2, p1, p2 and k3.
	Distortion [5]float64 `json:"distortion"`
	// RMS is how far the chessboard's corners were from the fit.
	RMS float64 `json:"rms"`
}

// Lens is the same lens, which FitCamera will then leave as it is.
func (in Intrinsics) Lens() Lens {
	d := in.Distortion
	return Lens{
		Centre: space.CameraPx{X: in.CX, Y: in.CY}, UnitPx: in.FX, Stretch: in.FY/in.FX - 1,
		K1: d[0], K2: d[1], P1: d[2], P2: d[3], K3: d[4], Measured: true,
	}
}

// YAML is the file that OpenCV's calibration sample writes, and its FileStorage reads.
func (in Intrinsics) YAML() []byte {
	matrix := func(rows int, data ...float64) string {
		var numbers []string
		for _, x := range data {
			numbers = append(numbers, fmt.Sprintf("%.16e", x))
		}
		return fmt.Sprintf("!!opencv-matrix\n   rows: %d\n   cols: %d\n   dt: d\n   data: [ %s ]", rows, len(data)/rows, strings.Join(numbers, ", "))
	}
	return fmt.Appendf(nil, "%%YAML:1.0\n---\nimage_width: %d\nimage_height: %d\ncamera_matrix: %s\ndistortion_coefficients: %s\navg_reprojection_error: %.16e\n",
		in.Width, in.Height, matrix(3, in.FX, 0, in.CX, 0, in.FY, in.CY, 0, 0, 1), matrix(5, in.Distortion[:]...), in.RMS)
}

// openCVOnly matches what OpenCV writes that is not YAML: its header and its tags.
var openCVOnly = regexp.MustCompile(`(?m)^%YAML.*$|!!opencv-[a-z-]+`)

// ReadIntrinsics reads OpenCV's YAML, or ROS's, which has the same keys.
func ReadIntrinsics(r io.Reader) (Intrinsics, error) {
	var f struct {
		Width      int                      `yaml:"image_width"`
		Height     int                      `yaml:"image_height"`
		Matrix     struct{ Data []float64 } `yaml:"camera_matrix"`
		Distortion struct{ Data []float64 } `yaml:"distortion_coefficients"`
		Model      string                   `yaml:"distortion_model"`
		Fisheye    int                      `yaml:"fisheye_model"`
		RMS        float64                  `yaml:"avg_reprojection_error"`
	}
	text, err := readSaved(r)
	plain := openCVOnly.ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "")
	if err := cmp.Or(err, bounded.CheckYAML(plain)); err != nil {
		return Intrinsics{}, err
	}
	err = yaml.Unmarshal([]byte(plain), &f)
	k, d := f.Matrix.Data, f.Distortion.Data
	switch {
	case err != nil:
		return Intrinsics{}, fmt.Errorf("it is not OpenCV's YAML: %s", yaml.FormatError(err, false, false))
	case len(k) != 9 || !(k[0] > 0 && k[4] > 0) || len(d) < 4:
		return Intrinsics{}, errors.New("it needs a 3 × 3 camera_matrix with positive focal lengths, and four or more distortion_coefficients")
	case f.Width <= 0 || f.Height <= 0:
		return Intrinsics{}, errors.New("it needs an image_width and an image_height")
	case slices.ContainsFunc(slices.Concat(k, d, []float64{f.RMS}), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }):
		return Intrinsics{}, errors.New("it holds a number that is not finite")
	case f.Fisheye != 0 || f.Model == "equidistant" || slices.ContainsFunc(d[min(len(d), 5):], func(x float64) bool { return x != 0 }):
		return Intrinsics{}, errors.New("its lens model is a fisheye's, or has more than k1, k2, p1, p2 and k3")
	}
	in := Intrinsics{Width: f.Width, Height: f.Height, FX: k[0], FY: k[4], CX: k[2], CY: k[5], RMS: f.RMS}
	copy(in.Distortion[:], d)
	return in, nil
}
