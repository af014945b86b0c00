package model

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/robothand/robothand/space"
)

var webcam = Intrinsics{Width: 1920, Height: 1080, FX: 1400.5, FY: 1410, CX: 955, CY: 547, Distortion: [5]float64{-0.2, 0.05, 1e-3, -2e-4, 0.01}, RMS: 0.3}

func TestIntrinsicsSurviveTheirFileAsPeopleSaveIt(t *testing.T) {
	plain := string(webcam.YAML())
	for _, text := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n") + "# café\r\n", strings.ReplaceAll(plain, "0.0000000000000000e+00", "0.")} {
		if got, err := ReadIntrinsics(strings.NewReader(text)); err != nil || got != webcam {
			t.Errorf("got %+v, %v from:\n%s", got, err, text)
		}
	}
	for text, cause := range map[string]string{
		"": "camera_matrix", "<?xml version=\"1.0\"?>": "not OpenCV's YAML", plain + "fisheye_model: 1\n": "fisheye",
		strings.Replace(plain, "image_width", "width", 1): "image_width",
	} {
		if _, err := ReadIntrinsics(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v from:\n%s", err, text)
		}
	}
}

func TestDamagedIntrinsicsNeverGiveALensWithNoFocalLength(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 0)), webcam.YAML()
	for range 2000 {
		text := bytes.Clone(plain)
		text[random.IntN(len(text))] = byte(random.IntN(128))
		if got, err := ReadIntrinsics(bytes.NewReader(text)); err == nil && !(got.FX > 0 && got.FY > 0) {
			t.Fatalf("got %+v from:\n%s", got, text)
		}
	}
}

func TestAMeasuredLensIsKeptAndOnlyTheScreenFitted(t *testing.T) {
	truth, _ := trueRig(rand.New(rand.NewPCG(1, 0)))
	truth.Camera.Lens = webcam.Lens()
	var sightings []Sighting
	for i := range 20 {
		p := space.ScreenPx{X: 200 + 200*float64(i%4), Y: 400 + 400*float64(i/4)}
		sightings = append(sightings, Sighting{p, truth.ScreenToCamera(p)})
	}
	fit := Model{Camera: truth.Camera}
	if _, err := fit.FitCamera(sightings); err != nil || fit.Camera.Lens != webcam.Lens() {
		t.Fatalf("got %+v, %v", fit.Camera.Lens, err)
	}
	if off := space.Distance(fit.ScreenToCamera(space.ScreenPx{}), truth.ScreenToCamera(space.ScreenPx{})); off > 0.01 {
		t.Errorf("the corner is %.3f px off", off)
	}
}
