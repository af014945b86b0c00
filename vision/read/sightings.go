package read

import (
	"image"
	"maps"
	"math"
	"slices"

	"gocv.io/x/gocv"
)

const (
	// taughtLikeness is the correlation from which a taught icon is seen. Either
	// sign counts, so that one lesson serves the light theme and the dark.
	taughtLikeness = 0.9
	// maxSightings bounds the places at which one taught icon is checked.
	maxSightings = 16
)

// find looks for each icon over the whole picture, at the size at which it was
// taught. That needs no outline, so it works on wallpaper.
func (t taught) find(grey *image.Gray) (icons []icon) {
	shrunk := map[int]*image.Gray{}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		sample := t[name]
		size, shrink := sample.Rect.Size(), 2
		if min(size.X, size.Y) >= 64 {
			shrink = 4
		}
		if shrunk[shrink] == nil {
			shrunk[shrink] = resized(grey, grey.Rect.Size().Div(shrink))
		}
		rough := resized(sample, size.Div(shrink))
		for _, corner := range matches(shrunk[shrink], rough, 0.7) {
			around := sample.Rect.Add(corner.Mul(shrink)).Inset(-shrink - 1)
			for _, exact := range matches(cropped(grey, around), sample, taughtLikeness) {
				box := sample.Rect.Add(around.Min).Add(exact)
				if seen := cropped(grey, box); !isPlain(seen) && len(matches(core(seen), core(sample), taughtLikeness)) > 0 {
					icons = append(icons, icon{box, name})
				}
			}
		}
	}
	return icons
}

// matches lists the top left corners at which a sample correlates with a
// picture that is no smaller, best first and none on top of another.
func matches(picture, sample *image.Gray, least float64) (corners []image.Point) {
	withMat(picture, func(in gocv.Mat, scores *gocv.Mat) {
		withMat(sample, func(template gocv.Mat, noMask *gocv.Mat) {
			gocv.MatchTemplate(in, template, scores, gocv.TmCcoeffNormed, *noMask)
		})
		values, _ := scores.DataPtrFloat32() // fails only for a Mat of another type
		var good []int
		for i, v := range values {
			if values[i] = float32(math.Abs(float64(v))); float64(values[i]) >= least {
				good = append(good, i)
			}
		}
		slices.SortStableFunc(good, func(a, b int) int { return int(1e6 * (values[b] - values[a])) })
		for _, i := range good {
			at := image.Pt(i%scores.Cols(), i/scores.Cols())
			covers := func(other image.Point) bool { return sample.Rect.Add(other).Overlaps(sample.Rect.Add(at)) }
			if len(corners) < maxSightings && !slices.ContainsFunc(corners, covers) {
				corners = append(corners, at)
			}
		}
	})
	return corners
}
