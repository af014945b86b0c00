package e2e

import (
	"encoding/json"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gocv.io/x/gocv"
)

func TestRealScreensLineUpAndTakeTaps(t *testing.T) {
	t.Parallel()
	truths, _ := filepath.Glob("../../shared/data/screens-*/*.json")
	if len(truths) == 0 {
		t.Skip("the real screenshots are not beside this checkout, in ../shared/data")
	}
	l := runningLab(t)
	worst := 0.0
	for _, path := range truths {
		var truth struct {
			Width    float64
			Elements []struct {
				Text   string
				Bounds [4]float64
			}
		}
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, json.Unmarshal(text, &truth))
		pictures, _ := filepath.Glob(strings.TrimSuffix(path, "json") + "*g")
		picture, err := os.ReadFile(pictures[0])
		must(t, err)
		must(t, l.bench.ShowPicture(t.Context(), picture))

		seen, err := l.phone.Observe(t.Context(), true)
		must(t, err)
		off := misalignment(t, picture, seen.Screenshot.Data)
		if worst = max(worst, off); off > 3 {
			t.Errorf("%s: the screenshot is %.1f px off", pictures[0], off)
		}

		label, scale := truth.Elements[len(truth.Elements)/2], 1080/truth.Width
		box := label.Bounds
		l.expect("", tapAt((box[0]+box[2])/2*scale, (box[1]+box[3])/2*scale), seen.FrameID)
		touches := l.felt().Touches
		if x, y := touches[len(touches)-1].X/scale, touches[len(touches)-1].Y/scale; x < box[0] || x > box[2] || y < box[1] || y > box[3] {
			t.Errorf("%s: a tap on %q at %v landed on %.0f, %.0f", pictures[0], label.Text, box, x, y)
		}
	}
	t.Logf("%d screens; the worst patch was %.2f px off", len(truths), worst)
	l.checkInvariants()
}

// misalignment is the furthest that any detailed patch of the picture lies from its place in the screenshot.
func misalignment(t *testing.T, picture, screenshot []byte) (worst float64) {
	want, err := gocv.IMDecode(picture, gocv.IMReadGrayScale)
	must(t, err)
	defer want.Close()
	got, err := gocv.IMDecode(screenshot, gocv.IMReadGrayScale)
	must(t, err)
	defer got.Close()
	gocv.Resize(want, &want, image.Pt(1080, want.Rows()*1080/want.Cols()), 0, 0, gocv.InterpolationArea)

	const side, reach = 200, 10
	matched := 0
	for y := reach; y+side+reach <= min(want.Rows(), got.Rows()); y += side {
		for x := 40; x+side+reach <= 1080; x += side {
			at := image.Rect(x, y, x+side, y+side)
			// A patch that resembles itself when slid, such as a plain edge, fixes no place.
			if _, _, rival := bestMatch(want, want, at, reach); rival > 0.9 {
				continue
			}
			if shift, score, _ := bestMatch(want, got, at, reach); score > 0.6 {
				matched++
				worst = max(worst, math.Hypot(float64(shift.X), float64(shift.Y)))
			}
		}
	}
	if matched < 4 {
		t.Errorf("only %d patches of the picture were found in the screenshot", matched)
	}
	return worst
}

// bestMatch slides a patch of a over b. rival is the best score 3 px or more from the best place.
func bestMatch(a, b gocv.Mat, at image.Rectangle, reach int) (shift image.Point, score, rival float32) {
	patch, area, scores, none := a.Region(at), b.Region(at.Inset(-reach)), gocv.NewMat(), gocv.NewMat()
	defer func() { _, _, _, _ = patch.Close(), area.Close(), scores.Close(), none.Close() }()
	gocv.MatchTemplate(area, patch, &scores, gocv.TmCcoeffNormed, none)
	_, score, _, best := gocv.MinMaxLoc(scores)
	if score <= 0 {
		return shift, 0, 1
	}
	for y := range scores.Rows() {
		for x := range scores.Cols() {
			if math.Hypot(float64(x-best.X), float64(y-best.Y)) >= 3 {
				rival = max(rival, scores.GetFloatAt(y, x))
			}
		}
	}
	return best.Sub(image.Pt(reach, reach)), score, rival
}
