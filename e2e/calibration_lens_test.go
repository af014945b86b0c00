package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/robothand/robothand/calibration/model"
)

func measureLens(t *testing.T, args ...string) (lens model.Intrinsics) {
	t.Helper()
	must(t, json.Unmarshal([]byte(succeed(t, append([]string{"calibrate", "lens", "--json", "--chessboard", "9x6"}, args...)...)), &lens))
	return lens
}

// photographBoard draws a board of 10 × 7 squares through a lens with a focal length of 500 px and a k1 of -0.15.
func photographBoard(t *testing.T, path string, tilt r3.Rotation) string {
	photo := image.NewGray(image.Rect(0, 0, 640, 480))
	across, down, middle := tilt.Rotate(r3.Vec{X: 1}), tilt.Rotate(r3.Vec{Y: 1}), r3.Vec{Z: 13}
	normal := r3.Cross(across, down)
	for i := range 4 * len(photo.Pix) {
		x, y := (float64(i/4%640)+float64(i%2)/2-319.75)/500, (float64(i/4/640)+float64(i/2%2)/2-239.75)/500
		gain := 1.0
		for range 6 {
			gain = 1 - 0.15*(x*x+y*y)/(gain*gain)
		}
		ray := r3.Vec{X: x / gain, Y: y / gain, Z: 1}
		hit := r3.Sub(r3.Scale(r3.Dot(middle, normal)/r3.Dot(ray, normal), ray), middle)
		if u, v := r3.Dot(hit, across)+5, r3.Dot(hit, down)+3.5; u < 0 || u >= 10 || v < 0 || v >= 7 || (int(u)+int(v))%2 == 0 {
			photo.Pix[i/4] += 55
		}
	}
	var file bytes.Buffer
	must(t, png.Encode(&file, photo))
	must(t, os.WriteFile(path, file.Bytes(), 0o600))
	return path
}

func TestALensIsMeasuredFromPhotosAndBadOnesNameTheirFault(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var photos []string
	for i, axis := range []r3.Vec{{X: 1}, {Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		photos = append(photos, photographBoard(t, filepath.Join(dir, fmt.Sprintf("échiquier %d.png", i)), r3.NewRotation(0.5, axis)))
	}
	out := filepath.Join(dir, "lens.yml")
	lens := measureLens(t, append(photos, "--out", out)...)
	if math.Abs(lens.FX-500) > 5 || math.Abs(lens.FY-500) > 5 || math.Abs(lens.Distortion[0]+0.15) > 0.03 {
		t.Errorf("measured %+v", lens)
	}
	text, err := os.ReadFile(out)
	must(t, err)
	if saved, err := model.ReadIntrinsics(bytes.NewReader(text)); err != nil || saved != lens {
		t.Errorf("saved %+v, %v", saved, err)
	}

	for cause, args := range map[string][]string{
		"same slant":        {photos[0], photos[0], photos[0]},
		"not a PNG or JPEG": {photos[0], out},
		"limit of 64 MiB":   {"/dev/zero"},
		"200 at most":       slices.Repeat(photos[:1], 201),
		"0 of the photos":   {photos[0], "--chessboard", "10x7"},
		"3 to 50":           {photos[0], "--chessboard", "2x7"},
		"two whole numbers": {photos[0], "--chessboard", "nine"},
	} {
		if _, stderr, err := run(t, append([]string{"calibrate", "lens"}, args...)...); err == nil || !strings.Contains(stderr, cause) {
			t.Errorf("%v gave %v: %s", args, err, stderr)
		}
	}
}

func TestOpenCVsSamplePhotosGiveItsPublishedLens(t *testing.T) {
	t.Parallel()
	const samples = "../../shared/data/chessboard/"
	file, err := os.Open(samples + "left_intrinsics.yml")
	if err != nil {
		t.Skip("OpenCV's sample photos are not in", samples)
	}
	defer file.Close()
	published, err := model.ReadIntrinsics(file)
	must(t, err)
	photos, _ := filepath.Glob(samples + "*.jpg")
	if lens := measureLens(t, photos...); math.Abs(lens.FX/published.FX-1) > 0.01 || math.Abs(lens.FY/published.FY-1) > 0.01 || lens.RMS >= 0.45 {
		t.Errorf("measured %+v, where OpenCV has %+v", lens, published)
	}
}
